package dev.wasserstein.internal.simplex;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.geometry.BoundTree;
import dev.wasserstein.internal.geometry.CTransform;
import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.geometry.PointCosts;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.geometry.SpatialOrder;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;

/**
 * One exact solve between two measures: reduces them to the atoms whose mass must move, selects the
 * method, and extends the potentials to the remaining points.
 */
public final class ExactSolver {
  private final GroundCost ground;
  private final Marginal source;
  private final Marginal target;
  private final PointCosts costs;

  /** At p = 1 the cost is a metric, so mass that both sides hold at a point can stay there. */
  private final boolean cancels;

  private ExactSolver(GroundCost ground, Marginal source, Marginal target) {
    this.ground = ground;
    this.source = source;
    this.target = target;
    this.costs = new PointCosts(ground, source.points, target.points);
    this.cancels = ground.order() == 1 && source.support.equals(target.support);
  }

  /** Returns an optimal transport whose cost has a {@link Certificate}. */
  public static ExactSolution solve(GroundCost ground, Marginal source, Marginal target) {
    double maxCost = ground.check(source.points, target.points);
    Measures.requireSameCoordinates(source.support, target.support);
    long pairs = (long) source.points.size() * target.points.size();
    require(
        source.points.dimension() <= BoundTree.MAX_DIMENSIONS || pairs <= RowPricing.MAX_ARCS,
        "%d pairs of points exceed the exact solver's limit of %d in more than %d dimensions",
        pairs,
        RowPricing.MAX_ARCS,
        BoundTree.MAX_DIMENSIONS);
    return new ExactSolver(ground, source, target).solve(maxCost);
  }

  private ExactSolution solve(double maxCost) {
    Masses supplies = source.masses.copy();
    Masses demands = target.masses.copy();
    Masses.balance(supplies, demands);
    Plan basis = new Plan(supplies.size() + demands.size());
    if (cancels) {
      Masses shared = new Masses(1);
      for (int point = 0; point < supplies.size(); point++) {
        shared.takeShared(0, supplies, point, demands, point);
        basis.append(point, point, shared.value(0));
      }
    }
    int[] from = orderAtoms(source, supplies);
    int[] to = orderAtoms(target, demands);
    NetworkSimplex simplex = null;
    if (from.length > 0) {
      simplex =
          optimize(
              new Atoms(source.points.select(from), supplies.select(from)),
              new Atoms(target.points.select(to), demands.select(to)));
      basis.append(simplex.flow(), from, to);
    }
    Plan plan = basis.dropResiduals(supplies.size(), demands.size());
    double cost = plan.cost(costs);
    boolean stationary = cost == 0 && isStationary(plan);
    if (stationary && cancels) {
      return new ExactSolution(0, 0, plan, new double[supplies.size()], new double[demands.size()]);
    }
    if (simplex != null
        && (stationary
            || Certificate.proves(
                cost, isOnLine() ? 0 : simplex.boundDualityGap(), maxCost, costs))) {
      return createSolution(
          plan, from, simplex.sourcePotential(), to, simplex.targetPotential(), cancels);
    }
    return solveInIntegers(basis);
  }

  private boolean isOnLine() {
    return source.points.dimension() == 1;
  }

  /** Returns true if the plan moves nothing, and no mass is too small to have been seen. */
  private boolean isStationary(Plan plan) {
    return plan.stream()
            .allMatch(move ->
                costs.computeLogCost(move.source(), move.target()) == Double.NEGATIVE_INFINITY)
        && (source.measure.equals(target.measure)
            || (Certificate.isResolved(source.masses) && Certificate.isResolved(target.masses)));
  }

  private int[] orderAtoms(Marginal side, Masses masses) {
    if (!isOnLine() && !Multiscale.coarsens(source.points, target.points)) {
      return masses.positive();
    }
    return cancels ? SpatialOrder.of(side.points, masses.positive()) : side.orderedAtoms();
  }

  private NetworkSimplex optimize(Atoms sources, Atoms targets) {
    Masses.perturb(sources.masses(), targets.masses());
    if (isOnLine()) {
      // On a line the monotone basis is optimal for any convex cost, so no pivot is needed.
      Costs between = new PointCosts(ground, sources.points(), targets.points());
      return new NetworkSimplex(
          between, Flow.monotone(sources.masses(), targets.masses()), new Arcs(0));
    }
    return Multiscale.solve(ground, sources, targets);
  }

  private ExactSolution solveInIntegers(Plan basis) {
    int[] from = source.orderedAtoms();
    int[] to = target.orderedAtoms();
    IntegerSimplex simplex =
        new IntegerSimplex(
            costs,
            new IntegerSimplex.GivenMasses(source.measure.givenMasses(), from),
            new IntegerSimplex.GivenMasses(target.measure.givenMasses(), to),
            isOnLine() ? new Plan(0) : basis);
    if (!isOnLine()) {
      simplex.solve();
    }
    Plan plan = simplex.getPlan().dropResiduals(costs.sources(), costs.targets());
    return createSolution(
        plan, from, simplex.getSourcePotential(), to, simplex.getTargetPotential(), false);
  }

  private ExactSolution createSolution(
      Plan plan,
      int[] from,
      double[] atSources,
      int[] to,
      double[] atTargets,
      boolean hasCancelled) {
    double[] sourcePotential = new double[costs.sources()];
    double[] targetPotential = new double[costs.targets()];
    Points targets = target.points.select(to);
    Vectors.scatter(atSources, from, sourcePotential);
    if (hasCancelled) {
      // One 1-Lipschitz function serves both sides, which makes the mass that stays optimal too.
      Vectors.scatter(Vectors.negate(atTargets), to, sourcePotential);
      extend(sourcePotential, Vectors.join(from, to), source, targets, atTargets);
      targetPotential = Vectors.negate(sourcePotential);
    } else {
      Vectors.scatter(atTargets, to, targetPotential);
      extend(sourcePotential, from, source, targets, atTargets);
      extend(targetPotential, to, target, source.points, sourcePotential);
    }
    double cost = plan.cost(costs);
    if (costs.boundUnderflowError() <= Math.ulp(cost)) {
      return new ExactSolution(
          Math.pow(cost, 1 / ground.order()), cost, plan, sourcePotential, targetPotential);
    }
    double logCost = computeLogCost(plan);
    return new ExactSolution(
        Math.exp(logCost / ground.order()),
        Math.exp(logCost),
        plan,
        sourcePotential,
        targetPotential);
  }

  /** Returns the logarithm of a cost that may underflow, by log-sum-exp. */
  private double computeLogCost(Plan plan) {
    double[] terms =
        plan.stream()
            .mapToDouble(
                move -> Math.log(move.mass()) + costs.computeLogCost(move.source(), move.target()))
            .toArray();
    double maximum = Arrays.stream(terms).max().orElseThrow();
    return Double.isInfinite(maximum)
        ? maximum
        : maximum + Math.log(Arrays.stream(terms).map(term -> Math.exp(term - maximum)).sum());
  }

  /** Fills a side's potential, where it is not yet known, with the c-transform of the other's. */
  private void extend(
      double[] potential, int[] known, Marginal side, Points others, double[] otherPotential) {
    int[] rest = Vectors.complement(known, potential.length);
    double[] values = CTransform.of(ground, others, otherPotential, side.points.select(rest));
    Vectors.scatter(values, rest, potential);
  }
}
