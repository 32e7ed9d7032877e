package dev.wasserstein.internal.lattice;

import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Sinkhorn;
import dev.wasserstein.transport.SinkhornDivergence;
import org.hipparchus.util.MathArrays;

/**
 * W₂ on a lattice, as the root of the debiased Sinkhorn divergence. An exact solve could only move
 * mass by whole steps, which biases small distances badly. A regularisation of about one step hides
 * the lattice, and between smooth densities its own bias is of fourth order in the spacing.
 */
final class EntropicFlow implements Solution {
  /** The regularisation, in squared spacings. */
  private static final double EPSILON = 1.2;

  private static final int MAX_ITERATIONS = 20_000;

  private final Lattice lattice;
  private final Measure mu;
  private final SinkhornDivergence divergence;

  /** Throws {@link ArithmeticException} if the iteration does not converge. */
  EntropicFlow(Box box, double spacing, Measure mu, Measure nu) {
    this.lattice = new Lattice(box, spacing, 0);
    this.mu = mu;
    double[] source = lattice.smooth(mu);
    double[] target = lattice.smooth(nu);
    // The marginals must be met far more closely than they resemble each other.
    double tolerance = Math.max(1e-10, 1e-4 * MathArrays.distance1(source, target));
    this.divergence =
        Sinkhorn.of(2, EPSILON * spacing * spacing)
            .withTolerance(tolerance)
            .withMaxIterations(MAX_ITERATIONS)
            .divergence(Measure.on(lattice.grid(), source), Measure.on(lattice.grid(), target));
  }

  @Override
  public double distance() {
    return Math.sqrt(Math.max(0, divergence.value()));
  }

  @Override
  public double[] firstVariation() {
    return lattice.convolve(divergence.sourcePotential(), mu);
  }
}
