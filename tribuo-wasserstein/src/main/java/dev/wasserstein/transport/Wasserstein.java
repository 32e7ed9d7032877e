package dev.wasserstein.transport;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.geometry.CTransform;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.simplex.ExactSolver;
import dev.wasserstein.internal.simplex.Marginal;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.List;

/**
 * Exact optimal transport for the cost |x − y|<sup>p</sup>, with the Euclidean norm. Immutable and
 * thread-safe.
 *
 * <pre>{@code
 * double distance = Wasserstein.order(2).solve(mu, nu).distance();
 * }</pre>
 *
 * <p>The method is the network simplex on a sparse set of arcs, started from coarser versions of
 * the problem, in the manner of Schmitzer, "A sparse multiscale algorithm for dense optimal
 * transport" (arXiv:1510.05466). A solve ends only when no arc of the full problem violates the
 * potentials. Interrupting the thread ends it with a {@link
 * java.util.concurrent.CancellationException}.
 */
public final class Wasserstein {
  private static final int MAX_MEASURES = 1 << 14;

  private final GroundCost ground;

  private Wasserstein(double order) {
    this.ground = new GroundCost(order);
  }

  /** Returns the solver for W<sub>p</sub>, for any real p ≥ 1. */
  public static Wasserstein order(double p) {
    return new Wasserstein(p);
  }

  /**
   * Returns an optimal transport between two measures. It depends on them alone.
   *
   * @throws IllegalArgumentException if their dimensions differ, their costs overflow, a support
   *     has over 2<sup>20</sup> points, or in more than three dimensions there are over
   *     2<sup>30</sup> pairs of points
   */
  public Transport solve(Measure source, Measure target) {
    Marginal.checkSize(source.size());
    return to(target).solve(source);
  }

  /** Returns a solver for many transports to one target, which prepares that target once. */
  public ReferenceSolver to(Measure reference) {
    return new ReferenceSolver(ground, reference);
  }

  /** Returns the symmetric matrix of distances W<sub>p</sub> between measures, on all cores. */
  public double[][] distances(List<Measure> measures) {
    return distances(measures, ProgressListener.NONE);
  }

  /**
   * Returns the symmetric matrix of distances W<sub>p</sub> between measures, on all cores, and
   * reports each finished solve.
   *
   * @throws IllegalArgumentException for more than 16,384 measures, whose matrix takes 2 GB
   */
  public double[][] distances(List<Measure> measures, ProgressListener listener) {
    int count = measures.size();
    require(count <= MAX_MEASURES, "%d measures exceed the limit of %d", count, MAX_MEASURES);
    List<Marginal> sides = new ArrayList<>();
    for (Measure measure : measures) {
      sides.add(sides.isEmpty() ? Marginal.of(measure) : sides.get(0).createSibling(measure));
    }
    double[][] distances = new double[count][count];
    Progress progress = new Progress(listener, "pairwise distances", count * (count - 1L) / 2);
    Parallel.forEach(
        count * count,
        pair -> {
          int row = pair / count;
          int column = pair % count;
          if (row < column) {
            distances[row][column] = distance(sides, row, column);
            distances[column][row] = distances[row][column];
            progress.step();
          }
        });
    return distances;
  }

  /**
   * Returns the distance W<sub>p</sub> from each source, one a row, to each target, on all cores.
   */
  public double[][] distances(
      List<Measure> sources, List<Measure> targets, ProgressListener listener) {
    require(
        (long) sources.size() * targets.size() <= MAX_MEASURES * MAX_MEASURES,
        "%d by %d measures exceed the limit of %d pairs",
        sources.size(),
        targets.size(),
        MAX_MEASURES * MAX_MEASURES);
    List<ReferenceSolver> solvers = targets.stream().map(this::to).toList();
    List<Measure> rows = List.copyOf(sources);
    double[][] distances = new double[rows.size()][solvers.size()];
    Progress progress =
        new Progress(listener, "pairwise distances", (long) rows.size() * solvers.size());
    Parallel.forEach(
        rows.size() * solvers.size(),
        pair -> {
          int row = pair / solvers.size();
          distances[row][pair % solvers.size()] =
              Checks.at(
                  "source",
                  row,
                  () -> solvers.get(pair % solvers.size()).solve(rows.get(row)).distance());
          progress.step();
        });
    return distances;
  }

  private double distance(List<Marginal> sides, int first, int second) {
    try {
      return ExactSolver.solve(ground, sides.get(first), sides.get(second)).distance();
    } catch (IllegalArgumentException e) {
      throw Checks.at("measures " + first + " and " + second, e);
    }
  }

  /**
   * Returns the c-transform of a potential: at each x of {@code points}, the minimum of |x −
   * y|<sup>p</sup> − potential(y) over the atoms y of {@code measure} that have positive mass.
   *
   * @param potential one value for each point of the measure's support; not modified
   */
  public double[] cTransform(Measure measure, double[] potential, Support points) {
    require(
        potential.length == measure.size(),
        "the potential has %d values, but the measure has %d points",
        potential.length,
        measure.size());
    Marginal side = Marginal.of(measure);
    Points queries = Points.of(points);
    ground.check(queries, side.points);
    int[] atoms = side.masses.positive();
    for (int atom : atoms) {
      if (!Double.isFinite(potential[atom])) {
        throw createIllegalArgument(
            "the potential is not finite: %s at point %d", potential[atom], atom);
      }
    }
    return CTransform.of(
        ground, side.points.select(atoms), Vectors.select(potential, atoms), queries);
  }
}
