package dev.wasserstein.internal.lattice;

import java.util.Arrays;

/**
 * A Gaussian sampled at the integers, around any real centre.
 *
 * <p>exp(−(k − δ)²/2v) is a fixed bell exp(−k²/2v) times a geometric sequence in k, so a stencil
 * takes one exponential however wide it is.
 */
final class Stencil {
  private final double variance;
  private final int reach;
  private final double[] bell;

  /** The variance and the reach, beyond which the weights are zero, are in lattice steps. */
  Stencil(double variance, int reach) {
    this.variance = variance;
    this.reach = reach;
    this.bell = new double[2 * reach + 1];
    Arrays.setAll(bell, i -> Math.exp(-0.5 * (i - reach) * (i - reach) / variance));
  }

  int width() {
    return bell.length;
  }

  /** Returns the lowest integer that the stencil around {@code centre} covers. */
  long first(double centre) {
    return Math.round(centre) - reach;
  }

  /** Overwrites {@code weights} with the stencil's values, which sum to one, and returns it. */
  double[] weights(double centre, double[] weights) {
    double ratio = Math.exp((centre - (double) Math.round(centre)) / variance);
    double factor = 1;
    double sum = 0;
    for (int i = 0; i < bell.length; i++) {
      weights[i] = bell[i] * factor;
      sum += weights[i];
      factor *= ratio;
    }
    double scale = 1 / sum;
    for (int i = 0; i < bell.length; i++) {
      weights[i] *= scale;
    }
    return weights;
  }
}
