package dev.wasserstein.internal.util;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import java.util.function.Supplier;

/** Argument checks. Each throws {@link IllegalArgumentException} with the cause. */
public final class Checks {
  private Checks() {}

  /** Requires a condition. The arguments are boxed either way, so keep this out of hot loops. */
  @FormatMethod
  public static void require(boolean condition, String format, Object... arguments) {
    if (!condition) {
      throw createIllegalArgument(format, arguments);
    }
  }

  /** Returns the exception for bad input, with a formatted message. */
  @FormatMethod
  public static IllegalArgumentException createIllegalArgument(String format, Object... arguments) {
    return new IllegalArgumentException(String.format(Locale.ROOT, format, arguments));
  }

  /** Returns a refusal that puts the place, such as "example 7", before its cause. */
  public static IllegalArgumentException at(String place, IllegalArgumentException cause) {
    return new IllegalArgumentException(place + ": " + cause.getMessage(), cause);
  }

  /** Runs {@code work}, and puts the place, such as "example 7", before the cause of a refusal. */
  public static <T> T at(String kind, long index, Supplier<T> work) {
    try {
      return work.get();
    } catch (IllegalArgumentException e) {
      throw at(kind + " " + index, e);
    }
  }

  /** Returns the value if it is finite and above zero. */
  public static double positive(String name, double value) {
    require(
        value > 0 && Double.isFinite(value),
        "%s must be positive and finite, but is %s",
        name,
        value);
    return value;
  }

  /** Returns the value if it is finite and at least {@code least}. */
  public static double atLeast(String name, double value, double least) {
    require(
        value >= least && Double.isFinite(value),
        "%s must be finite and at least %s, but is %s",
        name,
        least,
        value);
    return value;
  }

  /** Returns the value if it is at least {@code least}. */
  public static int atLeast(String name, int value, int least) {
    require(value >= least, "%s must be at least %d, but is %d", name, least, value);
    return value;
  }

  /** Returns the value if it lies strictly between zero and one. */
  public static double fraction(String name, double value) {
    require(value > 0 && value < 1, "%s must lie between 0 and 1, but is %s", name, value);
    return value;
  }
}
