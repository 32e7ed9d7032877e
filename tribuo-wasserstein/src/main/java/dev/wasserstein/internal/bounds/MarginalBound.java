package dev.wasserstein.internal.bounds;

import dev.wasserstein.internal.compute.Eigensystem;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.lattice.LineMethod;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.hipparchus.util.MathArrays;

/**
 * A lower bound from marginals, with σ = 1. Along any orthonormal axes, the distances on the line
 * combine to at most the whole: in the ℓ² norm for p ≤ 2, and in ℓᵖ above. For products at p = 2
 * that is an equality.
 */
final class MarginalBound {
  private MarginalBound() {}

  /** Tries the given axes, and those along which the variances differ most. */
  static double of(Measure mu, Measure nu, double order) {
    double[] origin = new double[mu.dimension()];
    DMatrixRMaj x = Measures.offsets(mu, origin);
    DMatrixRMaj y = Measures.offsets(nu, origin);
    double bound = Math.max(MathArrays.distance(mu.mean(), nu.mean()), along(mu, x, nu, y, order));
    DMatrixRMaj axes =
        Eigensystem.of(CommonOps_DDRM.subtract(covariance(mu), covariance(nu), null))
            .vectors(mu.dimension(), 0);
    return Math.max(
        bound, along(mu, Gemm.NN.multiply(x, axes), nu, Gemm.NN.multiply(y, axes), order));
  }

  private static double along(Measure mu, DMatrixRMaj x, Measure nu, DMatrixRMaj y, double order) {
    List<Double> distances =
        Parallel.map(
            x.numCols,
            axis ->
                LineMethod.refine(marginal(mu, x, axis), marginal(nu, y, axis), order)
                    .map(refined -> refined.estimate().lower())
                    .orElse(0.0));
    return Bounds.norm(distances.stream().mapToDouble(d -> d).toArray(), Math.max(2, order));
  }

  private static Measure marginal(Measure mu, DMatrixRMaj points, int axis) {
    return Measures.moved(mu, CommonOps_DDRM.extractColumn(points, axis, null));
  }

  private static DMatrixRMaj covariance(Measure mu) {
    DMatrixRMaj offsets = Measures.offsets(mu, mu.mean());
    CommonOps_DDRM.multRows(Arrays.stream(mu.masses()).map(Math::sqrt).toArray(), offsets);
    return Gemm.TN.multiply(offsets, offsets);
  }
}
