package dev.wasserstein.internal.sobolev;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * The Sobolev kernel over σ², E(⟨x − origin, y − origin⟩/σ²), between the atoms of one measure. It
 * is computed block by block, so that the whole matrix is never in memory.
 */
public final class SobolevKernel {
  /** The side of a block that stays in the processor's cache. */
  public static final int BLOCK = 256;

  private final DMatrixRMaj points;
  private final double sigma;
  private final double typicalValue;

  /** Refuses atoms so far from the origin that the kernel would overflow. */
  public SobolevKernel(Measure atoms, double sigma, double[] origin) {
    require(
        origin.length == atoms.dimension(),
        "dimensions differ: the origin has %d, the measures %d",
        origin.length,
        atoms.dimension());
    double radius = Measures.largestRadius(atoms, origin);
    double leastSigma = radius / Math.sqrt(SobolevSeries.MAX_ARGUMENT);
    require(
        sigma >= leastSigma,
        "the Sobolev kernel overflows: a point lies %s from the origin, so sigma must be at least"
            + " %s, but is %s",
        radius,
        leastSigma,
        sigma);
    this.sigma = sigma;
    double typicalRadius =
        Math.hypot(Measures.radius(atoms), Measures.distance(atoms.mean(), origin));
    typicalValue = Math.pow(typicalRadius / sigma, 2);
    points = Measures.offsets(atoms, origin);
    CommonOps_DDRM.divide(points, sigma);
    for (int i = 0; i < atoms.size(); i++) {
      if (atoms.mass(i) == 0) {
        // An empty bin may lie at any distance; at the origin its kernel values are zero.
        Arrays.fill(points.data, i * points.numCols, (i + 1) * points.numCols, 0);
      }
    }
  }

  double sigma() {
    return sigma;
  }

  /** Returns the mean of the kernel's linear term on the diagonal. */
  double typicalValue() {
    return typicalValue;
  }

  /** Receives one block of kernel values, and the atoms of its first row and column. */
  @FunctionalInterface
  public interface BlockConsumer {
    void accept(int firstRow, int firstColumn, DMatrixRMaj values);
  }

  /** Visits, in order, the blocks that cover two half-open ranges of atoms. */
  public void forBlocks(
      int rowFrom, int rowTo, int columnFrom, int columnTo, BlockConsumer consumer) {
    DMatrixRMaj values = new DMatrixRMaj(0, 0);
    for (int row = rowFrom; row < rowTo; row += BLOCK) {
      DMatrixRMaj rows = slice(row, rowTo);
      for (int column = columnFrom; column < columnTo; column += BLOCK) {
        Parallel.checkInterrupted();
        double[] data = Gemm.NT.multiply(rows, slice(column, columnTo), values).data;
        for (int i = 0; i < values.getNumElements(); i++) {
          data[i] = SobolevSeries.at(data[i]);
        }
        consumer.accept(row, column, values);
      }
    }
  }

  private DMatrixRMaj slice(int from, int limit) {
    return CommonOps_DDRM.extract(points, from, Math.min(from + BLOCK, limit), 0, points.numCols);
  }
}
