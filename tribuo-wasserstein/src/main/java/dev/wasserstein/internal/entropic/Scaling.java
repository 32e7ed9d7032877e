package dev.wasserstein.internal.entropic;

import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One side's factor in an entropic plan exp(α(x))·K(x, y)·exp(β(y)), with the marginal that it is
 * to produce. It is held in logarithms, minus infinity at empty points.
 */
final class Scaling {
  /** The points of positive mass. */
  final int[] atoms;

  final double[] logarithms;

  /** One for each atom, like {@code logMasses}, but divided by their total. */
  private final double[] masses;

  private final double[] logMasses;
  private final double logTotal;

  /** ε/ρ for a marginal with the penalty ρ·KL, and zero for an exact one. */
  private double softness;

  /** Starts at the potential zero. */
  Scaling(double[] allMasses, double softness) {
    this.softness = softness;
    atoms = IntStream.range(0, allMasses.length).filter(i -> allMasses[i] > 0).toArray();
    logMasses = Arrays.stream(Vectors.select(allMasses, atoms)).map(Math::log).toArray();
    logTotal = softness > 0 ? Vectors.logSumExp(logMasses) : 0;
    masses =
        softness > 0
            ? Arrays.stream(logMasses).map(log -> Math.exp(log - logTotal)).toArray()
            : Vectors.select(allMasses, atoms);
    logarithms = new double[allMasses.length];
    Arrays.fill(logarithms, Double.NEGATIVE_INFINITY);
    Vectors.scatter(logMasses, atoms, logarithms);
  }

  private Scaling(Scaling original) {
    atoms = original.atoms;
    masses = original.masses;
    logMasses = original.logMasses;
    logTotal = original.logTotal;
    softness = original.softness;
    logarithms = original.logarithms.clone();
  }

  Scaling copy() {
    return new Scaling(this);
  }

  /**
   * Takes Sinkhorn's step, given the kernel applied to the other side, and overshoots it. Returns
   * the marginal's L1 error before the step.
   */
  double step(double[] fromOtherSide, double overshoot) {
    double error = 0;
    double damping = 1 / (1 + softness);
    for (int k = 0; k < atoms.length; k++) {
      double step = logMasses[k] - logarithms[atoms[k]] - damping * fromOtherSide[atoms[k]];
      error += error(masses[k], logMasses[k] - logTotal, step * (1 + softness));
      logarithms[atoms[k]] += Relaxation.extend(step, overshoot);
    }
    return error;
  }

  /** Returns a close upper bound on the error of a marginal that is exp(step) times too small. */
  static double error(double mass, double logMass, double step) {
    double size = Math.abs(step);
    return size < 0.25 ? mass * size * (1 + size) : Math.abs(Math.exp(logMass - step) - mass);
  }

  /** Moves half of the way to Sinkhorn's step, and returns the marginal's L1 error before it. */
  double halfStep(double[] fromItself) {
    double[] before = logarithms.clone();
    double error = step(fromItself, 0);
    for (int atom : atoms) {
      logarithms[atom] = (logarithms[atom] + before[atom]) / 2;
    }
    return error;
  }

  /** Returns the integral of the potential, in units of ε. */
  double mean() {
    double mean = 0;
    for (int k = 0; k < atoms.length; k++) {
      mean += masses[k] * (logarithms[atoms[k]] - logMasses[k]);
    }
    return mean;
  }

  /** Returns the logarithm of the total that a soft marginal asks for, ∫exp(−f/ρ) dμ. */
  private double computeLogDemand() {
    double[] terms = new double[atoms.length];
    Arrays.setAll(terms, k -> logMasses[k] - softness * (logarithms[atoms[k]] - logMasses[k]));
    return Vectors.logSumExp(terms);
  }

  /**
   * Moves the best constant from one soft side's potential to the other's (Séjourné, Vialard and
   * Peyré, arXiv:2201.00730). The plan stays the same; without this, that constant takes ρ/ε
   * iterations.
   */
  void balanceTotals(Scaling other) {
    if (softness > 0) {
      double constant = (computeLogDemand() - other.computeLogDemand()) / (2 * softness);
      rescale(constant, 1);
      other.rescale(-constant, 1);
    }
  }

  /** Adds a constant to the potential, then keeps it as it is while ε shrinks by a factor. */
  void rescale(double constant, double factor) {
    softness /= factor;
    for (int k = 0; k < atoms.length; k++) {
      double potential = logarithms[atoms[k]] - logMasses[k] + constant;
      logarithms[atoms[k]] = logMasses[k] + factor * potential;
    }
  }
}
