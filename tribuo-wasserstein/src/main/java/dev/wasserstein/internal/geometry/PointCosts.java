package dev.wasserstein.internal.geometry;

import java.math.BigInteger;
import java.util.Arrays;
import org.hipparchus.util.MathArrays;

/**
 * The ground cost between two sets of points, computed on demand. Distances come from differences
 * of coordinates: norms and a matrix product would cancel every digit for points far from the
 * origin, or close to each other.
 */
public record PointCosts(GroundCost ground, Points from, Points to) implements Costs {

  @Override
  public int sources() {
    return from.size();
  }

  @Override
  public int targets() {
    return to.size();
  }

  @Override
  public double between(int source, int target) {
    return ground.ofSquared(from.squaredDistance(source, to, target));
  }

  /** Returns the natural logarithm of a cost, which does not underflow. */
  public double computeLogCost(int source, int target) {
    double[] differences = new double[from.dimension()];
    Arrays.setAll(differences, axis -> from.axes[axis][source] - to.axes[axis][target]);
    return ground.order() * Math.log(MathArrays.safeNorm(differences));
  }

  @Override
  public double boundUnderflowError() {
    return 0x1p-1000 + ground.ofSquared(0x1p-1000);
  }

  /** No two distinct points are closer than the least gap between coordinates on an axis. */
  @Override
  public int findFixedPointScale() {
    double minGap = 1;
    for (int axis = 0; axis < from.dimension(); axis++) {
      double[] sorted = MathArrays.concatenate(from.axes[axis], to.axes[axis]);
      Arrays.sort(sorted);
      for (int i = 1; i < sorted.length; i++) {
        minGap = sorted[i] > sorted[i - 1] ? Math.min(minGap, sorted[i] - sorted[i - 1]) : minGap;
      }
    }
    return (int) (Long.SIZE - ground.order() * Math.log(minGap) / Math.log(2));
  }

  @Override
  public BigInteger toFixedPoint(int source, int target, int scale) {
    double cost = between(source, target);
    if (boundUnderflowError() <= Math.ulp(cost)) {
      return FixedPoint.fromDouble(cost, scale);
    }
    double exponent = computeLogCost(source, target) / Math.log(2);
    return Double.isInfinite(exponent)
        ? BigInteger.ZERO
        : FixedPoint.fromDouble(Math.pow(2, exponent - (int) exponent), scale + (int) exponent);
  }

  @Override
  public Costs toTargets(int[] targets) {
    return new PointCosts(ground, from, to.select(targets));
  }

  /** Takes two axes in each loop, as many as the compiler will still vectorise. */
  @Override
  public void row(int source, double[] row) {
    double[][] starts = from.axes;
    double[][] ends = to.axes;
    int axis = ends.length % 2;
    if (axis == 1) {
      setSquares(starts[0][source], ends[0], row);
    } else {
      Arrays.fill(row, 0, targets(), 0);
    }
    for (; axis < ends.length; axis += 2) {
      addSquares(starts[axis][source], ends[axis], starts[axis + 1][source], ends[axis + 1], row);
    }
    ground.ofSquared(row, targets());
  }

  private static void setSquares(double x, double[] xs, double[] sums) {
    for (int j = 0; j < xs.length; j++) {
      double dx = x - xs[j];
      sums[j] = dx * dx;
    }
  }

  private static void addSquares(double x, double[] xs, double y, double[] ys, double[] sums) {
    for (int j = 0; j < xs.length; j++) {
      double dx = x - xs[j];
      double dy = y - ys[j];
      sums[j] = sums[j] + dx * dx + dy * dy;
    }
  }
}
