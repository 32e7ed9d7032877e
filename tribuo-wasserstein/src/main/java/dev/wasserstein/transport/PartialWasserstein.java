package dev.wasserstein.transport;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.geometry.PointCosts;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.simplex.ExactSolution;
import dev.wasserstein.internal.simplex.MatrixSolver;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;

/**
 * Exact partial transport (Caffarelli and McCann, 2010): the cheapest way to move a given amount of
 * mass, taking no more from a point than it holds. It uses the masses as given, not normalized, so
 * it suits unequal totals and outliers. Immutable and thread-safe.
 *
 * <pre>{@code
 * double cost = PartialWasserstein.of(2, 0.9).solve(mu, nu).cost();
 * }</pre>
 */
public final class PartialWasserstein {
  /** The most pairs of points, whose costs take 512 MB. */
  private static final long MAX_PAIRS = 1 << 26;

  /** A total that is this close to the transported mass, relatively, counts as equal to it. */
  private static final double TOTAL_ROUNDING = 1e-12;

  private final GroundCost ground;
  private final double transportedMass;

  private PartialWasserstein(GroundCost ground, double transportedMass) {
    this.ground = ground;
    this.transportedMass = transportedMass;
  }

  /**
   * Returns the solver for the cost |x − y|<sup>p</sup>, and a mass in the unit of the given
   * masses.
   */
  public static PartialWasserstein of(double p, double transportedMass) {
    return new PartialWasserstein(
        new GroundCost(p), Checks.positive("transportedMass", transportedMass));
  }

  /**
   * Returns an optimal partial transport.
   *
   * @throws IllegalArgumentException if a measure's total is below the transported mass, or there
   *     are over 2<sup>26</sup> pairs of points
   */
  public PartialTransport solve(Measure source, Measure target) {
    Measures.requireComparable(source, target);
    int rowCount = source.size();
    int columnCount = target.size();
    require(
        (long) rowCount * columnCount <= MAX_PAIRS,
        "%d by %d points exceed the limit of %d pairs",
        rowCount,
        columnCount,
        MAX_PAIRS);
    // One more point on each side takes what the other side keeps, at no cost.
    double[] supplies =
        MathArrays.concatenate(
            source.givenMasses(), new double[] {computeSurplus("target", target)});
    double[] demands =
        MathArrays.concatenate(
            target.givenMasses(), new double[] {computeSurplus("source", source)});
    Points from = Points.of(source.support());
    Points to = Points.of(target.support());
    ground.check(from, to);
    Costs costs = new PointCosts(ground, from, to);
    double[][] rows = new double[rowCount + 1][columnCount + 1];
    IntStream.range(0, rowCount).forEach(row -> costs.row(row, rows[row]));
    rows[rowCount][columnCount] = Double.POSITIVE_INFINITY;

    ExactSolution solution = new MatrixSolver(rows).solve(supplies, demands);

    double total = Arrays.stream(supplies).sum();
    return new PartialTransport(
        total * solution.cost(),
        solution.plan().stream()
            .filter(move -> move.source() < rowCount && move.target() < columnCount)
            .map(move -> new Transport.Move(move.source(), move.target(), total * move.mass()))
            .toList(),
        Arrays.stream(solution.sourcePotential(), 0, rowCount)
            .map(value -> value + solution.targetPotential()[columnCount])
            .toArray(),
        Arrays.stream(solution.targetPotential(), 0, columnCount)
            .map(value -> value + solution.sourcePotential()[rowCount])
            .toArray());
  }

  private double computeSurplus(String side, Measure measure) {
    double total = Arrays.stream(measure.givenMasses()).sum();
    require(
        Double.isFinite(total) && transportedMass <= total * (1 + TOTAL_ROUNDING),
        "transportedMass is %s, but the %s's total mass is %s",
        transportedMass,
        side,
        total);
    return transportedMass >= total * (1 - TOTAL_ROUNDING) ? 0 : total - transportedMass;
  }
}
