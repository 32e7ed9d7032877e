package dev.wasserstein.benchmarks;

import ai.onnxruntime.OrtEnvironment;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.model.TensorRunner;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.onnx.Device;
import dev.wasserstein.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.Model;

/**
 * Every kind of model in Java, on ONNX Runtime for Java and on Python's onnxruntime, in one batch
 * and one input at a time. Python also runs the ONNX checker. Argument: the data folder.
 */
public final class OnnxParity {
  private static final int BATCH = 2_000;
  private static final int ALONE = 20;

  private OnnxParity() {}

  /** Prints the largest differences, each as a fraction of the range of the predictions. */
  public static void main(String[] arguments) throws IOException {
    Logger.getLogger("").setLevel(Level.WARNING);
    List<ExportCase> cases =
        List.of(
            ExportCase.mnist(Path.of(arguments[0]), 300, BATCH),
            ExportCase.columns(BATCH),
            ExportCase.clouds(BATCH));
    String runtime = "ONNX Runtime " + OrtEnvironment.getEnvironment().getVersion();
    Table.header("input", "kinds of model", runtime + " for Java", "Python's onnxruntime");
    try (Peer python = new Peer("onnx_runtime.py", 1)) {
      for (ExportCase input : cases) {
        Worst inJava = new Worst(0, "");
        Worst inPython = inJava;
        for (Map.Entry<String, Supplier<Model<?>>> kind : input.models().entrySet()) {
          Model<?> model = kind.getValue().get();
          Path file = input.export(model);
          double[] expected = predict(Predictor.of(model), input.test());
          try (OnnxModel<?> exported = OnnxModel.openAny(file, Device.cpu())) {
            double[] alone =
                Pot.join(
                    input.test().subList(0, ALONE),
                    measure -> predict(exported.runner(), List.of(measure)));
            inJava =
                inJava
                    .or(kind.getKey(), expected, predict(exported.runner(), input.test()))
                    .or(kind.getKey(), expected, alone);
          }
          inPython =
              inPython
                  .or(kind.getKey(), expected, call(python, file, input.test(), BATCH))
                  .or(
                      kind.getKey(),
                      expected,
                      call(python, file, input.test().subList(0, ALONE), 1));
        }
        Table.row(
            "%s | %d | %s | %s",
            input.name(), input.models().size(), inJava.text(), inPython.text());
      }
    }
  }

  private static double[] predict(TensorRunner runner, List<Measure> measures) {
    return Stream.of(
            runner.computeTensors(runner.readMeasures(measures), List.of(GraphFormat.OUTPUT)))
        .flatMapToDouble(rows -> Arrays.stream(rows[0]))
        .toArray();
  }

  private static double[] call(Peer python, Path file, List<Measure> measures, int batch) {
    boolean clouds = !measures.get(0).support().equals(measures.get(1).support());
    return python.call(
        "predict",
        file,
        measures.stream().mapToDouble(Measure::size).toArray(),
        Pot.join(measures, Measure::givenMasses),
        Pot.join(clouds ? measures : measures.subList(0, 1), m -> m.support().coordinates()),
        batch);
  }

  private record Worst(double difference, String kind) {
    Worst or(String other, double[] expected, double[] actual) {
      DoubleSummaryStatistics range = Arrays.stream(expected).summaryStatistics();
      double scale = range.getMax() - range.getMin();
      double found =
          IntStream.range(0, actual.length)
              .mapToDouble(i -> Math.abs(actual[i] - expected[i]) / scale)
              .max()
              .orElseThrow();
      return Double.compare(found, difference) > 0 ? new Worst(found, other) : this;
    }

    String text() {
      return String.format(Locale.ROOT, "%.1e (%s)", difference, kind);
    }
  }
}
