package dev.wasserstein.internal.lattice;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/**
 * Two measures in units of σ, in orthonormal coordinates of the subspace that their points span.
 * Their smoothed distance is the same there: outside it both are the same Gaussian, which stays
 * where it is.
 *
 * @param residual the largest distance of a point from the subspace
 */
public record SubspaceProjection(Measure mu, Measure nu, double residual) {
  /** A direction is left out if the points reach less than this share of their radius along it. */
  private static final double NEGLIGIBLE = 1e-8;

  /** Moves each measure's given origin to zero. The subspace has at least one dimension. */
  public static SubspaceProjection of(
      Measure mu, double[] muOrigin, Measure nu, double[] nuOrigin, double sigma) {
    DMatrixRMaj x = Measures.offsets(mu, muOrigin);
    DMatrixRMaj y = Measures.offsets(nu, nuOrigin);
    CommonOps_DDRM.divide(x, sigma);
    CommonOps_DDRM.divide(y, sigma);
    DMatrixRMaj rest = new DMatrixRMaj(0, 0);
    CommonOps_DDRM.concatRows(x, y, rest);

    // Gram–Schmidt, each time towards the point that is farthest from the subspace so far.
    List<double[]> basis = new ArrayList<>();
    DMatrixRMaj farthest = longestRow(rest);
    double negligible = NEGLIGIBLE * NormOps_DDRM.normF(farthest);
    while (NormOps_DDRM.normF(farthest) > negligible && basis.size() < mu.dimension()) {
      Parallel.checkInterrupted();
      NormOps_DDRM.normalizeF(farthest);
      basis.add(farthest.data);
      DMatrixRMaj along = CommonOps_DDRM.multTransB(rest, farthest, null);
      CommonOps_DDRM.multAdd(-1, along, farthest, rest);
      farthest = longestRow(rest);
    }
    if (basis.size() == mu.dimension()) {
      return new SubspaceProjection(Measures.moved(mu, x), Measures.moved(nu, y), 0);
    }
    if (basis.isEmpty()) {
      basis.add(new double[mu.dimension()]);
    }
    DMatrixRMaj axes = new DMatrixRMaj(basis.toArray(double[][]::new));
    return new SubspaceProjection(
        Measures.moved(mu, Gemm.NT.multiply(x, axes)),
        Measures.moved(nu, Gemm.NT.multiply(y, axes)),
        NormOps_DDRM.normF(farthest));
  }

  private static DMatrixRMaj longestRow(DMatrixRMaj matrix) {
    int longest = 0;
    double most = 0;
    for (int row = 0; row < matrix.numRows; row++) {
      double square = MatrixRows.dot(matrix, row, matrix, row);
      if (square > most) {
        most = square;
        longest = row;
      }
    }
    return CommonOps_DDRM.extractRow(matrix, longest, null);
  }

  public int rank() {
    return mu.dimension();
  }
}
