package dev.wasserstein.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of a wide table in a few large arrays. Objects for each row would make garbage
 * collection take longer than parsing.
 */
final class HistogramBuffer {
  /** The number of values in a full block. */
  private static final int BLOCK_VALUES = 1 << 20;

  private final int binCount;
  private final List<Block> blocks = new ArrayList<>();
  private int targetCount;
  private int covariateCount;
  private int textCount;
  private int stride;
  private int blockRows = 1;
  private int size;

  /** Each row has its masses, targets, covariates and position; and its id and metadata as text. */
  private static final class Block {
    private double[] values = {};
    private int[] textEnds = {0};
    private final StringBuilder text = new StringBuilder();
  }

  HistogramBuffer(int binCount) {
    this.binCount = binCount;
  }

  /** Copies a row. All samples have equally many targets, covariates and metadata. */
  void add(double[] masses, SampleReader.Sample sample, long position) {
    if (size == 0) {
      targetCount = sample.targets().length;
      covariateCount = sample.covariates().length;
      textCount = 1 + sample.metadata().length;
      stride = binCount + targetCount + covariateCount + 1;
      blockRows = Math.max(1, BLOCK_VALUES / stride);
    }
    int row = size++ % blockRows;
    if (row == 0) {
      blocks.add(new Block());
    }
    Block block = blocks.getLast();
    int offset = row * stride;
    if (offset == block.values.length) {
      int capacity = blocks.size() > 1 ? blockRows : Math.min(blockRows, 4 * row + 16);
      block.values = Arrays.copyOf(block.values, capacity * stride);
      block.textEnds = Arrays.copyOf(block.textEnds, capacity * textCount + 1);
    }
    System.arraycopy(masses, 0, block.values, offset, binCount);
    System.arraycopy(sample.targets(), 0, block.values, offset + binCount, targetCount);
    System.arraycopy(
        sample.covariates(), 0, block.values, offset + binCount + targetCount, covariateCount);
    block.values[offset + stride - 1] = (double) position;
    for (int i = 0; i < textCount; i++) {
      block.textEnds[row * textCount + i + 1] =
          block.text.append(i == 0 ? sample.id() : sample.metadata()[i - 1]).length();
    }
  }

  int size() {
    return size;
  }

  double[] getMasses(int index) {
    return copyValues(index, 0, binCount);
  }

  void setMasses(int index, double[] masses) {
    System.arraycopy(
        masses, 0, blocks.get(index / blockRows).values, index % blockRows * stride, binCount);
  }

  double sumMasses(int index) {
    double[] values = blocks.get(index / blockRows).values;
    int offset = index % blockRows * stride;
    double total = 0;
    for (int bin = 0; bin < binCount; bin++) {
      total += values[offset + bin];
    }
    return total;
  }

  /** Returns a view that copies each row's masses on access. */
  List<double[]> listMasses() {
    return new java.util.AbstractList<>() {
      @Override
      public double[] get(int index) {
        return getMasses(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  long getPosition(int index) {
    return (long) copyValues(index, stride - 1, 1)[0];
  }

  SampleReader.Sample getSample(int index) {
    Block block = blocks.get(index / blockRows);
    int first = index % blockRows * textCount;
    String[] text = new String[textCount];
    Arrays.setAll(
        text, i -> block.text.substring(block.textEnds[first + i], block.textEnds[first + i + 1]));
    return new SampleReader.Sample(
        text[0],
        copyValues(index, binCount, targetCount),
        copyValues(index, binCount + targetCount, covariateCount),
        Arrays.copyOfRange(text, 1, textCount));
  }

  private double[] copyValues(int index, int start, int count) {
    int offset = index % blockRows * stride + start;
    return Arrays.copyOfRange(blocks.get(index / blockRows).values, offset, offset + count);
  }
}
