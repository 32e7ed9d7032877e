package dev.wasserstein.internal.entropic;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.geometry.PointCosts;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.geometry.StoredCosts;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The kernel K(x, y) = exp(−c(x, y)/ε), which takes functions of y to functions of x. Between two
 * grids at p = 2 it is a product of one small matrix for each axis. Immutable.
 */
public final class GibbsKernel {
  /** The most pairs of points, for which one iteration takes minutes. */
  private static final long MAX_PAIRS = 1L << 36;

  /** From the last axis to the first. */
  private final List<KernelFactor> factors;

  private final double epsilon;

  private GibbsKernel(List<KernelFactor> factors, double epsilon) {
    this.factors = factors;
    this.epsilon = epsilon;
  }

  public static GibbsKernel of(List<Costs> parts, double epsilon) {
    return new GibbsKernel(
        parts.stream().map(part -> new KernelFactor(part, epsilon)).toList(), epsilon);
  }

  /** Refuses supports whose kernel is undefined or too large. */
  public static void check(GroundCost ground, Support x, Support y) {
    ground.check(Points.of(x), Points.of(y));
    Measures.requireSameCoordinates(x, y);
    long entries = (long) x.size() * y.size();
    long limit = MAX_PAIRS;
    if (ground.order() == 2 && x instanceof Grid from && y instanceof Grid to) {
      entries = 0;
      limit = KernelFactor.MAX_ENTRIES;
      long passing = y.size();
      for (int axis = x.dimension() - 1; axis >= 0; axis--) {
        passing = passing / to.length(axis) * from.length(axis);
        entries = Math.max(entries, Math.max(passing, (long) from.length(axis) * to.length(axis)));
      }
    }
    require(
        entries <= limit,
        "the entropic kernel from %s to %s needs a matrix of %d entries, over the limit of %d",
        x,
        y,
        entries,
        limit);
  }

  /** Returns costs whose sum is the ground cost, one for each factor. */
  public static List<Costs> parts(GroundCost ground, Support x, Support y) {
    List<Costs> parts = new ArrayList<>();
    if (ground.order() == 2 && x instanceof Grid from && y instanceof Grid to) {
      for (int axis = x.dimension() - 1; axis >= 0; axis--) {
        parts.add(new PointCosts(ground, ticks(from, axis), ticks(to, axis)));
      }
    } else {
      parts.add(StoredCosts.storeIfSmall(new PointCosts(ground, Points.of(x), Points.of(y))));
    }
    return parts;
  }

  private static Points ticks(Grid grid, int axis) {
    double[] ticks = new double[grid.length(axis)];
    Arrays.setAll(ticks, k -> grid.coordinate(k * grid.stride(axis), axis));
    return new Points(new double[][] {ticks});
  }

  /**
   * Returns log(K·exp(h)), right at the requested points and arbitrary at the others. It first
   * tries plain products, which need one exponential and one logarithm for each point, not for each
   * axis.
   */
  double[] applyToLogarithms(double[] logarithms, int[] requested) {
    if (factors.size() > 1) {
      double[] values = new double[logarithms.length];
      double largest = KernelFactor.scale(logarithms, 0, values.length, values);
      for (KernelFactor factor : factors) {
        values = factor.apply(values);
      }
      int done = 0;
      for (;
          done < requested.length && values[requested[done]] > KernelFactor.MIN_RELIABLE_SUM;
          done++) {
        values[requested[done]] = largest + Math.log(values[requested[done]]);
      }
      if (done == requested.length) {
        return values;
      }
    }
    double[] result = logarithms;
    for (KernelFactor factor : factors) {
      result = factor.applyToLogarithms(result);
    }
    return result;
  }

  /** Returns the total cost of the plan exp(α(x))·K(x, y)·exp(β(y)). */
  double transportCost(Scaling alpha, Scaling beta) {
    double cost = 0;
    for (int part = 0; part < factors.size(); part++) {
      List<KernelFactor> weighted = new ArrayList<>(factors);
      weighted.set(part, factors.get(part).timesCost());
      double[] sums =
          new GibbsKernel(weighted, epsilon).applyToLogarithms(beta.logarithms, alpha.atoms);
      for (int atom : alpha.atoms) {
        cost += epsilon * Math.exp(alpha.logarithms[atom] + sums[atom]);
      }
    }
    return cost;
  }
}
