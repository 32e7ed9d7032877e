package dev.wasserstein.onnx;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.model.ModelExporter;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.model.MeasureModel;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.regression.RegressionInfo;

/**
 * The largest difference between a Java model and its export on a sample.
 *
 * @param difference the difference as a fraction of the output's spread: the range of its training
 *     targets and of the Java model's values on the sample, or 1 for a probability. It is infinite
 *     if either value is not finite. A p-th root magnifies rounding near zero, so such outputs
 *     count as close if they or their p-th powers are.
 * @param example the index of the example where it occurs
 * @param output the name of the output
 * @param expected the Java model's value
 * @param actual the exported model's value
 */
public record Parity(
    double difference, int example, String output, double expected, double actual) {
  /** A novelty score is only ever compared with 1, so it needs fewer digits than a prediction. */
  private static final double NOVELTY_ALLOWANCE = 100;

  /**
   * Compares the predictions, and the intervals, sets and novelty scores if both models have them.
   */
  public static <T extends Output<T>> Parity of(
      Model<T> model, OnnxModel<T> exported, Dataset<T> sample) {
    require(sample.size() > 0, "the sample is empty");
    List<Example<T>> examples = sample.getData();
    Predictor predictor = Predictor.of(model);
    require(
        predictor.outputNames().equals(exported.outputNames()),
        "the outputs differ: %s and %s",
        predictor.outputNames(),
        exported.outputNames());
    List<String> tensors =
        predictor.listTensorNames().stream()
            .filter(exported.session.listTensorNames()::contains)
            .toList();
    double[][][] expected = predictor.computeTensors(predictor.readExamples(examples), tensors);
    double[][][] actual =
        exported.session.computeTensors(exported.session.readExamples(examples), tensors);
    if (!(model instanceof MeasureModel)) {
      // An ensemble of Tribuo's combines its members with code of its own.
      OutputCodec<T> codec = OutputCodec.of(model.getOutputIDInfo());
      Iterator<Prediction<T>> predictions = model.predict(examples).iterator();
      Stream.of(expected).forEach(rows -> rows[0] = codec.encode(predictions.next()));
    }
    Parity worst = new Parity(-1, 0, "", 0, 0);
    for (int tensor = 0; tensor < tensors.size(); tensor++) {
      for (int column = 0; column < expected[0][tensor].length; column++) {
        boolean isNovelty =
            tensors.get(tensor).equals(GraphFormat.NOVELTY)
                || exported.outputNames().equals(List.of(OutputCodec.NOVELTY));
        String name = isNovelty ? OutputCodec.NOVELTY : exported.outputNames().get(column);
        double spread = isNovelty ? 1 : computeSpread(exported, name, expected, tensor, column);
        for (int i = 0; i < expected.length; i++) {
          double value = expected[i][tensor][column];
          double scale = isNovelty ? NOVELTY_ALLOWANCE * Math.max(1, value) : spread;
          double difference =
              computeDifference(
                  value, actual[i][tensor][column], scale, exported.description.root());
          worst =
              difference > worst.difference
                  ? new Parity(difference, i, name, value, actual[i][tensor][column])
                  : worst;
        }
      }
    }
    return worst;
  }

  private static double computeSpread(
      OnnxModel<?> exported, String name, double[][][] values, int tensor, int column) {
    double spread = ModelExporter.computeSpread(exported.getOutputIDInfo(), name);
    if ((Object) exported.getOutputIDInfo() instanceof RegressionInfo targets) {
      DoubleSummaryStatistics range =
          Stream.of(values)
              .mapToDouble(rows -> rows[tensor][column])
              .filter(Double::isFinite)
              .summaryStatistics();
      return Math.max(
          spread,
          Math.max(range.getMax(), targets.getMax(name))
              - Math.min(range.getMin(), targets.getMin(name)));
    }
    return spread;
  }

  private static double computeDifference(
      double expected, double actual, double scale, double root) {
    if (!Double.isFinite(expected) || !Double.isFinite(actual)) {
      return Double.POSITIVE_INFINITY;
    }
    double plain = Math.abs(expected - actual) / scale;
    double powers = Math.abs(Math.pow(expected / scale, root) - Math.pow(actual / scale, root));
    return root > 1 && powers < plain ? powers : plain;
  }
}
