package dev.wasserstein.internal.layout;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.cylinder.InputBlock;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.function.IntFunction;
import org.ejml.data.DMatrixRMaj;
import org.tribuo.Example;
import org.tribuo.impl.ArrayExample;

/** The inputs of one call, in whichever form the caller has them. Reading one checks it. */
public interface InputSource {
  int size();

  /** Returns what an error message calls one input, or an empty string for a call on just one. */
  String kind();

  Layout layout();

  /** Returns an input's measure after the axis transforms. */
  Measure readMeasure(int index);

  /** Returns an input's measure in raw coordinates. */
  Measure readRawMeasure(int index);

  double[] readCovariates(int index);

  /** Returns an upper bound on the number of an input's bins that have mass. */
  int countOccupied(int index);

  /** Returns the number of a cloud's points. */
  default int countAtoms(int index) {
    return readRawMeasure(index).size();
  }

  /** Adds an input's measure to a block. */
  default void addMeasure(int index, InputBlock block) {
    block.add(readMeasure(index));
  }

  /** Returns {@code read} of an index, and puts the input before the cause of a rejection. */
  default <T> T read(int index, IntFunction<T> read) {
    try {
      return read.apply(index);
    } catch (IllegalArgumentException e) {
      throw kind().isEmpty() ? e : Checks.at(kind() + " " + index, e);
    }
  }

  /** Returns a range of inputs as a block, which the caller closes. */
  default InputBlock readBlock(int from, int to) {
    long occupiedCount = 0;
    for (int index = from; index < to; index++) {
      occupiedCount += countOccupied(index);
    }
    InputBlock block = new InputBlock(to - from, layout().countBins(), occupiedCount);
    IntFunction<double[]> addRow =
        index -> {
          addMeasure(index, block);
          return readCovariates(index);
        };
    for (int index = from; index < to; index++) {
      block.setCovariates(index - from, read(index, addRow));
    }
    return block;
  }

  /** Returns an input's measure after the axis transforms, with its covariates. */
  default Input readInput(int index) {
    return new Input(readMeasure(index), readCovariates(index));
  }

  /** Receives, on any thread, the values of expressions for a block that starts at an index. */
  interface BlockSink {
    void accept(int from, List<DMatrixRMaj> values);
  }

  /** Evaluates expressions on all cores, in blocks that do not depend on the threads. */
  default void forEachBlock(List<Expression> expressions, BlockSink sink) {
    int[] starts = BlockPartition.findStarts(this, expressions);
    Parallel.forEach(
        starts.length - 1,
        index -> {
          try (InputBlock block = readBlock(starts[index], starts[index + 1])) {
            sink.accept(
                starts[index], expressions.stream().map(new Evaluator(block)::evaluate).toList());
          }
        });
  }

  /** Tribuo's examples. */
  record OfExamples(
      MeasureSpace space, Layout layout, List<? extends Example<?>> examples, String kind)
      implements InputSource {
    @Override
    public int size() {
      return examples.size();
    }

    @Override
    public Measure readMeasure(int index) {
      return layout.read(examples.get(index));
    }

    @Override
    public Measure readRawMeasure(int index) {
      return layout.readRaw(examples.get(index));
    }

    @Override
    public double[] readCovariates(int index) {
      return space.covariates(examples.get(index));
    }

    @Override
    public int countOccupied(int index) {
      return examples.get(index).size();
    }

    @Override
    public void addMeasure(int index, InputBlock block) {
      if (!(layout instanceof HistogramLayout histograms
          && examples.get(index) instanceof ArrayExample<?> example
          && histograms.tryAdd(example, block))) {
        block.add(readMeasure(index));
      }
    }
  }

  /** Measures, in raw or in transformed coordinates, with a function for their covariates. */
  record OfMeasures(
      Layout layout, List<Measure> measures, IntFunction<double[]> covariates, String kind)
      implements InputSource {
    /** Returns measures of a space that has no named covariates. */
    public static OfMeasures of(
        MeasureSpace space, Layout layout, List<Measure> measures, String kind) {
      return new OfMeasures(layout, measures, index -> space.covariates(measures.get(index)), kind);
    }

    @Override
    public int size() {
      return measures.size();
    }

    @Override
    public Measure readMeasure(int index) {
      layout.check(measures.get(index));
      return layout.transform(measures.get(index));
    }

    @Override
    public Measure readRawMeasure(int index) {
      layout.check(measures.get(index));
      return layout.restoreRaw(measures.get(index));
    }

    @Override
    public double[] readCovariates(int index) {
      return covariates.apply(index);
    }

    @Override
    public int countOccupied(int index) {
      return InputBlock.countOccupied(measures.get(index));
    }
  }
}
