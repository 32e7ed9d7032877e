package dev.wasserstein.internal.compute;

import java.util.Arrays;
import org.ejml.data.FMatrixRMaj;

/**
 * A reusable matrix in compressed sparse row form. Its products take the dense operand as separate
 * row arrays, the only layout whose loops the JIT vectorizes. Not thread-safe.
 */
public final class SparseMatrix {
  /** The column of each entry, row after row. A column may repeat within a row. */
  public int[] columns = {};

  /** The value of each entry. */
  public float[] values = {};

  private int[] rowStarts = {0};
  private int rowCount;

  /** Removes all rows. */
  public void clear() {
    rowCount = 0;
  }

  public int rowCount() {
    return rowCount;
  }

  /** Returns the index of a row's first entry; for {@link #rowCount}, the number of entries. */
  public int getRowStart(int row) {
    return rowStarts[row];
  }

  /**
   * Makes room for a row of up to {@code entryCount} entries, and returns the index of its first.
   */
  public int startRow(int entryCount) {
    int start = rowStarts[rowCount];
    if (start + entryCount > values.length) {
      values = Arrays.copyOf(values, Math.max(start + entryCount, 2 * values.length));
      columns = Arrays.copyOf(columns, values.length);
    }
    return start;
  }

  /** Appends the row whose entries were written up to but not including {@code end}. */
  public void endRow(int end) {
    if (++rowCount == rowStarts.length) {
      rowStarts = Arrays.copyOf(rowStarts, 2 * rowCount);
    }
    rowStarts[rowCount] = end;
  }

  /** Reshapes {@code product}, overwrites it with this matrix times {@code rows} and returns it. */
  public FMatrixRMaj multiply(float[][] rows, int width, FMatrixRMaj product) {
    product.reshape(rowCount, width);
    float[] sum = new float[width];
    for (int row = 0; row < rowCount; row++) {
      Arrays.fill(sum, 0);
      int entry = rowStarts[row];
      for (; entry + 4 <= rowStarts[row + 1]; entry += 4) {
        addFourRows(rows, entry, sum);
      }
      for (; entry < rowStarts[row + 1]; entry++) {
        Matrices.addScaled(sum, values[entry], rows[columns[entry]], width);
      }
      System.arraycopy(sum, 0, product.data, row * width, width);
    }
    return product;
  }

  private void addFourRows(float[][] rows, int entry, float[] sum) {
    float[] first = rows[columns[entry]];
    float[] second = rows[columns[entry + 1]];
    float[] third = rows[columns[entry + 2]];
    float[] fourth = rows[columns[entry + 3]];
    float a = values[entry];
    float b = values[entry + 1];
    float c = values[entry + 2];
    float d = values[entry + 3];
    for (int k = 0; k < sum.length; k++) {
      sum[k] += (a * first[k] + b * second[k]) + (c * third[k] + d * fourth[k]);
    }
  }

  /** Adds the transpose of this matrix, with {@code entries} as its values, times {@code dense}. */
  public void accumulateTransposed(float[] entries, FMatrixRMaj dense, float[][] sums) {
    float[] buffer = new float[dense.numCols];
    for (int row = 0; row < rowCount; row++) {
      System.arraycopy(dense.data, row * buffer.length, buffer, 0, buffer.length);
      for (int entry = rowStarts[row]; entry < rowStarts[row + 1]; entry++) {
        Matrices.addScaled(sums[columns[entry]], entries[entry], buffer, buffer.length);
      }
    }
  }

  /** Returns a matrix that shares this one's structure and has other values. */
  public SparseMatrix withValues(float[] entries) {
    SparseMatrix view = new SparseMatrix();
    view.columns = columns;
    view.values = entries;
    view.rowStarts = rowStarts;
    view.rowCount = rowCount;
    return view;
  }
}
