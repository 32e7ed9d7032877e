package dev.wasserstein.internal.util;

/** The exact error of floating-point addition, for sums in twice the working precision. */
public final class Rounding {
  private Rounding() {}

  /** Returns what {@code a + b} loses to rounding (Knuth's two-sum). */
  public static double computeTwoSumError(double a, double b) {
    double sum = a + b;
    double partOfB = sum - a;
    return (a - (sum - partOfB)) + (b - partOfB);
  }
}
