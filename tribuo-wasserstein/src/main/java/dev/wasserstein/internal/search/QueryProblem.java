package dev.wasserstein.internal.search;

import dev.wasserstein.internal.geometry.CTransform;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.PointCosts;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.simplex.ExactSolution;
import dev.wasserstein.internal.simplex.ExactSolver;
import dev.wasserstein.internal.simplex.Marginal;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;

/**
 * The distances from one query to the items. Any potential ψ on the query's atoms bounds every item
 * x: W<sub>p</sub><sup>p</sup> ≥ ∫ψ dq + ∫ψ<sup>c</sup> dx. On a shared support one c-transform
 * serves all items, so each potential found is kept. Not thread-safe.
 */
final class QueryProblem implements BranchAndBound.Problem {
  /** Covers the solver's tolerance and the rounding of a p-th root. */
  private static final double DISTANCE_TOLERANCE = 1e-8;

  private static final int MAX_CACHED_VALUES = 1 << 22;
  private static final int MAX_POTENTIALS = 1024;

  private final ItemSet items;
  private final GroundCost ground;
  private final SparseMeasure query;
  private final Points queryPoints;
  private final double[] queryMasses;
  private final DualAscent ascent;
  private final double underflowError;
  private final List<Potential> potentials = new ArrayList<>();
  private final Map<Integer, BestPotential> bestPotentials = new HashMap<>();

  /** The costs from points of the shared support to the query's atoms. */
  private final Map<Integer, double[]> cachedCosts = new HashMap<>();

  private final Lazy<Marginal> queryMarginal;
  private double[][] costBuffer = {};

  /** ψ, its c-transform on the shared support, and ∫ψ dq less the rounding allowance. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Potential(double[] onQuery, double[] onSupport, double offset) {}

  /** The best of the potentials that were evaluated on one item. */
  private static final class BestPotential {
    int evaluatedCount;
    int index = -1;
    double bound = Double.NEGATIVE_INFINITY;
  }

  QueryProblem(ItemSet items, SparseMeasure query) {
    this.items = items;
    this.ground = items.ground;
    this.query = query;
    this.queryPoints = query.toPoints();
    this.queryMasses = query.computeMasses();
    this.ascent = new DualAscent(queryMasses);
    this.underflowError = new PointCosts(ground, queryPoints, queryPoints).boundUnderflowError();
    this.queryMarginal = new Lazy<>(() -> Marginal.of(query.restrictTo(query.indices)));
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public double solve(int index) {
    SparseMeasure item = items.get(index);
    ExactSolution solution;
    double[] potential;
    if (ground.order() == 1 && item.support == query.support) {
      // On one support the solver cancels shared mass.
      int[] union =
          IntStream.of(Vectors.join(item.indices, query.indices)).sorted().distinct().toArray();
      Marginal target = Marginal.of(query.restrictTo(union));
      solution = ExactSolver.solve(ground, target.createSibling(item.restrictTo(union)), target);
      potential =
          Vectors.select(
              solution.targetPotential(),
              IntStream.of(query.indices)
                  .map(point -> Arrays.binarySearch(union, point))
                  .toArray());
    } else {
      solution =
          ExactSolver.solve(
              ground, Marginal.of(item.restrictTo(item.indices)), queryMarginal.get());
      potential = solution.targetPotential();
    }
    addPotential(potential);
    return solution.distance();
  }

  private void addPotential(double[] onQuery) {
    if (items.sharesPotentials()
        && potentials.size()
            < Math.min(MAX_POTENTIALS, 4 * MAX_CACHED_VALUES / items.support.size())) {
      double[] onSupport = CTransform.of(ground, queryPoints, onQuery, items.getSupportPoints());
      double offset =
          MathArrays.linearCombination(queryMasses, onQuery)
              - DualAscent.boundRoundingError(onQuery)
              - DualAscent.boundRoundingError(onSupport);
      potentials.add(new Potential(onQuery, onSupport, offset));
    }
  }

  private double toCostThreshold(double distance) {
    return Math.pow(distance * (1 + 2 * DISTANCE_TOLERANCE), ground.order()) + underflowError;
  }

  @Override
  public double updateBound(int index, double threshold) {
    if (potentials.isEmpty()) {
      return 0;
    }
    SparseMeasure item = items.get(index);
    BestPotential best = bestPotentials.computeIfAbsent(index, _ -> new BestPotential());
    double costThreshold = toCostThreshold(threshold);
    while (best.evaluatedCount < potentials.size() && best.bound <= costThreshold) {
      Potential potential = potentials.get(best.evaluatedCount);

      double bound = potential.offset + item.integrate(potential.onSupport);
      if (bound > best.bound && Double.isFinite(bound)) {
        best.bound = bound;
        best.index = best.evaluatedCount;
      }
      best.evaluatedCount++;
    }
    return (1 - DISTANCE_TOLERANCE)
        * Math.pow(Math.max(0, best.bound - underflowError), 1 / ground.order());
  }

  @Override
  public boolean provesAbove(int index, double threshold) {
    SparseMeasure item = items.get(index);
    if ((long) item.size() * query.size() > DualAscent.MAX_PAIRS || queryPoints.dimension() == 1) {
      return false;
    }
    BestPotential best = bestPotentials.get(index);
    double[] masses = item.computeMasses();
    double[][] costs = computeCosts(item);
    double[] initial =
        best != null && best.index >= 0
            ? potentials.get(best.index).onQuery
            : computeShiftPotential(item, masses);
    boolean isAbove = ascent.provesAbove(costs, masses, initial, toCostThreshold(threshold));
    if (isAbove) {
      addPotential(ascent.getTargetPotential());
    }
    return isAbove;
  }

  /** Returns the linear potential that is optimal if the item is a translation of the query. */
  private double[] computeShiftPotential(SparseMeasure item, double[] masses) {
    double[] potential = new double[queryMasses.length];
    double[] shift = new double[queryPoints.dimension()];
    for (int axis = 0; axis < shift.length; axis++) {
      for (int atom = 0; atom < queryMasses.length; atom++) {
        shift[axis] += queryMasses[atom] * queryPoints.axes[axis][atom];
      }
      for (int atom = 0; atom < masses.length; atom++) {
        shift[axis] -= masses[atom] * item.support.coordinate(item.indices[atom], axis);
      }
    }
    double slope =
        ground.order() >= 2
            ? ground.order() * Math.pow(MathArrays.safeNorm(shift), ground.order() - 2)
            : 0;
    for (int axis = 0; axis < shift.length; axis++) {
      double[] along = queryPoints.axes[axis];
      for (int atom = 0; atom < potential.length; atom++) {
        potential[atom] += slope * shift[axis] * (along[atom] - along[0]);
      }
    }
    return potential;
  }

  /** Returns a row of costs for each atom of the item. The rows hold until the next call. */
  private double[][] computeCosts(SparseMeasure item) {
    if (costBuffer.length < item.size()) {
      costBuffer = new double[item.size()][query.size()];
    }
    boolean isShared = items.hasSharedSupport();
    PointCosts costs =
        new PointCosts(ground, isShared ? items.getSupportPoints() : item.toPoints(), queryPoints);
    double[][] rows = new double[item.size()][];
    for (int atom = 0; atom < rows.length; atom++) {
      int point = isShared ? item.indices[atom] : atom;
      double[] row = isShared ? cachedCosts.get(point) : null;
      if (row == null) {
        row = costBuffer[atom];
        costs.row(point, row);
        if (isShared && cachedCosts.size() < MAX_CACHED_VALUES / row.length) {
          cachedCosts.put(point, row.clone());
        }
      }
      rows[atom] = row;
    }
    return rows;
  }
}
