package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import java.util.stream.IntStream;

/** Decides whether a floating-point solution is within {@link #ACCURACY} of the optimum. */
final class Certificate {
  /** The relative error that a returned cost may have, about 2e-10. */
  static final double ACCURACY = 0x1p-32;

  /** Bounds, for each atom, the error of a flow that is due to the resolution of {@link Masses}. */
  private static final double QUANTIZATION_ERROR = 0x1p-101;

  private Certificate() {}

  /**
   * Returns true if {@code cost} is proven.
   *
   * @param dualityGap the bound of {@link NetworkSimplex#boundDualityGap}
   * @param maxCost an upper bound on the magnitude of every arc's cost
   */
  static boolean proves(double cost, double dualityGap, double maxCost, Costs costs) {
    double quantization = QUANTIZATION_ERROR * (costs.sources() + costs.targets()) * maxCost;
    return dualityGap + quantization + costs.boundUnderflowError() <= ACCURACY * Math.abs(cost);
  }

  /** Returns true if quantization changed no positive mass by more than its own rounding. */
  static boolean isResolved(Masses masses) {
    return IntStream.of(masses.positive())
        .allMatch(atom -> masses.value(atom) >= QUANTIZATION_ERROR / Plan.MASS_ROUNDING);
  }
}
