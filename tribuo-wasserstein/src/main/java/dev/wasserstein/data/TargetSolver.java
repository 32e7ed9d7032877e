package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.Linearisation;
import dev.wasserstein.smooth.SmoothWasserstein;
import dev.wasserstein.transport.PartialTransport;
import dev.wasserstein.transport.PartialWasserstein;
import dev.wasserstein.transport.ReferenceSolver;
import dev.wasserstein.transport.Sinkhorn;
import dev.wasserstein.transport.SinkhornDivergence;
import dev.wasserstein.transport.SlicedWasserstein;
import dev.wasserstein.transport.Transport;
import dev.wasserstein.transport.Wasserstein;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * Which transport a {@link DistanceTarget} solves. A setting is zero where it does not apply, and
 * all are zero for the plain Wasserstein distance.
 */
record TargetSolver(
    double order,
    double sigma,
    double transportedMass,
    double epsilon,
    double marginalPenalty,
    int directions) {
  /** The cost, its p-th root, and the cost's first variation where the solver gives one. */
  @SuppressWarnings("ArrayRecordComponent")
  record Solved(double cost, double distance, double @Nullable [] firstVariation) {}

  TargetSolver {
    Checks.atLeast("sigma", sigma, 0);
    Checks.atLeast("transportedMass", transportedMass, 0);
    Checks.atLeast("marginalPenalty", marginalPenalty, 0);
    Checks.atLeast("directions", directions, 0);
    require(
        DoubleStream.of(sigma, transportedMass, marginalPenalty, directions)
                .filter(value -> value > 0)
                .count()
            <= 1,
        "a target takes only one of sigma, transportedMass, marginalPenalty and directions");
    require(
        (epsilon != 0) == (marginalPenalty > 0),
        "epsilon and marginalPenalty must be given together");
  }

  /** Returns the settings as text, which is empty for the plain distance. */
  String describe(DoubleFunction<String> format) {
    return (sigma > 0 ? " sigma " + format.apply(sigma) : "")
        + (transportedMass > 0 ? " transported mass " + format.apply(transportedMass) : "")
        + (marginalPenalty > 0
            ? " epsilon "
                + format.apply(epsilon)
                + " marginal penalty "
                + format.apply(marginalPenalty)
            : "")
        + (directions > 0 ? " directions " + directions : "");
  }

  boolean usesTotalMass() {
    return transportedMass > 0 || marginalPenalty > 0;
  }

  /** Returns the solver for one reference. */
  Function<Measure, Solved> prepare(Measure reference) {
    if (sigma > 0) {
      SmoothWasserstein smooth = SmoothWasserstein.of(order, sigma);
      return measure -> {
        Linearisation result = smooth.linearise(measure, reference);
        double value = result.estimate().value();
        return new Solved(Math.pow(value, order), value, result.firstVariation().orElse(null));
      };
    }
    if (transportedMass > 0) {
      PartialWasserstein partial = PartialWasserstein.of(order, transportedMass);
      return measure -> {
        PartialTransport transport = partial.solve(measure, reference);
        return holdTotalFixed(measure, transport.cost(), transport.sourcePotential());
      };
    }
    if (marginalPenalty > 0) {
      Sinkhorn sinkhorn = Sinkhorn.of(order, epsilon).withMarginalPenalty(marginalPenalty);
      return measure -> {
        SinkhornDivergence divergence = sinkhorn.divergence(measure, reference);
        return holdTotalFixed(
            measure, Math.max(0, divergence.value()), divergence.sourcePotential());
      };
    }
    if (directions > 0) {
      SlicedWasserstein sliced = SlicedWasserstein.of(order).withDirections(directions);
      return measure -> {
        SlicedWasserstein.Result result = sliced.solve(measure, reference);
        return new Solved(result.cost(), result.distance(), result.sourcePotential());
      };
    }
    ReferenceSolver exact = Wasserstein.order(order).to(reference);
    return measure -> {
      Transport transport = exact.solve(measure);
      return new Solved(transport.cost(), transport.distance(), transport.sourcePotential());
    };
  }

  /** A model sees the normalized measure and its total apart, and a label varies the former. */
  private Solved holdTotalFixed(Measure measure, double cost, double[] byGivenMasses) {
    return new Solved(
        cost,
        Math.pow(cost, 1 / order),
        MathArrays.scale(Math.exp(measure.logTotalMass()), byGivenMasses));
  }
}
