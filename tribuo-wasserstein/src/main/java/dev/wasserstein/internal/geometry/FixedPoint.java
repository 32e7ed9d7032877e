package dev.wasserstein.internal.geometry;

import java.math.BigInteger;

/** Conversions between doubles and integers that count units of 2<sup>−scale</sup>. */
public final class FixedPoint {
  private static final int MANTISSA_BITS = 52;

  private FixedPoint() {}

  /** Returns {@code value}·2<sup>scale</sup>, rounded down. */
  public static BigInteger fromDouble(double value, int scale) {
    int exponent = Math.getExponent(value) - MANTISSA_BITS;
    return BigInteger.valueOf((long) Math.scalb(value, -exponent)).shiftLeft(scale + exponent);
  }

  /** Returns {@code value}·2<sup>−scale</sup>, to the last bit. */
  public static double toDouble(BigInteger value, int scale) {
    int shift = Math.max(0, value.bitLength() - (Long.SIZE - 2));
    return Math.scalb((double) value.shiftRight(shift).longValue(), shift - scale);
  }

  /** Returns the scale at which every double of at least this magnitude is an integer. */
  public static int findScale(double magnitude) {
    return MANTISSA_BITS + 1 - Math.getExponent(magnitude);
  }
}
