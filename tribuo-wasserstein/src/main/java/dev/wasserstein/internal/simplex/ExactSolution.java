package dev.wasserstein.internal.simplex;

/** An optimal plan with its cost and potentials. The arrays must not be modified. */
@SuppressWarnings("ArrayRecordComponent")
public record ExactSolution(
    double distance, double cost, Plan plan, double[] sourcePotential, double[] targetPotential) {}
