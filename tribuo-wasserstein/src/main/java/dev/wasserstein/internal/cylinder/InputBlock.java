package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.compute.SparseMatrix;
import dev.wasserstein.internal.compute.Workspace;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * Some inputs in the form that test functions integrate: histograms as rows of single-precision
 * masses, clouds as measures. Rows are added in order. Closing it frees its workspace.
 */
public final class InputBlock implements AutoCloseable {
  /** Below this share of occupied bins, skipping the zeros is faster than a dense product. */
  private static final double MAX_SPARSE_DENSITY = 0.33;

  private final Workspace workspace = Workspace.acquire();
  private final int binCount;
  private final boolean sparse;
  private final double[] totals;
  private final double[][] covariates;
  private final List<Measure> clouds = new ArrayList<>();
  private int rowCount;
  private boolean hasDenseForm;

  /**
   * Starts an empty block.
   *
   * @param binCount zero for clouds
   * @param occupiedCount about how many bins have mass, over all rows
   */
  public InputBlock(int capacity, int binCount, long occupiedCount) {
    this.binCount = binCount;
    this.sparse = occupiedCount < MAX_SPARSE_DENSITY * capacity * binCount;
    this.totals = new double[capacity];
    this.covariates = new double[capacity][];
    workspace.sparse.clear();
    workspace.input.reshape(sparse ? 0 : capacity, binCount);
  }

  /** Returns a block of measures on {@code binCount} bins, or of clouds, without covariates. */
  public static InputBlock of(List<Measure> measures, int binCount) {
    InputBlock block =
        new InputBlock(
            measures.size(),
            binCount,
            measures.stream().mapToLong(InputBlock::countOccupied).sum());
    measures.forEach(block::add);
    return block;
  }

  /** Returns an upper bound on a measure's number of positive masses. */
  public static int countOccupied(Measure measure) {
    int[] count = new int[1];
    measure.writeMasses(
        (masses, indices, _, _) -> count[0] = indices == null ? masses.length : indices.length);
    return count[0];
  }

  /** Adds a row. */
  public void add(Measure measure) {
    if (binCount == 0) {
      clouds.add(measure);
      rowCount++;
    } else {
      measure.writeMasses(this::addMasses);
    }
  }

  private void addMasses(double[] masses, int @Nullable [] indices, double scale, double total) {
    int start = startRow(indices == null ? binCount : indices.length);
    float[] values = getValues();
    if (indices == null && !sparse) {
      Matrices.narrow(masses, masses.length, scale, values, start);
      endRow(start, total);
      return;
    }
    int[] bins = indices == null ? Vectors.range(binCount) : indices;
    for (int k = 0; k < bins.length; k++) {
      values[start + (sparse ? k : bins[k])] = (float) (masses[bins[k]] * scale);
    }
    if (sparse) {
      System.arraycopy(bins, 0, workspace.sparse.columns, start, bins.length);
    }
    endRow(start + bins.length, total);
  }

  /**
   * Starts a row of up to {@code entryCount} masses, or starts it again, and returns its offset in
   * {@link #getValues}. A dense row is zeroed, and has an entry for each bin.
   */
  public int startRow(int entryCount) {
    if (sparse) {
      return workspace.sparse.startRow(entryCount);
    }
    Arrays.fill(workspace.input.data, rowCount * binCount, (rowCount + 1) * binCount, 0);
    return rowCount * binCount;
  }

  /** Completes a row. {@code end} follows a sparse row's last entry. */
  public void endRow(int end, double total) {
    if (sparse) {
      workspace.sparse.endRow(end);
    }
    totals[rowCount++] = total;
  }

  /** Returns the array that holds the masses. */
  public float[] getValues() {
    return sparse ? workspace.sparse.values : workspace.input.data;
  }

  public boolean isSparse() {
    return sparse;
  }

  public Workspace workspace() {
    return workspace;
  }

  public int rowCount() {
    return rowCount;
  }

  public List<Measure> clouds() {
    return clouds;
  }

  /** Sets one row's covariates, in their own units. */
  public void setCovariates(int row, double[] values) {
    covariates[row] = values;
  }

  public double[] getCovariates(int row) {
    return covariates[row];
  }

  double getTotal(int row) {
    return totals[row];
  }

  /** Returns the histograms' masses, each row up to a factor. They must not be modified. */
  public FMatrixRMaj getDenseMasses() {
    if (sparse && !hasDenseForm) {
      SparseMatrix rows = workspace.sparse;
      workspace.input.reshape(rowCount, binCount);
      workspace.input.zero();
      for (int row = 0; row < rowCount; row++) {
        for (int entry = rows.getRowStart(row); entry < rows.getRowStart(row + 1); entry++) {
          workspace.input.data[row * binCount + rows.columns[entry]] += rows.values[entry];
        }
      }
      hasDenseForm = true;
    }
    return workspace.input;
  }

  /**
   * Returns the histograms' masses, normalized in double precision. They are rounded to floats
   * first, as an exported graph receives them, so both compute the same function of the same input.
   */
  public DMatrixRMaj computeNormalizedMasses() {
    FMatrixRMaj given = getDenseMasses();
    DMatrixRMaj masses = new DMatrixRMaj(rowCount, binCount);
    for (int start = 0; start < masses.data.length; start += binCount) {
      double total = 0;
      for (int i = start; i < start + binCount; i++) {
        total += given.data[i];
      }
      for (int i = start; i < start + binCount; i++) {
        masses.data[i] = given.data[i] / total;
      }
    }
    return masses;
  }

  @Override
  public void close() {
    workspace.close();
  }
}
