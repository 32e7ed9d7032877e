package dev.wasserstein.internal.lattice;

import dev.wasserstein.measure.Measure;
import java.util.Arrays;

/** The smallest box with sides along the axes that holds all points, empty ones included. */
final class Box {
  private final double[] low;
  private final double[] high;

  private Box(int dimension) {
    low = new double[dimension];
    high = new double[dimension];
    Arrays.fill(low, Double.POSITIVE_INFINITY);
    Arrays.fill(high, Double.NEGATIVE_INFINITY);
  }

  static Box around(Measure... measures) {
    int dimension = measures[0].dimension();
    Box box = new Box(dimension);
    for (Measure mu : measures) {
      double[] coordinates = mu.support().coordinates();
      for (int i = 0; i < coordinates.length; i++) {
        box.low[i % dimension] = Math.min(box.low[i % dimension], coordinates[i]);
        box.high[i % dimension] = Math.max(box.high[i % dimension], coordinates[i]);
      }
    }
    return box;
  }

  int dimension() {
    return low.length;
  }

  double low(int axis) {
    return low[axis];
  }

  double high(int axis) {
    return high[axis];
  }

  double length(int axis) {
    return high[axis] - low[axis];
  }
}
