package dev.wasserstein.internal.model;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.layout.SourceColumns;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Output;
import org.tribuo.Prediction;

/** Computes a model's named tensors, in Java or on ONNX Runtime. Thread-safe. */
public interface TensorRunner {
  /** Receives, on any thread, one input's row of each tensor that was asked for. */
  interface Sink {
    void accept(int index, double[][] rows);
  }

  MeasureSpace space();

  Layout layout();

  /** Returns the file columns that the model was trained on, which examples must match. */
  SourceColumns columns();

  /** Returns the name of each column of {@link GraphFormat#OUTPUT}, in text order. */
  List<String> outputNames();

  /** Returns the names of the tensors. The first is {@link GraphFormat#OUTPUT}. */
  List<String> listTensorNames();

  /** Computes the named tensors for each input, on all cores. */
  void run(InputSource inputs, List<String> names, Sink sink);

  /** Returns the predictions for a source of one input. */
  default double[] computeOutput(InputSource input) {
    return computeTensors(input, List.of(GraphFormat.OUTPUT))[0][0];
  }

  /** Returns the named tensors, by input, tensor and column. */
  default double[][][] computeTensors(InputSource inputs, List<String> names) {
    double[][][] results = new double[inputs.size()][][];
    run(inputs, names, (index, rows) -> results[index] = rows);
    return results;
  }

  /** Returns one column of a tensor. */
  default double[] computeColumn(InputSource inputs, String name, int column) {
    double[] results = new double[inputs.size()];
    run(inputs, List.of(name), (index, rows) -> results[index] = rows[0][column]);
    return results;
  }

  /** Returns a source of examples, in their order of iteration. */
  default <T extends Output<T>> InputSource.OfExamples readExamples(Iterable<Example<T>> examples) {
    if (examples instanceof Dataset<T> dataset) {
      layout().checkSource(dataset.getProvenance());
    }
    List<Example<T>> all = new ArrayList<>();
    examples.forEach(all::add);
    all.forEach(columns()::check);
    return new InputSource.OfExamples(space(), layout(), all, "example");
  }

  /** Returns a source of one example. */
  default InputSource readExample(Example<?> example) {
    columns().check(example);
    return new InputSource.OfExamples(space(), layout(), List.of(example), "");
  }

  /** Returns a source of measures. */
  default InputSource readMeasures(List<Measure> measures) {
    return InputSource.OfMeasures.of(space(), layout(), List.copyOf(measures), "measure");
  }

  /** Returns a source of one measure. */
  default InputSource readMeasure(Measure measure) {
    return InputSource.OfMeasures.of(space(), layout(), List.of(measure), "");
  }

  /** Returns Tribuo's prediction for each example. */
  @SuppressWarnings("unchecked")
  default <T extends Output<T>> List<Prediction<T>> predict(
      Iterable<Example<T>> examples, OutputCodec<T> codec) {
    InputSource.OfExamples source = readExamples(examples);
    List<Prediction<T>> results = new ArrayList<>(Collections.nCopies(source.size(), null));
    run(
        source,
        List.of(GraphFormat.OUTPUT),
        (index, rows) ->
            results.set(index, codec.decode((Example<T>) source.examples().get(index), rows[0])));
    return results;
  }

  /** Returns the only output's name, and throws if there are several. */
  default String getOnlyOutput() {
    if (outputNames().size() != 1) {
      throw createIllegalArgument(
          "the model has the outputs %s; name the one that you want", outputNames());
    }
    return outputNames().getFirst();
  }

  /** Returns the column of an output. */
  default int findOutput(String name) {
    int index = outputNames().indexOf(name);
    if (index < 0) {
      throw createIllegalArgument("there is no output '%s' among %s", name, outputNames());
    }
    return index;
  }
}
