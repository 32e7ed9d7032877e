package dev.wasserstein.smooth;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.measure.Measure;

/** A distance that compares two measures after convolving both with the Gaussian N(0, σ²I). */
public sealed interface SmoothDistance permits SmoothWasserstein, SobolevDistance {
  /** Returns the standard deviation of the Gaussian on each axis. */
  double sigma();

  /**
   * Returns the distance between two measures.
   *
   * @throws IllegalArgumentException if their dimensions differ
   */
  double distance(Measure mu, Measure nu);

  /**
   * Returns a σ that suits the data: the root mean square distance of both measures' mass from the
   * pooled mean, or one if all of it is at one point. For normal data that is √d standard
   * deviations. Less shows finer detail and needs more samples.
   */
  static double suggestedSigma(Measure mu, Measure nu) {
    double radius = Measures.radius(Measures.pooled(mu, nu));
    return radius > 0 ? radius : 1;
  }
}
