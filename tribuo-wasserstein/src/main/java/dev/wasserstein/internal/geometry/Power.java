package dev.wasserstein.internal.geometry;

import java.util.Arrays;

/**
 * Raises numbers to one fixed exponent, several times faster than {@link Math#pow} and within a few
 * units of the last place. Immutable.
 *
 * <p>It writes x = 2<sup>e</sup>·m·(1 + r), where m is one of 128 steps from 1 to 2. The powers of
 * the first two factors come from tables, and that of the last from the binomial series.
 */
public final class Power {
  private static final int MANTISSA_BITS = 52;
  private static final int STEP_BITS = 7;
  private static final int STEPS = 1 << STEP_BITS;
  private static final long BELOW_STEP = (1L << (MANTISSA_BITS - STEP_BITS)) - 1;

  /** The tables cover e from minus this up to this. */
  private static final int OCTAVES = 64;

  /** Up to this exponent the series' first omitted term, of degree eight, is below rounding. */
  private static final double LARGEST_EXPONENT = 8;

  private final double exponent;
  private final double[] ofOctave;
  private final double[] ofStep = new double[STEPS];

  /** For each step, what turns the bits below it into r. */
  private final double[] unit = new double[STEPS];

  private final double[] binomial = new double[8];

  /** The exponent is positive. */
  Power(double exponent) {
    this.exponent = exponent;
    this.ofOctave = new double[exponent <= LARGEST_EXPONENT ? 2 * OCTAVES : 0];
    Arrays.setAll(ofOctave, k -> Math.pow(Math.scalb(1.0, k - OCTAVES), exponent));
    for (int step = 0; step < STEPS; step++) {
      double mantissa = 1 + (double) step / STEPS;
      ofStep[step] = Math.pow(mantissa, exponent);
      unit[step] = Math.ulp(1.0) / mantissa;
    }
    binomial[0] = 1;
    for (int k = 1; k < binomial.length; k++) {
      binomial[k] = binomial[k - 1] * (exponent - k + 1) / k;
    }
  }

  /** Returns the power of a number that is not negative. */
  double of(double x) {
    long bits = Double.doubleToRawLongBits(x);
    int octave = (int) (bits >>> MANTISSA_BITS) - Double.MAX_EXPONENT + OCTAVES;
    if (octave < 0 || octave >= ofOctave.length) {
      return Math.pow(x, exponent);
    }
    int step = (int) (bits >>> (MANTISSA_BITS - STEP_BITS)) & (STEPS - 1);
    double r = (double) (bits & BELOW_STEP) * unit[step];
    double[] c = binomial;
    double square = r * r;
    double tail = (c[4] + r * c[5]) + square * (c[6] + r * c[7]);
    double series = r * c[1] + square * ((c[2] + r * c[3]) + square * tail);
    double tabled = ofOctave[octave] * ofStep[step];
    return tabled + tabled * series;
  }
}
