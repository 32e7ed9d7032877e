package dev.wasserstein.internal.geometry;

import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Measure;
import org.hipparchus.util.MathArrays;

/** Optimal transport between the projections of two measures on a line, by sorting. Immutable. */
public final class LineTransport {
  private final GroundCost ground;
  private final Points sources;
  private final Points targets;
  private final double[] supplies;
  private final double[] demands;

  /** Prepares two measures of one dimension, and rejects costs that would overflow. */
  public LineTransport(GroundCost ground, Measure source, Measure target) {
    Measure occupied = target.occupied();
    this.ground = ground;
    this.sources = Points.of(source.support());
    this.targets = Points.of(occupied.support());
    this.supplies = source.masses();
    this.demands = occupied.masses();
    ground.check(sources, targets);
  }

  private double[] project(Points points, double[] unit) {
    double[] positions = new double[points.size()];
    for (int axis = 0; axis < unit.length; axis++) {
      // Measured from one of the points, so that a far origin costs no digits.
      double origin = targets.axes[axis][0];
      double[] coordinates = points.axes[axis];
      for (int i = 0; i < positions.length; i++) {
        positions[i] += unit[axis] * (coordinates[i] - origin);
      }
    }
    return positions;
  }

  /** Returns the cost along a direction of any length, and adds the source's potential to a sum. */
  public double solve(double[] direction, double[] potentialSum) {
    double[] unit = MathArrays.scale(1 / MathArrays.safeNorm(direction), direction);
    double[] x = project(sources, unit);
    double[] y = project(targets, unit);
    int[] from = Sorting.argsortByBuckets(x);
    int[] to = Sorting.argsortByBuckets(y);
    double total = 0;
    double supply = supplies[from[0]];
    double demand = demands[to[0]];
    double potential = 0;
    double cost = ground.ofSquared(Math.pow(x[from[0]] - y[to[0]], 2));
    for (int i = 0, j = 0; ; ) {
      boolean advancesSource = j == to.length - 1 || supply <= demand;
      double moved = Math.min(supply, demand);
      total += moved * cost;
      if (advancesSource && ++i == from.length) {
        return total;
      }
      j += advancesSource ? 0 : 1;
      supply = advancesSource ? supplies[from[i]] : supply - moved;
      demand = advancesSource ? demand - moved : demands[to[j]];
      double previous = cost;
      cost = ground.ofSquared(Math.pow(x[from[i]] - y[to[j]], 2));
      if (advancesSource) {
        potential += cost - previous;
        potentialSum[from[i]] += potential;
      }
    }
  }
}
