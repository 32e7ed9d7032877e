package dev.wasserstein.internal.simplex;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.internal.geometry.CTransform;
import dev.wasserstein.internal.geometry.StoredCosts;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.transport.Transport;
import java.util.Arrays;

/**
 * Exact solves on one stored matrix of costs. A forbidden pair gets a cost so large that no optimal
 * plan uses it unless every plan must. Immutable.
 */
public final class MatrixSolver {
  private final double[][] rows;
  private final StoredCosts costs;
  private final double minCost;
  private final double maxMagnitude;

  /** The cost that stands for infinity, or infinity if no pair is forbidden. */
  private final double penalty;

  /** Takes ownership of the rows, whose entries are finite or positive infinity. */
  public MatrixSolver(double[][] rows) {
    double minimum = 0;
    double maximum = 0;
    boolean forbidsPairs = false;
    for (double[] row : rows) {
      for (double cost : row) {
        forbidsPairs |= Double.isInfinite(cost);
        minimum = cost < minimum ? cost : minimum;
        maximum = cost > maximum && Double.isFinite(cost) ? cost : maximum;
      }
    }
    // A cycle that removes flow from a forbidden arc has fewer other arcs than this factor.
    double factor = 4.0 * Math.min(rows.length, rows[0].length);
    this.penalty =
        !forbidsPairs
            ? Double.POSITIVE_INFINITY
            : maximum > minimum ? factor * (maximum - minimum) : 1;
    for (int row = 0; row < rows.length && forbidsPairs; row++) {
      double[] entries = rows[row];
      Arrays.setAll(entries, column -> Math.min(penalty, entries[column]));
    }
    this.rows = rows;
    this.costs = new StoredCosts(rows, Vectors.range(rows[0].length));
    this.minCost = minimum;
    this.maxMagnitude = forbidsPairs ? penalty : Math.max(-minimum, maximum);
  }

  /** Returns an optimal transport between two lists of valid masses. */
  public ExactSolution solve(double[] sourceMasses, double[] targetMasses) {
    Masses allSupplies = Masses.normalize(sourceMasses);
    Masses allDemands = Masses.normalize(targetMasses);
    Masses.balance(allSupplies, allDemands);
    int[] from = allSupplies.positive();
    int[] to = allDemands.positive();
    Masses supplies = allSupplies.select(from);
    Masses demands = allDemands.select(to);
    Masses.perturb(supplies, demands);

    double[][] used = Arrays.stream(from).mapToObj(row -> rows[row]).toArray(double[][]::new);
    NetworkSimplex simplex = ColdStart.solve(new StoredCosts(used, to), supplies, demands);
    Plan basis = new Plan(from.length + to.length);
    basis.append(simplex.flow(), from, to);
    Plan plan = dropResiduals(basis);
    boolean isMinimal =
        minCost == 0
            && plan.stream().allMatch(move -> costs.between(move.source(), move.target()) == 0)
            && Certificate.isResolved(allSupplies)
            && Certificate.isResolved(allDemands);
    if (isMinimal
        || Certificate.proves(plan.cost(costs), simplex.boundDualityGap(), maxMagnitude, costs)) {
      return createSolution(plan, from, simplex.sourcePotential(), to, simplex.targetPotential());
    }
    IntegerSimplex exact =
        new IntegerSimplex(
            costs,
            new IntegerSimplex.GivenMasses(sourceMasses, from),
            new IntegerSimplex.GivenMasses(targetMasses, to),
            basis);
    exact.solve();
    return createSolution(
        dropResiduals(exact.getPlan()),
        from,
        exact.getSourcePotential(),
        to,
        exact.getTargetPotential());
  }

  private Plan dropResiduals(Plan basis) {
    return basis.dropResiduals(costs.sources(), costs.targets());
  }

  private ExactSolution createSolution(
      Plan plan, int[] from, double[] atSources, int[] to, double[] atTargets) {
    for (Transport.Move move : plan) {
      if (costs.between(move.source(), move.target()) == penalty) {
        throw createIllegalArgument(
            "the problem is infeasible: every plan uses a pair of infinite cost, such as row %d, column %d",
            move.source(), move.target());
      }
    }
    double[] sourcePotential = new double[rows.length];
    Vectors.scatter(atSources, from, sourcePotential);
    for (int row : Vectors.complement(from, rows.length)) {
      sourcePotential[row] = Double.POSITIVE_INFINITY;
      for (int k = 0; k < to.length; k++) {
        sourcePotential[row] = Math.min(sourcePotential[row], rows[row][to[k]] - atTargets[k]);
      }
    }
    double[] targetPotential = CTransform.byRows(costs, sourcePotential);
    Vectors.scatter(atTargets, to, targetPotential);
    double cost = plan.cost(costs);
    return new ExactSolution(cost, cost, plan, sourcePotential, targetPotential);
  }
}
