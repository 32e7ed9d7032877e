package dev.wasserstein.internal.bounds;

import dev.wasserstein.internal.compute.MatrixRows;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Draws from a coupling: each row of {@code source} goes with that row of {@code target}. */
record Pairs(DMatrixRMaj source, DMatrixRMaj target) {
  static Pairs joined(List<Pairs> blocks) {
    return new Pairs(
        CommonOps_DDRM.concatRowsMulti(
            blocks.stream().map(Pairs::source).toArray(DMatrixRMaj[]::new)),
        CommonOps_DDRM.concatRowsMulti(
            blocks.stream().map(Pairs::target).toArray(DMatrixRMaj[]::new)));
  }

  int dimension() {
    return source.numCols;
  }

  DMatrixRMaj displacements() {
    return CommonOps_DDRM.subtract(source, target, null);
  }

  /** Returns a copy of the given rows. */
  Pairs select(int[] rows) {
    Pairs chosen =
        new Pairs(
            new DMatrixRMaj(rows.length, dimension()), new DMatrixRMaj(rows.length, dimension()));
    for (int i = 0; i < rows.length; i++) {
      MatrixRows.add(chosen.source, i, 1, source, rows[i]);
      MatrixRows.add(chosen.target, i, 1, target, rows[i]);
    }
    return chosen;
  }

  Pairs dividedBy(double length) {
    Pairs scaled = new Pairs(source.copy(), target.copy());
    CommonOps_DDRM.divide(scaled.source, length);
    CommonOps_DDRM.divide(scaled.target, length);
    return scaled;
  }
}
