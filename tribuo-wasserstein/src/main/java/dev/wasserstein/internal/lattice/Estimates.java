package dev.wasserstein.internal.lattice;

import dev.wasserstein.smooth.Estimate;

/** Factories of {@link Estimate}s. */
public final class Estimates {
  private Estimates() {}

  /** Returns the estimate with a symmetric range, truncated at zero. */
  public static Estimate around(double value, double error, Estimate.Method method) {
    return new Estimate(value, Math.max(0, value - error), value + error, method);
  }

  /** Returns the midpoint of two bounds. If their own errors make them cross, it spans both. */
  public static Estimate between(double lower, double upper) {
    return new Estimate(
        (lower + upper) / 2,
        Math.min(lower, upper),
        Math.max(lower, upper),
        Estimate.Method.BOUNDS);
  }
}
