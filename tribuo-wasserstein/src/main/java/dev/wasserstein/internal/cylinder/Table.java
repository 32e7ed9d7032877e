package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.compute.Workspace;
import dev.wasserstein.internal.nn.Parameter;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/** Test functions on a fixed support, listed by value. Integration is a matrix product. */
public final class Table implements LearnableFunctions {
  /** To skip zeros in a batch, the table must stay in the cache. */
  private static final int MAX_CACHED_FLOATS = 1 << 21;

  private static final int MAX_SMALL_BATCH = 8;

  private final Support support;
  private final FMatrixRMaj values;
  private final boolean doublePrecision;
  private final Lazy<float[][]> rows;
  private final Lazy<DMatrixRMaj> widened;
  private final Lazy<Differences> differences;

  /** Takes ownership of {@code values}, which has one row for each point of the support. */
  public Table(Support support, FMatrixRMaj values) {
    this(support, values, false);
  }

  /**
   * Creates a table.
   *
   * @param doublePrecision true if the integrals are small differences of large sums, as for
   *     spectra
   */
  public Table(Support support, FMatrixRMaj values, boolean doublePrecision) {
    require(
        values.numRows == support.size(),
        "a table of %d rows does not fit %d bins",
        values.numRows,
        support.size());
    this.support = support;
    this.values = values;
    this.doublePrecision = doublePrecision;
    this.rows = new Lazy<>(() -> Matrices.rows(values));
    this.widened = new Lazy<>(() -> Matrices.widen(values));
    this.differences = new Lazy<>(() -> Differences.on(support));
  }

  /** Returns the values, which only training may modify. */
  public FMatrixRMaj values() {
    return values;
  }

  public Support support() {
    return support;
  }

  public boolean isDoublePrecision() {
    return doublePrecision;
  }

  Differences differences() {
    return differences.get();
  }

  @Override
  public List<Parameter> listParameters() {
    return List.of(new Parameter(values, false));
  }

  @Override
  public DirectionalDerivatives createDerivatives() {
    return new TableDerivatives(this);
  }

  @Override
  public Table copy() {
    return new Table(support, values.copy(), doublePrecision);
  }

  @Override
  public int count() {
    return values.numCols;
  }

  @Override
  public int countBins() {
    return values.numRows;
  }

  @Override
  public FMatrixRMaj integrate(InputBlock block) {
    if (doublePrecision) {
      return Matrices.narrow(Gemm.NN.multiply(block.computeNormalizedMasses(), widened.get()));
    }
    Workspace workspace = block.workspace();
    FMatrixRMaj sums = workspace.selectBuffer(workspace.input);
    if (block.isSparse()
        && (block.rowCount() <= MAX_SMALL_BATCH || values.getNumElements() <= MAX_CACHED_FLOATS)) {
      workspace.sparse.multiply(rows.get(), count(), sums);
    } else {
      Gemm.NN.multiply(block.getDenseMasses(), values, sums);
    }
    return Matrices.scaleRows(sums, row -> 1 / block.getTotal(row));
  }

  @Override
  public double[] combine(Measure measure, float[] weights) {
    // Under a maximum only one weight of thousands is not zero.
    int[] used = IntStream.range(0, weights.length).filter(k -> weights[k] != 0).limit(2).toArray();
    return used.length == 1
        ? IntStream.range(0, countBins())
            .mapToDouble(bin -> (double) weights[used[0]] * values.get(bin, used[0]))
            .toArray()
        : Matrices.widen(Gemm.NN.multiply(values, FMatrixRMaj.wrap(weights.length, 1, weights)))
            .data;
  }

  @Override
  public double[][] gradient(Measure measure, float[] weights) {
    return differences().gradient(combine(measure, weights));
  }
}
