package dev.wasserstein.smooth;

/**
 * A computed distance and the range in which the true one lies. The range covers numerical error,
 * bias included. It says nothing about sampling error in the measures themselves; {@link
 * SmoothInference} does.
 *
 * @param value the best single value
 * @param lower the lower end of the range
 * @param upper the upper end of the range
 * @param method how the value was found, which says how far the range can be trusted
 */
public record Estimate(double value, double lower, double upper, Method method) {
  /** The ways to compute a smoothed distance. */
  public enum Method {
    /** The limit for σ zero or negligible, or for σ so large that only the means count. */
    LIMIT,
    /** Quantiles on a line. The range is the change from a lattice half as fine. */
    QUADRATURE,
    /** Transport on a grid. The range comes from the change from a coarser grid. */
    GRID,
    /**
     * The middle of a lower and an upper bound. Where these are Monte Carlo integrals, each is
     * widened by three standard errors.
     */
    BOUNDS
  }

  /** Returns the most by which the value can differ from the true distance. */
  public double error() {
    return Math.max(value - lower, upper - value);
  }

  /** Returns the estimate of √(distance² + leg²). */
  Estimate hypot(double leg) {
    return new Estimate(
        Math.hypot(value, leg), Math.hypot(lower, leg), Math.hypot(upper, leg), method);
  }

  Estimate times(double factor) {
    return new Estimate(value * factor, lower * factor, upper * factor, method);
  }

  Estimate widenedBy(double error) {
    return new Estimate(value, Math.max(0, lower - error), upper + error, method);
  }
}
