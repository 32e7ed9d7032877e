package dev.wasserstein.internal.util;

import org.jspecify.annotations.Nullable;

/** Receives a measure's masses from its own arrays, which it must neither modify nor keep. */
@FunctionalInterface
public interface MassSink {
  /**
   * Receives the masses.
   *
   * @param indices those of the positive masses if they are a minority, and otherwise null
   * @param scale a power of two that brings the masses near one
   * @param scaledTotal the sum of the masses times {@code scale}
   */
  void accept(double[] masses, int @Nullable [] indices, double scale, double scaledTotal);
}
