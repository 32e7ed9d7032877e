package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.compute.SparseMatrix;
import dev.wasserstein.internal.compute.Workspace;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.NetworkWorkspace;
import dev.wasserstein.internal.nn.Parameter;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Test functions for clouds: the outputs of a network of the point. Atoms pass through in chunks,
 * so memory does not grow with a cloud's size. Small clouds share a chunk, in which a point that
 * several of them hold, such as an element of many compounds, is evaluated once.
 */
public record PointNetwork(Scaler scaler, Network network) implements LearnableFunctions {
  private static final int CHUNK_POINTS = 256;

  /** A cloud with more atoms is cut into segments of this many, which run on all cores. */
  private static final int SEGMENT_ATOMS = 1 << 13;

  /** Larger clouds are samples of a continuum, whose points seldom repeat. */
  private static final int MAX_SHARING_ATOMS = 32;

  /** Checks that the parts fit. */
  public PointNetwork {
    require(
        scaler.dimension() == network.inputs(),
        "a network for %d coordinates is given %d",
        network.inputs(),
        scaler.dimension());
  }

  @Override
  public List<Parameter> listParameters() {
    return network.listParameters();
  }

  @Override
  public DirectionalDerivatives createDerivatives() {
    return new NetworkDerivatives(this);
  }

  @Override
  public PointNetwork copy() {
    return new PointNetwork(scaler, network.copy());
  }

  @Override
  public int count() {
    return network.countOutputs();
  }

  @Override
  public FMatrixRMaj integrate(InputBlock block) {
    FMatrixRMaj integrals = new FMatrixRMaj(block.rowCount(), count());
    Accumulator small = new Accumulator(block.workspace(), integrals);
    for (Measure cloud : block.clouds()) {
      small.add(cloud, 0, cloud.size() > SEGMENT_ATOMS ? 0 : cloud.size());
    }
    small.flush();
    for (int row = 0; row < integrals.numRows; row++) {
      if (block.clouds().get(row).size() > SEGMENT_ATOMS) {
        Matrices.copyRows(integrateInSegments(block.clouds().get(row)), integrals, row);
      }
    }
    return integrals;
  }

  private FMatrixRMaj integrateInSegments(Measure cloud) {
    List<DMatrixRMaj> parts =
        Parallel.map(
            Math.ceilDiv(cloud.size(), SEGMENT_ATOMS),
            segment -> {
              FMatrixRMaj part = new FMatrixRMaj(1, count());
              try (Workspace workspace = Workspace.acquire()) {
                Accumulator accumulator = new Accumulator(workspace, part);
                accumulator.add(
                    cloud,
                    segment * SEGMENT_ATOMS,
                    Math.min(cloud.size(), (segment + 1) * SEGMENT_ATOMS));
                accumulator.flush();
              }
              return Matrices.widen(part);
            });
    return Matrices.narrow(
        parts.stream().reduce((sum, part) -> CommonOps_DDRM.add(sum, part, sum)).orElseThrow());
  }

  /** Adds each cloud's atoms to the next row of the integrals, by segment sums over chunks. */
  private final class Accumulator {
    private final Workspace workspace;
    private final SparseMatrix masses;
    private final PointIndex points;
    private final FMatrixRMaj integrals;

    /** The row of the integrals to which the first row of {@code masses} belongs. */
    private int firstRow;

    Accumulator(Workspace workspace, FMatrixRMaj integrals) {
      this.workspace = workspace;
      this.masses = workspace.sparse;
      this.points = new PointIndex(workspace.input, scaler.dimension());
      this.integrals = integrals;
      masses.clear();
    }

    void add(Measure cloud, int from, int to) {
      boolean shares = cloud.size() <= MAX_SHARING_ATOMS && integrals.numRows > 1;
      int entry = masses.startRow(to - from);
      for (int atom = from; atom < to; atom++) {
        if (points.points().numRows == CHUNK_POINTS) {
          masses.endRow(entry);
          flush();
          firstRow--;
          entry = masses.startRow(to - atom);
        }
        masses.values[entry] = (float) cloud.mass(atom);
        if (masses.values[entry] > 0) {
          masses.columns[entry++] =
              shares
                  ? points.findOrAppend(scaler, cloud.support(), atom)
                  : points.append(scaler, cloud.support(), atom);
        }
      }
      masses.endRow(entry);
    }

    void flush() {
      Parallel.checkInterrupted();
      FMatrixRMaj values = network.infer(points.points(), workspace);
      FMatrixRMaj sums =
          masses.multiply(
              workspace.rows.load(values), values.numCols, workspace.selectBuffer(values));
      // Only the first row can continue a cloud of the previous chunk.
      for (int k = 0; k < sums.numCols && sums.numRows > 0; k++) {
        sums.data[k] += integrals.unsafe_get(firstRow, k);
      }
      Matrices.copyRows(sums, integrals, firstRow);
      firstRow += sums.numRows;
      masses.clear();
      points.clear();
    }
  }

  @Override
  public double[] combine(Measure measure, float[] weights) {
    double[] combined = new double[measure.size()];
    forEachChunk(
        measure,
        (points, first) -> {
          FMatrixRMaj values =
              Gemm.NN.multiply(network.infer(points), FMatrixRMaj.wrap(weights.length, 1, weights));
          System.arraycopy(Matrices.widen(values).data, 0, combined, first, values.numRows);
        });
    return combined;
  }

  @Override
  public double[][] gradient(Measure measure, float[] weights) {
    double[][] gradient = new double[measure.size()][scaler.dimension()];
    forEachChunk(
        measure,
        (points, first) -> {
          NetworkWorkspace workspace = new NetworkWorkspace(network);
          workspace.forward(points);
          FMatrixRMaj slopes =
              workspace.computeVjp(
                  Matrices.gather(
                      FMatrixRMaj.wrap(1, weights.length, weights),
                      new int[points.numRows],
                      new FMatrixRMaj(0, 0)));
          for (int row = 0; row < slopes.numRows; row++) {
            for (int axis = 0; axis < slopes.numCols; axis++) {
              gradient[first + row][axis] =
                  slopes.get(row, axis)
                      * scaler.computeSlope(axis, measure.support().coordinate(first + row, axis));
            }
          }
        });
    return gradient;
  }

  private void forEachChunk(Measure measure, ObjIntConsumer<FMatrixRMaj> action) {
    Parallel.forBlocks(
        measure.size(),
        CHUNK_POINTS,
        (from, to) -> {
          FMatrixRMaj points = new FMatrixRMaj(to - from, scaler.dimension());
          for (int row = 0; row < points.numRows; row++) {
            scaler.standardizePoint(
                measure.support(), from + row, points.data, row * points.numCols);
          }
          action.accept(points, from);
        });
  }
}
