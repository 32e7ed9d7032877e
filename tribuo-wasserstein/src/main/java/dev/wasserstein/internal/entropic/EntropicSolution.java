package dev.wasserstein.internal.entropic;

/** The potentials and values of a converged entropic problem. The arrays must not be modified. */
@SuppressWarnings("ArrayRecordComponent")
public record EntropicSolution(
    double[] sourcePotential,
    double[] targetPotential,
    double transportCost,
    double objective,
    int iterations) {}
