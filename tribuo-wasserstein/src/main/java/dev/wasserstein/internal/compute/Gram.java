package dev.wasserstein.internal.compute;

import dev.wasserstein.internal.util.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Accumulates Σ weight·rowᵀ·row in double precision over blocks of rows. It keeps the upper
 * triangle in tiles, which are updated in parallel, so its memory and result do not depend on the
 * threads.
 */
public final class Gram {
  private static final int TILE = 384;

  private final int size;
  private final List<Tile> tiles = new ArrayList<>();

  private record Tile(int row, int column, DMatrixRMaj sum) {}

  /** Starts at zero, for rows of {@code size} values. */
  public Gram(int size) {
    this.size = size;
    for (int row = 0; row * TILE < size; row++) {
      for (int column = row; column * TILE < size; column++) {
        tiles.add(new Tile(row, column, new DMatrixRMaj(width(row), width(column))));
      }
    }
  }

  private int width(int panel) {
    return Math.min(TILE, size - panel * TILE);
  }

  /** Adds rows with non-negative weights; each row is the rows of {@code parts} side by side. */
  public void add(double[] weights, DMatrixRMaj... parts) {
    List<DMatrixRMaj> panels =
        Parallel.map(Math.ceilDiv(size, TILE), panel -> panel(panel, weights, parts));
    Parallel.forEach(
        tiles.size(),
        index -> {
          Tile tile = tiles.get(index);
          Gemm.TN.accumulate(panels.get(tile.row), panels.get(tile.column), tile.sum);
        });
  }

  private DMatrixRMaj panel(int panel, double[] weights, DMatrixRMaj... parts) {
    DMatrixRMaj values = new DMatrixRMaj(weights.length, width(panel));
    int shift = -panel * TILE;
    for (DMatrixRMaj part : parts) {
      int end = Math.min(part.numCols, values.numCols - shift);
      for (int row = 0; row < weights.length; row++) {
        double factor = Math.sqrt(weights[row]);
        for (int column = Math.max(0, -shift); column < end; column++) {
          values.unsafe_set(row, column + shift, factor * part.unsafe_get(row, column));
        }
      }
      shift += part.numCols;
    }
    return values;
  }

  /** Returns the sum so far, as a new symmetric matrix. */
  public DMatrixRMaj matrix() {
    DMatrixRMaj matrix = new DMatrixRMaj(size, size);
    for (Tile tile : tiles) {
      CommonOps_DDRM.insert(tile.sum, matrix, tile.row * TILE, tile.column * TILE);
      CommonOps_DDRM.insert(
          CommonOps_DDRM.transpose(tile.sum, null), matrix, tile.column * TILE, tile.row * TILE);
    }
    return matrix;
  }

  /** Adds rows of floats. */
  public void add(double[] weights, FMatrixRMaj... parts) {
    add(weights, Stream.of(parts).map(Matrices::widen).toArray(DMatrixRMaj[]::new));
  }
}
