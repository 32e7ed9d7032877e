package dev.wasserstein.internal.entropic;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.util.Parallel;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/**
 * The matrix exp(−cost/ε) from the points of one grid axis, or of a whole cloud, to another's.
 * Immutable.
 *
 * <p>It acts on the last axis of a row-major array and puts its result on the first, so that one
 * factor for each axis, last to first, brings the axes back to their order.
 */
final class KernelFactor {
  /** A sum of terms of at most one that is above this has lost nothing of note to underflow. */
  static final double MIN_RELIABLE_SUM = 1e-280;

  /** The most stored entries, which take 256 MB. */
  static final long MAX_ENTRIES = 1 << 25;

  private static final int ROWS_PER_BLOCK = 64;

  /** A term this far below the largest, in logarithms, is under the precision of a double. */
  private static final double NEGLIGIBLE = -45;

  /** Has a row for each output and a column for each input. */
  private final Costs costs;

  private final double epsilon;

  /**
   * Has no entries if there would be over {@link #MAX_ENTRIES}; rows are then computed when needed.
   */
  private final DMatrixRMaj matrix;

  /** Whether this is the result of {@link #timesCost}. */
  private final boolean weighted;

  private KernelFactor(Costs costs, double epsilon, DMatrixRMaj matrix, boolean weighted) {
    this.costs = costs;
    this.epsilon = epsilon;
    this.matrix = matrix;
    this.weighted = weighted;
  }

  KernelFactor(Costs costs, double epsilon) {
    this(
        costs,
        epsilon,
        new DMatrixRMaj(
            (long) costs.sources() * costs.targets() > MAX_ENTRIES ? 0 : costs.sources(),
            costs.targets()),
        false);
    double[] row = new double[costs.targets()];
    for (int output = 0; output < matrix.numRows; output++) {
      Parallel.checkInterrupted();
      costs.row(output, row);
      for (int input = 0; input < row.length; input++) {
        matrix.data[output * row.length + input] = exp(-row[input] / epsilon);
      }
    }
  }

  /** Returns zero for results near the subnormal range, where arithmetic is slow. */
  static double exp(double exponent) {
    return exponent > -700 ? Math.exp(exponent) : 0;
  }

  /** Returns the factor with each entry multiplied by its cost over ε. */
  KernelFactor timesCost() {
    DMatrixRMaj products = matrix.copy();
    double[] row = new double[matrix.numCols];
    for (int output = 0; output < matrix.numRows; output++) {
      Parallel.checkInterrupted();
      costs.row(output, row);
      for (int input = 0; input < row.length; input++) {
        products.data[output * row.length + input] *= row[input] / epsilon;
      }
    }
    return new KernelFactor(costs, epsilon, products, true);
  }

  /** Writes the costs whose exponentials are a row of the matrix. */
  private void readRow(int output, double[] row) {
    Parallel.checkInterrupted();
    costs.row(output, row);
    if (weighted) {
      Arrays.setAll(row, input -> row[input] - epsilon * Math.log(row[input] / epsilon));
    }
  }

  double[] apply(double[] values) {
    if (values.length == matrix.numCols) {
      return applyToOneLine(values);
    }
    DMatrixRMaj lines = DMatrixRMaj.wrap(values.length / matrix.numCols, matrix.numCols, values);
    return Gemm.NT.multiply(matrix, lines).data;
  }

  /** A library product would first copy the matrix, which takes longer than this loop. */
  private double[] applyToOneLine(double[] line) {
    double[] entries = matrix.data;
    double[] sums = new double[matrix.numRows];
    int last = sums.length - 1;
    // Four rows at once keep the processor's adders busy; past the end they repeat the last row.
    for (int row = 0; row <= last; row += 4) {
      int first = row * line.length;
      int second = Math.min(row + 1, last) * line.length;
      int third = Math.min(row + 2, last) * line.length;
      int fourth = Math.min(row + 3, last) * line.length;
      double a = 0;
      double b = 0;
      double c = 0;
      double d = 0;
      for (int input = 0; input < line.length; input++) {
        a += entries[first + input] * line[input];
        b += entries[second + input] * line[input];
        c += entries[third + input] * line[input];
        d += entries[fourth + input] * line[input];
      }
      System.arraycopy(new double[] {a, b, c, d}, 0, sums, row, Math.min(4, sums.length - row));
    }
    return sums;
  }

  /**
   * Applies the factor to logarithms and returns logarithms, right over any range. Each line is
   * scaled to a largest value of one, and the sums that still underflow are done again one by one.
   */
  double[] applyToLogarithms(double[] logarithms) {
    int length = matrix.numCols;
    if (matrix.numRows == 0) {
      double[] sums = new double[costs.sources()];
      Parallel.forBlocks(
          sums.length,
          ROWS_PER_BLOCK,
          (from, to) -> {
            double[] row = new double[length];
            for (int output = from; output < to; output++) {
              readRow(output, row);
              sums[output] = logSumExp(logarithms, 0, row);
            }
          });
      return sums;
    }
    double[] largest = new double[logarithms.length / length];
    double[] values = new double[logarithms.length];
    for (int line = 0; line < largest.length; line++) {
      largest[line] = scale(logarithms, line * length, (line + 1) * length, values);
    }
    double[] result = apply(values);
    double[] row = new double[length];
    for (int output = 0; output < matrix.numRows; output++) {
      boolean rowIsRead = false;
      for (int line = 0; line < largest.length; line++) {
        int at = output * largest.length + line;
        if (result[at] > MIN_RELIABLE_SUM || largest[line] == Double.NEGATIVE_INFINITY) {
          result[at] = largest[line] + Math.log(result[at]);
        } else {
          if (!rowIsRead) {
            readRow(output, row);
            rowIsRead = true;
          }
          result[at] = logSumExp(logarithms, line * length, row);
        }
      }
    }
    return result;
  }

  /**
   * Writes a range's exponentials over their largest into {@code values}; returns its logarithm.
   */
  static double scale(double[] logarithms, int from, int to, double[] values) {
    double largest = Double.NEGATIVE_INFINITY;
    for (int i = from; i < to; i++) {
      largest = logarithms[i] > largest ? logarithms[i] : largest;
    }
    for (int i = from; i < to; i++) {
      values[i] = exp(logarithms[i] - largest);
    }
    return largest;
  }

  private double logSumExp(double[] logarithms, int start, double[] row) {
    double rate = 1 / epsilon;
    double largest = Double.NEGATIVE_INFINITY;
    for (int input = 0; input < row.length; input++) {
      double term = logarithms[start + input] - rate * row[input];
      largest = term > largest ? term : largest;
    }
    double sum = 0;
    for (int input = 0; input < row.length; input++) {
      double term = logarithms[start + input] - rate * row[input] - largest;
      if (term > NEGLIGIBLE) {
        sum += Math.exp(term);
      }
    }
    return largest + Math.log(sum);
  }
}
