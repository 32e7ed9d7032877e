package dev.wasserstein.internal.lattice;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.Estimate;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.SpecializedOps_DDRM;

/**
 * The distance in two or three dimensions for p = 1 or 2, with σ = 1. Lattices get finer until two
 * agree. The error falls at least like the square of the spacing, which makes it at most 1.3 times
 * the last change; twice that change is reported.
 */
public final class GridMethod {
  private static final double TOLERANCE = 0.01;

  /** Two lattices can agree by chance, so no smaller relative error than this is claimed. */
  private static final double MIN_ERROR = 0.009;

  private static final double COARSEST = 0.8;
  private static final double REFINEMENT = 0.75;
  private static final double FINEST = 0.15;
  private static final double MAX_NODES = 1 << 18;

  /** Sinkhorn's work grows with the longest axis, so three short ones can have more nodes. */
  private static final double MAX_NODES_IN_SPACE = 1 << 21;

  /** Sinkhorn holds a square kernel for each axis, and needs more steps the longer that is. */
  private static final double MAX_SIDE = 1024;

  /** Where lattices have fewer nodes than this, W₁ starts from a finer one. */
  private static final double CHEAP_NODES = 6000;

  /** What cutting off the Gaussian's tails can change, however close the measures are. */
  private static final double TRUNCATION = 1e-6;

  private final Measure mu;
  private final Measure nu;
  private final double order;
  private final Box box;

  private GridMethod(Measure mu, Measure nu, double order) {
    this.mu = order == 1 ? oblique(mu) : mu;
    this.nu = order == 1 ? oblique(nu) : nu;
    this.order = order;
    this.box = Box.around(this.mu, this.nu);
  }

  /**
   * Returns nothing if the method does not apply, the lattice would be too large, or Sinkhorn's
   * iteration does not converge on it.
   */
  public static Optional<Solution.Refined> refine(Measure mu, Measure nu, double order) {
    return attempt(mu, nu, order, GridMethod::refine);
  }

  /** Returns the solution on the coarsest lattice, under the same conditions. */
  public static Optional<Solution> rough(Measure mu, Measure nu, double order) {
    return attempt(mu, nu, order, method -> method.solve(COARSEST));
  }

  private static <T> Optional<T> attempt(
      Measure mu, Measure nu, double order, Function<GridMethod, T> task) {
    if (mu.dimension() > 3 || (order != 1 && order != 2)) {
      return Optional.empty();
    }
    GridMethod method = new GridMethod(mu, nu, order);
    try {
      return method.fits(COARSEST * REFINEMENT)
          ? Optional.of(task.apply(method))
          : Optional.empty();
    } catch (ArithmeticException unconverged) {
      return Optional.empty();
    }
  }

  /**
   * The potential of W₁ has creases. Where one runs along a row of nodes, their errors add up
   * instead of cancelling. Real data often follows its axes, so they are set at an odd angle.
   */
  private static Measure oblique(Measure mu) {
    double[] normal = Arrays.copyOf(new double[] {1, 0.284, 0.45}, mu.dimension());
    DMatrixRMaj mirror = SpecializedOps_DDRM.createReflector(new DMatrixRMaj(normal));
    DMatrixRMaj points = Measures.offsets(mu, new double[mu.dimension()]);
    return Measures.moved(mu, CommonOps_DDRM.mult(points, mirror, null));
  }

  private Solution.Refined refine() {
    // For W₁ the two coarsest lattices can share an error of more than the tolerance.
    boolean skips = order == 1 && fits(COARSEST * REFINEMENT * REFINEMENT);
    double spacing = skips ? COARSEST * REFINEMENT : COARSEST;
    while (order == 1
        && spacing > 0.4
        && Lattice.size(box, spacing * REFINEMENT * REFINEMENT) < CHEAP_NODES) {
      spacing *= REFINEMENT;
    }
    double least = order == 1 && !skips ? 2 * MIN_ERROR : MIN_ERROR;
    Solution fine = solve(spacing);
    double error;
    do {
      double coarse = fine.distance();
      spacing *= REFINEMENT;
      fine = solve(spacing);
      error = Math.max(2 * Math.abs(fine.distance() - coarse), least * fine.distance());
    } while (error > TOLERANCE * fine.distance() + TRUNCATION && fits(spacing * REFINEMENT));
    return new Solution.Refined(
        fine, Estimates.around(fine.distance(), error + TRUNCATION, Estimate.Method.GRID));
  }

  private boolean fits(double spacing) {
    double limit = order == 2 && box.dimension() == 3 ? MAX_NODES_IN_SPACE : MAX_NODES;
    return spacing >= FINEST
        && Lattice.size(box, spacing) <= limit
        && (order == 1 || Lattice.sides(box, spacing).allMatch(side -> side <= MAX_SIDE));
  }

  private Solution solve(double spacing) {
    return order == 1 ? new NetFlow(box, spacing, mu, nu) : new EntropicFlow(box, spacing, mu, nu);
  }
}
