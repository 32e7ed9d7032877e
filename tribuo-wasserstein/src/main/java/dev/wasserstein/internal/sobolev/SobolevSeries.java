package dev.wasserstein.internal.sobolev;

import org.hipparchus.analysis.integration.gauss.GaussIntegrator;
import org.hipparchus.analysis.integration.gauss.GaussIntegratorFactory;
import org.hipparchus.special.Gamma;
import org.hipparchus.util.CombinatoricsUtils;

/**
 * The function E(t) = Σ<sub>j≥1</sub> tʲ/(j·j!) = Ei(t) − ln|t| − γ, to about 1e-14 relative.
 *
 * <p>The series cancels for negative t and the closed form for small t, but E(t) = ∫₀¹ (eᵗˢ − 1)/s
 * ds and its derivatives ∫₀¹ sᵏ⁻¹eᵗˢ ds never do. Those integrals fill a table of Taylor
 * polynomials, whose reach ends where the asymptotic forms are exact to rounding.
 */
public final class SobolevSeries {
  /** The largest argument; it leaves room below the largest double for sums of values. */
  static final double MAX_ARGUMENT = 690;

  private static final int REACH = 40;
  private static final int NODES_PER_UNIT = 16;
  private static final int MIDDLE = REACH * NODES_PER_UNIT;
  private static final int TERMS = 8;
  private static final double[] TAYLOR = taylorCoefficients();

  private SobolevSeries() {}

  public static double at(double t) {
    if (Math.abs(t) > REACH) {
      return t < 0 ? -Math.log(-t) - Gamma.GAMMA : asymptotic(t);
    }
    int node = (int) (t * NODES_PER_UNIT + (MIDDLE + 0.5));
    double offset = t - (node - MIDDLE) * (1.0 / NODES_PER_UNIT);
    double sum = 0;
    for (int k = TERMS - 1; k >= 0; k--) {
      sum = sum * offset + TAYLOR[node * TERMS + k];
    }
    return sum;
  }

  private static double asymptotic(double t) {
    double sum = 1;
    for (int k = REACH; k > 0; k--) {
      sum = 1 + sum * k / t;
    }
    return Math.exp(t) / t * sum;
  }

  private static double[] taylorCoefficients() {
    GaussIntegrator rule = new GaussIntegratorFactory().legendre(32, 0, 1);
    double[] coefficients = new double[(2 * MIDDLE + 1) * TERMS];
    for (int node = 0; node <= 2 * MIDDLE; node++) {
      double t = (double) (node - MIDDLE) / NODES_PER_UNIT;
      for (int i = 0; i < rule.getNumberOfPoints(); i++) {
        double s = rule.getPoint(i);
        coefficients[node * TERMS] += rule.getWeight(i) * Math.expm1(t * s) / s;
        double term = rule.getWeight(i) * Math.exp(t * s);
        for (int k = 1; k < TERMS; k++) {
          coefficients[node * TERMS + k] += term / CombinatoricsUtils.factorial(k);
          term *= s;
        }
      }
    }
    return coefficients;
  }
}
