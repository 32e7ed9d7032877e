package dev.wasserstein.internal.cylinder;

import dev.wasserstein.measure.Support;
import java.util.Arrays;
import org.ejml.data.FMatrixRMaj;

/** Numbers the distinct rows of a growing matrix of points, by open addressing. Not thread-safe. */
public final class PointIndex {
  private final FMatrixRMaj points;
  private int[] slots = new int[64];

  /** Takes a buffer, and empties it. */
  public PointIndex(FMatrixRMaj points, int dimension) {
    this.points = points;
    points.reshape(0, dimension);
  }

  /** Returns the distinct points. */
  public FMatrixRMaj points() {
    return points;
  }

  /** Removes all points. */
  public void clear() {
    points.numRows = 0;
    Arrays.fill(slots, 0);
  }

  /** Appends a standardized point whether or not it is present, and returns its row. */
  public int append(Scaler scaler, Support support, int point) {
    int offset = reserveRow();
    scaler.standardizePoint(support, point, points.data, offset);
    return points.numRows++;
  }

  /** Appends a row of another matrix, and returns its row here. */
  public int append(FMatrixRMaj source, int row) {
    int offset = reserveRow();
    System.arraycopy(source.data, row * points.numCols, points.data, offset, points.numCols);
    return points.numRows++;
  }

  private int reserveRow() {
    int end = Math.multiplyExact(points.numRows + 1, points.numCols);
    if (end > points.data.length) {
      points.data = Arrays.copyOf(points.data, Math.max(end, end + end / 2));
    }
    return end - points.numCols;
  }

  /** Returns the row of a standardized point, which is appended unless it is present. */
  public int findOrAppend(Scaler scaler, Support support, int point) {
    if (2 * points.numRows >= slots.length) {
      slots = new int[4 * Integer.highestOneBit(2 * points.numRows)];
      for (int row = 0; row < points.numRows; row++) {
        slots[findSlot(row)] = row + 1;
      }
    }
    int row = append(scaler, support, point);
    int slot = findSlot(row);
    if (slots[slot] == 0) {
      slots[slot] = row + 1;
    } else {
      points.numRows--;
    }
    return slots[slot] - 1;
  }

  /** Returns the slot that holds a point equal to that in {@code row}, or else an empty one. */
  private int findSlot(int row) {
    int width = points.numCols;
    float[] data = points.data;
    int hash = 0;
    for (int i = row * width; i < (row + 1) * width; i++) {
      hash = 31 * hash + Float.floatToRawIntBits(data[i]);
    }
    int slot = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
    while (slots[slot] != 0
        && !Arrays.equals(
            data,
            row * width,
            (row + 1) * width,
            data,
            (slots[slot] - 1) * width,
            slots[slot] * width)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }
}
