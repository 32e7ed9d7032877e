package dev.wasserstein.smooth;

import dev.wasserstein.internal.bounds.Bounds;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Transport;
import dev.wasserstein.transport.Wasserstein;
import java.util.Arrays;
import java.util.Optional;
import org.hipparchus.util.MathArrays;

/** The distance where σ is so small or so large beside the data that no lattice resolves both. */
final class Limits {
  /** A rest of this share of the means' shift adds 5e-7 of it to the distance. */
  static final double FINE = 1e-3;

  /** A rest of this share adds half a percent. */
  static final double COARSE = 0.1;

  /** A length below this share of another is lost in the rounding of a lattice. */
  private static final double NEGLIGIBLE = 1e-9;

  private Limits() {}

  /** Returns nothing unless a limit is accurate; {@code share} is what large σ may leave over. */
  static Optional<Linearisation> of(
      Measure mu, Measure nu, double order, double sigma, double share) {
    double[] first = mu.mean();
    double[] second = nu.mean();
    double shift = Measures.distance(first, second);
    double radius = Math.max(Measures.largestRadius(mu, first), Measures.largestRadius(nu, second));
    if (sigma <= NEGLIGIBLE * (shift + radius)) {
      return Optional.of(unsmoothed(mu, nu, order, sigma));
    }
    // By Talagrand's inequality each smoothed measure is within 1.01·r²/σ of a Gaussian in W₂.
    double rest = 2.02 * radius * (radius / sigma);
    boolean bounded = order <= 2 ? radius <= sigma / 10 : radius == 0;
    if (bounded && (rest <= share * shift || radius <= NEGLIGIBLE * sigma)) {
      Estimate estimate =
          new Estimate(shift, shift, Math.hypot(shift, rest), Estimate.Method.LIMIT);
      double slope = shift > 0 ? order * Math.pow(shift, order - 2) : 0;
      return Optional.of(new Linearisation(estimate, alongShift(mu, nu, slope)));
    }
    return Optional.empty();
  }

  private static Linearisation unsmoothed(Measure mu, Measure nu, double order, double sigma) {
    Transport plain = Wasserstein.order(order).solve(mu, nu);
    double distance = plain.distance();
    double lower = Math.max(0, distance - 2 * sigma * Bounds.noiseNorm(mu.dimension(), order));
    return new Linearisation(
        new Estimate(distance, lower, distance, Estimate.Method.LIMIT), plain.sourcePotential());
  }

  /** Returns a multiple of ⟨x − m, m − n⟩ at each point x of μ, for the means m of μ and n of ν. */
  static double[] alongShift(Measure mu, Measure nu, double factor) {
    double[] mean = mu.mean();
    double[] slope = MathArrays.scale(factor, MathArrays.ebeSubtract(mean, nu.mean()));
    double[] values = new double[mu.size()];
    Arrays.setAll(
        values,
        i ->
            MathArrays.linearCombination(
                slope, MathArrays.ebeSubtract(mu.support().point(i), mean)));
    return values;
  }
}
