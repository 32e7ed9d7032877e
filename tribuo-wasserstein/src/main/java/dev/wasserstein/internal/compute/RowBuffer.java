package dev.wasserstein.internal.compute;

import org.ejml.data.FMatrixRMaj;

/**
 * A reusable matrix with a separate array for each row, for {@link SparseMatrix}. Not thread-safe.
 */
public final class RowBuffer {
  private float[][] rows = {};

  /** Returns at least {@code rowCount} rows of at least {@code width} entries, with any content. */
  public float[][] reserve(int rowCount, int width) {
    if (rows.length < rowCount || (rowCount > 0 && rows[0].length < width)) {
      rows =
          new float[Math.max(rowCount + rowCount / 4, rows.length)]
              [Math.max(width, rows.length > 0 ? rows[0].length : 0)];
    }
    return rows;
  }

  /** Returns rows that start with those of {@code matrix}. */
  public float[][] load(FMatrixRMaj matrix) {
    reserve(matrix.numRows, matrix.numCols);
    for (int row = 0; row < matrix.numRows; row++) {
      System.arraycopy(matrix.data, row * matrix.numCols, rows[row], 0, matrix.numCols);
    }
    return rows;
  }

  /** Overwrites {@code matrix}, in its present shape, with the leading rows. */
  public void store(FMatrixRMaj matrix) {
    for (int row = 0; row < matrix.numRows; row++) {
      System.arraycopy(rows[row], 0, matrix.data, row * matrix.numCols, matrix.numCols);
    }
  }

  /** Returns the number of entries held. */
  public long countEntries() {
    return rows.length == 0 ? 0 : (long) rows.length * rows[0].length;
  }
}
