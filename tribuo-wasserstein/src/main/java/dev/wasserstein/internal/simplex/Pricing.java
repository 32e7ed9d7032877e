package dev.wasserstein.internal.simplex;

/** A search of all arcs for those that a pair of potentials prices too high. */
@FunctionalInterface
interface Pricing {
  /**
   * Adds arcs whose cost is below the sum of their ends' potentials: at least one, if any exists.
   */
  void addViolated(double[] sourcePotential, double[] targetPotential, Arcs arcs);
}
