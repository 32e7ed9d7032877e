package dev.wasserstein.cli;

import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.PredictionColumns;
import dev.wasserstein.internal.model.TensorRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelInfo;
import org.tribuo.classification.evaluation.ConfusionMatrix;
import org.tribuo.classification.evaluation.ConfusionMetrics;
import org.tribuo.classification.evaluation.LabelConfusionMatrix;
import org.tribuo.evaluation.metrics.EvaluationMetric;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.evaluation.RegressionEvaluation;
import org.tribuo.regression.evaluation.RegressionEvaluator;

/** Tribuo's evaluation of predictions, as rows of predictor, output, score and value. */
final class Scores {
  private Scores() {}

  /**
   * Scores predictions in a model's output domain.
   *
   * @param covered for each prediction, whether each interval or the set held the truth; or empty
   */
  @SuppressWarnings("unchecked")
  static <T extends Output<T>> List<List<Object>> list(
      String predictor, Model<T> model, List<Prediction<T>> predictions, List<boolean[]> covered) {
    List<List<Object>> rows = new ArrayList<>();
    boolean hasClasses = model.getOutputIDInfo() instanceof LabelInfo;
    List<String> outputs =
        hasClasses ? List.of("class") : OutputCodec.of(model.getOutputIDInfo()).names();
    if (hasClasses) {
      ConfusionMatrix<Label> confusion = countConfusions(model, predictions);
      rows.add(
          List.of(
              predictor,
              "class",
              "accuracy",
              ConfusionMetrics.accuracy(EvaluationMetric.Average.MICRO, confusion)));
      rows.add(
          List.of(
              predictor,
              "class",
              "balanced accuracy",
              model.getOutputIDInfo().getDomain().stream()
                  .map(Label.class::cast)
                  .filter(label -> confusion.support(label) > 0)
                  .mapToDouble(label -> confusion.tp(label) / confusion.support(label))
                  .average()
                  .orElseThrow()));
    } else {
      RegressionEvaluation evaluation =
          new RegressionEvaluator()
              .evaluate(
                  (Model<Regressor>) model,
                  (List<Prediction<Regressor>>) (List<?>) predictions,
                  model.getProvenance().getDatasetProvenance());
      for (String name : outputs) {
        Regressor output = new Regressor.DimensionTuple(name, Double.NaN);
        rows.add(List.of(predictor, name, "RMSE", evaluation.rmse(output)));
        rows.add(List.of(predictor, name, "MAE", evaluation.mae(output)));
        rows.add(List.of(predictor, name, "R2", evaluation.r2(output)));
      }
    }
    for (int output = 0; output < outputs.size() && !covered.isEmpty(); output++) {
      int column = output;
      rows.add(
          List.of(
              predictor,
              outputs.get(output),
              "coverage",
              covered.stream().mapToInt(row -> row[column] ? 1 : 0).average().orElseThrow()));
    }
    return rows;
  }

  @SuppressWarnings("unchecked")
  static <T extends Output<T>> ConfusionMatrix<Label> countConfusions(
      Model<T> model, List<Prediction<T>> predictions) {
    return new LabelConfusionMatrix(
        (Model<Label>) model, (List<Prediction<Label>>) (List<?>) predictions);
  }

  /**
   * Returns whether each example's intervals, or its set, hold the truth; nothing if the model has
   * neither.
   */
  static <T extends Output<T>> List<boolean[]> findCovered(
      TensorRunner runner, List<Example<T>> examples) {
    List<String> tensors =
        Stream.of(GraphFormat.LOWER, GraphFormat.UPPER, GraphFormat.MEMBERSHIP)
            .filter(runner.listTensorNames()::contains)
            .toList();
    if (tensors.isEmpty()) {
      return List.of();
    }
    double[][][] values = runner.computeTensors(runner.readExamples(examples), tensors);
    return IntStream.range(0, values.length)
        .mapToObj(row -> {
          if (examples.get(row).getOutput() instanceof Label label) {
            return new boolean[] {
              PredictionColumns.selectMembers(runner.outputNames(), values[row][0])
                  .contains(label.getLabel())
            };
          }
          double[] truth = ((Regressor) examples.get(row).getOutput()).getValues();
          boolean[] covered = new boolean[truth.length];
          IntStream.range(0, truth.length)
              .forEach(
                  k -> covered[k] = values[row][0][k] <= truth[k] && truth[k] <= values[row][1][k]);
          return covered;
        })
        .toList();
  }
}
