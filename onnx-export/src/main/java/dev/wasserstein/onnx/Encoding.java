package dev.wasserstein.onnx;

import ai.onnxruntime.OrtException;
import dev.wasserstein.internal.cylinder.InputBlock;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.tribuo.ImmutableFeatureMap;

/** Cuts inputs into blocks and writes a block as tensors. Nothing else knows the graph's inputs. */
final class Encoding {
  /** With fewer rows than this, a product spends its time on reading the weights. */
  private static final int MIN_HISTOGRAMS = 32;

  /** Histograms are read this many masses at a time, which stay in the cache. */
  private static final int MASSES_PER_READ = 1 << 15;

  private final Description description;
  private final long blockBytes;

  /** The bin of each input column; empty for clouds. */
  private final int[] bins;

  private final boolean inSupportOrder;

  /**
   * The inputs of one run, each padded to {@code pointCount} points. Clouds have been read already.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Block(int[] indices, int pointCount, List<Measure> clouds) {}

  Encoding(Description description, Layout layout, Device device) {
    this.description = description;
    this.blockBytes = device.blockBytes();
    ImmutableFeatureMap features = description.data().featureDomain();
    this.bins =
        GraphFormat.findBins(layout.countBins(), layout.listMeasureFeatures(features), features);
    this.inSupportOrder = Arrays.equals(bins, Vectors.range(bins.length));
  }

  /** Returns the bin of each input column. Do not modify. */
  int[] bins() {
    return bins;
  }

  /** Returns about how much memory the graph needs for a block. */
  long estimateBytes(Block block) {
    return estimateBytes(
            bins.length > 0 ? block.pointCount : Math.min(block.pointCount, countChunkAtoms()))
        * block.indices.length;
  }

  private long estimateBytes(int pointCount) {
    return description.bytesPerInput() + description.bytesPerPoint() * pointCount;
  }

  /** A cloud with more atoms than this is alone in its block, and is integrated in chunks. */
  int countChunkAtoms() {
    return Math.clamp(blockBytes / description.bytesPerPoint(), 1, Integer.MAX_VALUE);
  }

  /** Returns blocks that hold each input once, and that do not depend on the threads. */
  List<Block> partition(InputSource inputs) {
    if (bins.length == 0) {
      return partitionClouds(inputs);
    }
    int size = Math.clamp(blockBytes / estimateBytes(bins.length), MIN_HISTOGRAMS, 1 << 16);
    return IntStream.range(0, Math.ceilDiv(inputs.size(), size))
        .mapToObj(block ->
            new Block(
                IntStream.range(block * size, Math.min(inputs.size(), (block + 1) * size))
                    .toArray(),
                bins.length,
                List.of()))
        .toList();
  }

  /** Clouds of about the same size share a block, so that little of it is padding. */
  private List<Block> partitionClouds(InputSource inputs) {
    Measure[] clouds = new Measure[inputs.size()];
    Parallel.forBlocks(
        clouds.length,
        1024,
        (from, to) -> {
          for (int index = from; index < to; index++) {
            // The graph transforms the axes itself, but could not say why a coordinate is out of
            // range.
            inputs.read(index, inputs::readMeasure);
            clouds[index] = inputs.readRawMeasure(index);
          }
        });
    int[] order = Sorting.argsort(clouds.length, i -> -clouds[i].size());
    List<Block> blocks = new ArrayList<>();
    for (int from = 0; from < order.length; ) {
      int atomCount = clouds[order[from]].size();
      long end = Math.min(order.length, from + blockBytes / estimateBytes(atomCount));
      int to = from + 1;
      while (to < end && 2 * clouds[order[to]].size() >= atomCount) {
        to++;
      }
      int[] indices = Arrays.copyOfRange(order, from, to);
      blocks.add(
          new Block(indices, atomCount, IntStream.of(indices).mapToObj(i -> clouds[i]).toList()));
      from = to;
    }
    return blocks;
  }

  void write(InputSource inputs, Block block, Feed feed) throws OrtException {
    if (bins.length > 0) {
      writeHistograms(
          inputs, block, feed.addFloats(GraphFormat.INPUT, block.indices.length, bins.length));
    } else {
      writeClouds(block, feed);
    }
    int covariateCount = description.space().covariateCount();
    if (covariateCount > 0) {
      DoubleBuffer covariates =
          feed.addDoubles(GraphFormat.COVARIATES, block.indices.length, covariateCount);
      IntStream.of(block.indices)
          .forEach(index -> covariates.put(inputs.read(index, inputs::readCovariates)));
    }
  }

  private void writeHistograms(InputSource inputs, Block block, FloatBuffer target) {
    if (inputs instanceof ArraySource arrays) {
      IntStream.of(block.indices)
          .forEach(index -> writeRow(inputs.read(index, arrays::getRow), 0, target));
      return;
    }
    int end = block.indices[0] + block.indices.length;
    int step = Math.max(1, MASSES_PER_READ / bins.length);
    for (int from = block.indices[0]; from < end; from += step) {
      try (InputBlock rows = inputs.readBlock(from, Math.min(end, from + step))) {
        for (int row = 0; row < rows.rowCount(); row++) {
          writeRow(rows.getDenseMasses().data, row * bins.length, target);
        }
      }
    }
  }

  private void writeRow(float[] masses, int offset, FloatBuffer target) {
    if (inSupportOrder) {
      target.put(masses, offset, bins.length);
    } else {
      for (int bin : bins) {
        target.put(masses[offset + bin]);
      }
    }
  }

  /** Padding repeats a cloud's first point, without mass. */
  private void writeClouds(Block block, Feed feed) throws OrtException {
    int dimension = description.space().dimension();
    DoubleBuffer points =
        feed.addDoubles(GraphFormat.POINTS, block.indices.length, block.pointCount, dimension);
    FloatBuffer masses = feed.addFloats(GraphFormat.MASSES, block.indices.length, block.pointCount);
    for (Measure cloud : block.clouds) {
      double[] coordinates = cloud.support().coordinates();
      points.put(coordinates);
      cloud.writeMasses((given, _, scale, _) ->
          Arrays.stream(given).forEach(mass -> masses.put((float) (mass * scale))));
      for (int atom = cloud.size(); atom < block.pointCount; atom++) {
        points.put(coordinates, 0, dimension);
        masses.put(0);
      }
    }
  }
}
