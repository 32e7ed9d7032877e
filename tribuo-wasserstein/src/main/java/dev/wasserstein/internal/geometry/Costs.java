package dev.wasserstein.internal.geometry;

import java.math.BigInteger;

/** The cost of each arc from a source to a target, stored or computed on demand. */
public sealed interface Costs permits PointCosts, StoredCosts {
  int sources();

  int targets();

  double between(int source, int target);

  /** Writes the costs from one source to the first {@link #targets} entries of {@code row}. */
  void row(int source, double[] row);

  /** Returns an upper bound on the absolute error that underflow leaves in a cost. */
  default double boundUnderflowError() {
    return 0x1p-1000;
  }

  /** Returns a {@link FixedPoint} scale that resolves every nonzero cost. */
  int findFixedPointScale();

  /** Returns a cost in {@link FixedPoint}, without underflow. */
  default BigInteger toFixedPoint(int source, int target, int scale) {
    return FixedPoint.fromDouble(between(source, target), scale);
  }

  /** Returns the costs to the given targets alone, numbered as they are listed. */
  Costs toTargets(int[] targets);
}
