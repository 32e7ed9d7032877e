package dev.wasserstein.internal.sobolev;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * The limit of {@link QuadraticForms} for infinite σ: the squared distance between two means. The
 * kernel is linear there, so the work is linear in the number of atoms.
 */
public final class MeanGaps implements SquaredDistances {
  /** The mean of each group, from the atoms' mean and in units of their radius. */
  private final DMatrixRMaj means;

  private final boolean withSelfPairs;

  /** The atoms must not all lie at one point. */
  public MeanGaps(Measure atoms, AtomPartition groups, boolean withSelfPairs) {
    this.withSelfPairs = withSelfPairs;
    DMatrixRMaj points = Measures.offsets(atoms, atoms.mean());
    CommonOps_DDRM.divide(points, Measures.radius(atoms));
    means = new DMatrixRMaj(groups.size(), atoms.dimension());
    for (int atom = 0; atom < atoms.size(); atom++) {
      MatrixRows.add(means, groups.of(atom), groups.share(atom), points, atom);
    }
  }

  @Override
  public double[] of(DMatrixRMaj weights) {
    DMatrixRMaj gaps = Gemm.NN.multiply(weights, means);
    double[] lengths = MatrixRows.norms(means);
    double[] values = new double[weights.numRows];
    Arrays.setAll(values, row -> MatrixRows.dot(gaps, row, gaps, row));
    for (int row = 0; row < values.length && !withSelfPairs; row++) {
      for (int group = 0; group < lengths.length; group++) {
        double own = weights.unsafe_get(row, group) * lengths[group];
        values[row] -= own * own;
      }
    }
    return values;
  }

  @Override
  public double rounding() {
    return ROUNDING;
  }

  @Override
  public double sigma() {
    return Double.POSITIVE_INFINITY;
  }
}
