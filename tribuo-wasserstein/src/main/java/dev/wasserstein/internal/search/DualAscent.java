package dev.wasserstein.internal.search;

import dev.wasserstein.internal.util.Vectors;

/**
 * Raises the dual objective of one transport problem until it passes a threshold, at a fraction of
 * the cost of a solve. Sinkhorn iterations propose potentials, and c-transforms make them feasible,
 * so the bound holds whether or not the iterations converge. Reuses its buffers; not thread-safe.
 */
final class DualAscent {
  /** Beyond this many pairs of atoms, dense iterations cost as much as the sparse exact solver. */
  static final int MAX_PAIRS = 1 << 18;

  /** Relative to the potentials' magnitude, far above the rounding of a dual objective. */
  private static final double ROUNDING = 1e-9;

  /** The regularization of each stage, relative to the threshold. */
  private static final double[] EPSILONS = {0.5, 0.25, 0.12, 0.06};

  private static final int ITERATIONS_PER_STAGE = 6;

  private final double[] targetMasses;

  /** By target and source; the rows may be longer than the source. */
  private double[][] costsByTarget = {};

  private double[][] kernelByTarget = {};
  private double[][] kernelBySource = {};

  private double[][] costsBySource = {};
  private double[] sourceMasses = {};
  private double[] sourcePotential = {};
  private double[] targetPotential = {};

  DualAscent(double[] targetMasses) {
    this.targetMasses = targetMasses;
  }

  /** Returns an upper bound on the rounding error of an integral of a potential. */
  static double boundRoundingError(double[] potential) {
    double magnitude = 0;
    for (double value : potential) {
      magnitude += Math.abs(value);
    }
    return ROUNDING * (magnitude / potential.length) + 0x1p-50 * magnitude;
  }

  /** Returns the potential on the targets at the end of the last call. */
  double[] getTargetPotential() {
    return targetPotential;
  }

  /**
   * Returns true if the optimal cost is proven to exceed {@code threshold}.
   *
   * @param costs one row for each source; not modified
   * @param initial a potential on the targets; not modified
   */
  boolean provesAbove(double[][] costs, double[] masses, double[] initial, double threshold) {
    if (costsByTarget.length == 0 || kernelBySource.length < masses.length) {
      costsByTarget = new double[targetMasses.length][masses.length];
      kernelByTarget = new double[targetMasses.length][masses.length];
      kernelBySource = new double[masses.length][targetMasses.length];
    }
    costsBySource = costs;
    sourceMasses = masses;
    transposeCosts();
    targetPotential = initial;
    for (int stage = 0; ; stage++) {

      sourcePotential = computeCTransform(costsByTarget, targetPotential, masses.length);
      if (stage > 0 && computeBound() > threshold) {
        return true;
      }

      targetPotential = computeCTransform(costsBySource, sourcePotential, targetMasses.length);
      if (computeBound() > threshold) {
        return true;
      }
      if (stage == EPSILONS.length || !iterate(EPSILONS[stage] * threshold)) {
        return false;
      }
    }
  }

  private void transposeCosts() {
    for (int target = 0; target < targetMasses.length; target++) {
      double[] row = costsByTarget[target];
      for (int source = 0; source < sourceMasses.length; source++) {
        row[source] = costsBySource[source][target];
      }
    }
  }

  private double computeBound() {
    double sum = -boundRoundingError(sourcePotential) - boundRoundingError(targetPotential);
    for (int i = 0; i < sourceMasses.length; i++) {
      sum += sourceMasses[i] * sourcePotential[i];
    }
    for (int i = 0; i < targetMasses.length; i++) {
      sum += targetMasses[i] * targetPotential[i];
    }
    return sum;
  }

  /**
   * Two rows in each pass amortize the loop's overhead. The last row is repeated to fill a pass.
   */
  private static double[] computeCTransform(double[][] costs, double[] potential, int length) {
    double[] minima = Vectors.fill(length, Double.POSITIVE_INFINITY);
    int last = potential.length - 1;
    for (int row = 0; row <= last; row += 2) {
      int next = Math.min(row + 1, last);
      lowerMinima(minima, costs[row], potential[row], costs[next], potential[next]);
    }
    return minima;
  }

  private static void lowerMinima(
      double[] minima, double[] first, double a, double[] second, double b) {
    for (int i = 0; i < minima.length; i++) {
      minima[i] = Math.min(minima[i], Math.min(first[i] - a, second[i] - b));
    }
  }

  /**
   * Updates the target potential by Sinkhorn iterations; returns false if the scalings leave the
   * finite range.
   */
  private boolean iterate(double epsilon) {
    for (int source = 0; source < sourceMasses.length; source++) {
      fillKernelRow(
          kernelBySource[source],
          costsBySource[source],
          sourcePotential[source],
          targetPotential,
          epsilon);
    }
    for (int target = 0; target < targetMasses.length; target++) {
      fillKernelRow(
          kernelByTarget[target],
          costsByTarget[target],
          targetPotential[target],
          sourcePotential,
          epsilon);
    }
    double[] targetScaling = targetMasses;
    for (int iteration = 0; iteration < ITERATIONS_PER_STAGE; iteration++) {
      targetScaling =
          computeScaling(
              kernelBySource,
              computeScaling(kernelByTarget, targetScaling, sourceMasses),
              targetMasses);
    }
    double[] updated = new double[targetMasses.length];
    for (int target = 0; target < updated.length; target++) {
      updated[target] =
          targetPotential[target]
              + epsilon * Math.log(targetScaling[target] / targetMasses[target]);
      if (!Double.isFinite(updated[target])) {
        return false;
      }
    }
    targetPotential = updated;
    return true;
  }

  /** Approximates exp(−reduced cost/ε) by (1 − reduced cost/16ε)₊¹⁶, which vectorizes. */
  private static void fillKernelRow(
      double[] kernel, double[] costs, double own, double[] others, double epsilon) {
    double factor = 1 / (16 * epsilon);
    double offset = 1 + own * factor;
    for (int i = 0; i < others.length; i++) {
      double base = offset + (others[i] - costs[i]) * factor;
      double half = 0.5 * (base + Math.abs(base));
      double square = half * half;
      double fourth = square * square;
      double eighth = fourth * fourth;
      kernel[i] = eighth * eighth;
    }
  }

  /** Returns masses / (kernelᵀ·scaling). */
  private static double[] computeScaling(double[][] kernel, double[] scaling, double[] masses) {
    double[] sums = new double[masses.length];
    int row = 0;
    for (; row + 4 <= scaling.length; row += 4) {
      addFourRows(sums, kernel, scaling, row);
    }
    for (; row < scaling.length; row++) {
      Vectors.addScaled(sums, scaling[row], kernel[row]);
    }
    for (int i = 0; i < sums.length; i++) {
      sums[i] = masses[i] / sums[i];
    }
    return sums;
  }

  private static void addFourRows(double[] sums, double[][] rows, double[] weights, int row) {
    double[] first = rows[row];
    double[] second = rows[row + 1];
    double[] third = rows[row + 2];
    double[] fourth = rows[row + 3];
    double a = weights[row];
    double b = weights[row + 1];
    double c = weights[row + 2];
    double d = weights[row + 3];
    for (int i = 0; i < sums.length; i++) {
      sums[i] += (a * first[i] + b * second[i]) + (c * third[i] + d * fourth[i]);
    }
  }
}
