package dev.wasserstein.internal.training;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * The mean over the outputs of an error in standard units, so that outputs of any unit weigh alike.
 */
public final class RegressionLoss implements LossFunction {
  /** How an error is scored. */
  public enum Kind {
    SQUARED,
    ABSOLUTE,
    RELATIVE
  }

  /** A smaller target, as a share of the mean, counts as this in a relative error. */
  private static final double RELATIVE_FLOOR = 0.01;

  /** How far below zero a censored target is aimed, so that similar inputs land on zero too. */
  private static final double CENSORING_MARGIN = 0.3;

  private final Targets targets;
  private final Kind kind;
  private final List<Link> links;
  private final List<Boolean> censored;

  /** Creates the loss; {@code linear} says whether the model is. */
  public RegressionLoss(TrainingSet data, Kind kind, boolean linear) {
    require(
        kind != Kind.RELATIVE || hasPositiveTargets(data),
        "the relative loss needs positive targets");
    this.targets = data.targets();
    this.kind = kind;
    this.links = data.fitBoundedLinks(linear);
    this.censored = IntStream.range(0, targets.width()).mapToObj(data::isCensoredAtZero).toList();
  }

  /** Returns the kind that suits the data. */
  public static Kind selectKind(TrainingSet data, boolean cautious) {
    return cautious
        ? Kind.SQUARED
        : data.targets().hasGradientLabels() && hasPositiveTargets(data)
            ? Kind.RELATIVE
            : Kind.ABSOLUTE;
  }

  private static boolean hasPositiveTargets(TrainingSet data) {
    return IntStream.range(0, data.targets().width())
        .allMatch(output -> data.streamTargets(output).allMatch(y -> y > 0));
  }

  @Override
  public double evaluate(
      FMatrixRMaj outputs, int index, int row, double weight, FMatrixRMaj gradient) {
    double sum = 0;
    for (int output = 0; output < links.size(); output++) {
      double target = targets.get(row, output);
      double error = outputs.get(index, output) - links.get(output).standardize(target);
      // The link lifts whatever is below zero, so going further down is no error.
      error = target == 0 && censored.get(output) ? Math.max(0, error + CENSORING_MARGIN) : error;
      double factor = weight * getErrorWeight(row, output) / links.size();
      sum += factor * (isSquared() ? error * error : Math.abs(error));
      gradient.set(
          index, output, (float) (factor * (isSquared() ? 2 * error : Math.signum(error))));
    }
    return sum;
  }

  @Override
  public Expression applyLink(Expression outputs) {
    return outputs.applyLinks(links);
  }

  @Override
  public boolean isSquared() {
    return kind == Kind.SQUARED;
  }

  @Override
  public double getErrorWeight(int row, int output) {
    double mean = links.get(output).offset();
    return kind == Kind.RELATIVE
        ? mean / Math.max(targets.get(row, output), RELATIVE_FLOOR * mean)
        : 1;
  }

  @Override
  public double getPenaltyScale(int output) {
    Link link = links.get(output);
    return switch (kind) {
      case SQUARED -> 1;
      case ABSOLUTE -> link.scale();
      case RELATIVE -> link.scale() * link.offset();
    };
  }
}
