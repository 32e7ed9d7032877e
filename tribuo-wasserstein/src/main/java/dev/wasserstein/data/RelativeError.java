package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import java.util.List;
import java.util.stream.Stream;
import org.tribuo.Model;
import org.tribuo.Prediction;
import org.tribuo.evaluation.metrics.EvaluationMetric;
import org.tribuo.evaluation.metrics.MetricContext;
import org.tribuo.evaluation.metrics.MetricTarget;
import org.tribuo.regression.Regressor;

/**
 * The error of predictions as a share of the true values, as a Tribuo metric. With several outputs
 * it is the mean of their errors. Example weights play no part.
 *
 * <pre>{@code
 * double error = RelativeError.MEAN.of(model.predict(test));
 * }</pre>
 */
public enum RelativeError implements EvaluationMetric<Regressor, MetricContext<Regressor>> {
  /** The mean of |prediction − truth| / |truth|. It refuses a true value of zero. */
  MEAN,

  /** Σ|prediction − truth| / Σ|truth|, for targets that can be zero or close to it. */
  POOLED;

  /** Returns the error over all outputs. */
  public double of(List<Prediction<Regressor>> predictions) {
    require(!predictions.isEmpty(), "there are no predictions");
    return Stream.of(predictions.get(0).getOutput().getNames())
        .mapToDouble(output -> of(predictions, output))
        .average()
        .orElseThrow();
  }

  /** Returns the error of one output. */
  public double of(List<Prediction<Regressor>> predictions, String output) {
    double errors = 0;
    double sizes = 0;
    int index = 0;
    for (Prediction<Regressor> prediction : predictions) {
      double truth = value(prediction.getExample().getOutput(), output, "example", index);
      double error = Math.abs(value(prediction.getOutput(), output, "prediction", index) - truth);
      if (this == MEAN && truth == 0) {
        throw createIllegalArgument(
            "example %d: output '%s' is zero, so it has no relative error; use POOLED",
            index, output);
      }
      errors += this == MEAN ? error / Math.abs(truth) : error;
      sizes += this == MEAN ? 1 : Math.abs(truth);
      index++;
    }
    require(sizes > 0, "output '%s' has no true value but zero", output);
    return errors / sizes;
  }

  private static double value(Regressor values, String output, String kind, int index) {
    return values
        .getDimension(output)
        .orElseThrow(() -> createIllegalArgument("%s %d has no output '%s'", kind, index, output))
        .getValue();
  }

  @Override
  public double compute(MetricContext<Regressor> context) {
    return of(context.getPredictions());
  }

  @Override
  public MetricTarget<Regressor> getTarget() {
    return MetricTarget.macroAverageTarget();
  }

  @Override
  public String getName() {
    return name() + "_RELATIVE_ERROR";
  }

  @Override
  public MetricContext<Regressor> createContext(
      Model<Regressor> model, List<Prediction<Regressor>> predictions) {
    return new MetricContext<>(model, predictions) {};
  }
}
