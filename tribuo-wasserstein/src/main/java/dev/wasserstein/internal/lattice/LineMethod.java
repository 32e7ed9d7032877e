package dev.wasserstein.internal.lattice;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.Estimate;
import java.util.Optional;

/**
 * The distance on a line, with σ = 1. The error falls at least like the cube of the lattice
 * spacing, so the change from halving it bounds what is left.
 */
public final class LineMethod {
  private static final double TOLERANCE = 5e-7;
  private static final int ROUGH = 4;
  private static final int COARSEST = 16;
  private static final int FINEST = 512;
  private static final double MAX_CELLS = 1 << 24;

  private LineMethod() {}

  /** Returns nothing if the lattice would be too large. */
  public static Optional<Solution.Refined> refine(Measure mu, Measure nu, double order) {
    int resolution = 2 * COARSEST;
    if (!fits(mu, nu, resolution)) {
      return Optional.empty();
    }
    double coarse = solve(mu, nu, order, COARSEST).distance();
    while (true) {
      MonotoneCoupling fine = solve(mu, nu, order, resolution);
      double change = Math.abs(fine.distance() - coarse);
      double rounding = fine.roundingError();
      resolution *= 2;
      if (change <= TOLERANCE * fine.distance() + rounding
          || resolution > FINEST
          || !fits(mu, nu, resolution)) {
        // Two lattices can agree by chance, so claim no more than was asked for.
        double error = Math.max(change, TOLERANCE * fine.distance()) + rounding;
        return Optional.of(
            new Solution.Refined(
                fine, Estimates.around(fine.distance(), error, Estimate.Method.QUADRATURE)));
      }
      coarse = fine.distance();
    }
  }

  /** Returns a solution that is good to about 1e-4, or nothing if the lattice is too large. */
  public static Optional<Solution> rough(Measure mu, Measure nu, double order) {
    return fits(mu, nu, ROUGH) ? Optional.of(solve(mu, nu, order, ROUGH)) : Optional.empty();
  }

  private static MonotoneCoupling solve(Measure mu, Measure nu, double order, int resolution) {
    Parallel.checkInterrupted();
    // The margin keeps the cap clear of the lattice's own errors, which cancel on average.
    double extent = 1.1 * Box.around(mu, nu).length(0) + Double.MIN_NORMAL;
    return new MonotoneCoupling(
        new LineDensity(mu, resolution), new LineDensity(nu, resolution), order, extent);
  }

  private static boolean fits(Measure mu, Measure nu, int resolution) {
    return (length(mu) + length(nu)) * resolution <= MAX_CELLS;
  }

  /** Returns a bound on the length that the points' stencils cover. */
  private static double length(Measure mu) {
    double width = 2 * LineDensity.REACH + 1;
    return Math.min(width * mu.size(), Box.around(mu).length(0) + width);
  }
}
