package dev.wasserstein.regression;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.search.BranchAndBound;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;

/**
 * Finds, exactly, which of a target's references is nearest to a measure. It solves in the order of
 * a {@link PotentialTrainer}'s lower bounds, until the next bound exceeds the best value so far.
 * Immutable and thread-safe.
 */
public final class NearestReference {
  /** Single precision can lift a bound above the truth, by far less than this share. */
  private static final double ROUNDING = 1e-4;

  private final CylinderModel bounds;
  private final DistanceTarget target;

  /**
   * The answer.
   *
   * @param name the nearest reference; of several that tie, any one
   * @param value the target's exact cost or distance to it
   * @param solves how many exact solves it took
   */
  public record Match(String name, double value, int solves) {}

  /** Takes a model that a {@link PotentialTrainer} made for this very target. */
  public NearestReference(CylinderModel bounds, DistanceTarget target) {
    Checks.require(
        bounds.isLowerBound(target),
        "the model gives no lower bounds for the %s; train a PotentialTrainer with that target",
        target);
    this.bounds = bounds;
    this.target = target;
  }

  /** Returns the reference nearest to a measure. */
  public Match nearest(Measure measure) {
    double[] lower = bounds.predictor().computeOutput(bounds.predictor().readMeasure(measure));
    Measure transformed = bounds.space().transform(measure);
    List<String> names = target.names();
    BranchAndBound.Result result =
        BranchAndBound.search(
            Arrays.stream(lower).map(this::subtractRounding).toArray(),
            output -> target.solve(transformed, names.get(output)).value(),
            new BranchAndBound.Limits(1, Double.POSITIVE_INFINITY, Integer.MAX_VALUE));
    BranchAndBound.Entry best = result.entries().getFirst();
    return new Match(names.get(best.item()), best.value(), result.solveCount());
  }

  /** Returns the reference nearest to each measure, computed on all cores. */
  public List<Match> nearest(List<Measure> measures) {
    List<Measure> all = List.copyOf(measures);
    return Parallel.map(all.size(), i -> Checks.at("measure", i, () -> nearest(all.get(i))));
  }

  private double subtractRounding(double bound) {
    Link link = ((Operator.Links) bounds.predictor().output().operation()).links().getFirst();
    double power = link.root();
    double meanCost = link.scale();
    double cost = (1 - ROUNDING) * Math.pow(bound, power) - ROUNDING * meanCost;
    return cost > 0 ? Math.pow(cost, 1 / power) : 0;
  }
}
