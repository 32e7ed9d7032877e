package dev.wasserstein.internal.compute;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_FDRM;
import org.ejml.ops.ConvertMatrixData;

/** The few operations on EJML's matrices that EJML lacks, or does element by element. */
public final class Matrices {
  private Matrices() {}

  /** Returns a copy of each row. */
  public static float[][] rows(FMatrixRMaj matrix) {
    float[][] rows = new float[matrix.numRows][];
    Arrays.setAll(
        rows,
        row -> Arrays.copyOfRange(matrix.data, row * matrix.numCols, (row + 1) * matrix.numCols));
    return rows;
  }

  /** Reshapes {@code target}, fills it with the given rows of {@code source} and returns it. */
  public static FMatrixRMaj gather(FMatrixRMaj source, int[] rows, FMatrixRMaj target) {
    int width = source.numCols;
    target.reshape(rows.length, width);
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(source.data, rows[i] * width, target.data, i * width, width);
    }
    return target;
  }

  /** Fills {@code target} with each row, times a factor, several times over, and returns it. */
  public static FMatrixRMaj repeatRows(
      FMatrixRMaj source, int copies, float factor, FMatrixRMaj target) {
    gather(
        source,
        IntStream.range(0, source.numRows * copies).map(row -> row / copies).toArray(),
        target);
    return scaleRows(target, row -> factor);
  }

  /** Fills {@code target} with the sum of each run of rows, times a factor. */
  public static void sumRuns(FMatrixRMaj source, int run, float factor, FMatrixRMaj target) {
    int width = source.numCols;
    target.reshape(source.numRows / run, width);
    target.zero();
    for (int row = 0; row < source.numRows; row++) {
      int offset = row / run * width;
      for (int column = 0; column < width; column++) {
        target.data[offset + column] += factor * source.data[row * width + column];
      }
    }
  }

  /** Returns the matrix cut or padded with zeros on the right, or itself if it has the width. */
  public static FMatrixRMaj withColumns(FMatrixRMaj matrix, int columns) {
    if (columns == matrix.numCols) {
      return matrix;
    }
    FMatrixRMaj result = new FMatrixRMaj(matrix.numRows, columns);
    CommonOps_FDRM.extract(
        matrix, 0, matrix.numRows, 0, Math.min(columns, matrix.numCols), result, 0, 0);
    return result;
  }

  /** Copies all rows of {@code source} into {@code target}, starting at row {@code first}. */
  public static void copyRows(FMatrixRMaj source, FMatrixRMaj target, int first) {
    System.arraycopy(source.data, 0, target.data, first * target.numCols, source.getNumElements());
  }

  /** Returns the matrix whose rows a function gives, which is called in parallel. */
  public static DMatrixRMaj ofRows(int rows, int columns, IntFunction<double[]> row) {
    DMatrixRMaj matrix = new DMatrixRMaj(rows, columns);
    Parallel.forEach(
        rows, i -> System.arraycopy(row.apply(i), 0, matrix.data, i * columns, columns));
    return matrix;
  }

  /** Returns a matrix of independent normal entries with mean zero. */
  public static FMatrixRMaj normal(
      int rows, int columns, double deviation, SplittableRandom random) {
    FMatrixRMaj matrix = new FMatrixRMaj(rows, columns);
    for (int i = 0; i < matrix.data.length; i++) {
      matrix.data[i] = (float) random.nextGaussian(0, deviation);
    }
    return matrix;
  }

  /** Adds {@code factor} times the first {@code length} of {@code values} to {@code sum}. */
  public static void addScaled(float[] sum, float factor, float[] values, int length) {
    for (int i = 0; i < length; i++) {
      sum[i] += factor * values[i];
    }
  }

  /** Sets {@code target} to {@code keep} times itself plus {@code factor} times {@code other}. */
  public static void blend(FMatrixRMaj target, float keep, float factor, FMatrixRMaj other) {
    float[] sum = target.data;
    float[] values = other.data;
    int size = target.getNumElements();
    for (int i = 0; i < size; i++) {
      sum[i] = keep * sum[i] + factor * values[i];
    }
  }

  /** Overwrites {@code sum} with the sum of the rows, as a product: EJML's own walks by columns. */
  public static void sumRows(FMatrixRMaj matrix, FMatrixRMaj sum) {
    FMatrixRMaj ones = new FMatrixRMaj(1, matrix.numRows);
    Arrays.fill(ones.data, 1);
    Gemm.NN.multiply(ones, matrix, sum);
  }

  /** Returns a copy of one row. */
  public static double[] getRow(DMatrixRMaj matrix, int row) {
    return Arrays.copyOfRange(matrix.data, row * matrix.numCols, (row + 1) * matrix.numCols);
  }

  /** Returns a copy of the given rows. */
  public static DMatrixRMaj selectRows(DMatrixRMaj matrix, int[] rows) {
    return CommonOps_DDRM.extract(
        matrix, rows, rows.length, Vectors.range(matrix.numCols), matrix.numCols, null);
  }

  /** Multiplies each row of {@code matrix}, which is modified, by its factor, and returns it. */
  public static FMatrixRMaj scaleRows(FMatrixRMaj matrix, IntToDoubleFunction factors) {
    float[] data = matrix.data;
    for (int row = 0; row < matrix.numRows; row++) {
      float factor = (float) factors.applyAsDouble(row);
      int end = (row + 1) * matrix.numCols;
      for (int i = row * matrix.numCols; i < end; i++) {
        data[i] *= factor;
      }
    }
    return matrix;
  }

  /** Returns the inner product of each row of one matrix with the same row of another. */
  public static double[] rowProducts(FMatrixRMaj first, FMatrixRMaj second) {
    double[] products = new double[first.numRows];
    for (int row = 0; row < first.numRows; row++) {
      for (int i = row * first.numCols; i < (row + 1) * first.numCols; i++) {
        products[row] += (double) first.data[i] * second.data[i];
      }
    }
    return products;
  }

  /** Returns the matrix in double precision. */
  public static DMatrixRMaj widen(FMatrixRMaj matrix) {
    DMatrixRMaj wide = new DMatrixRMaj(matrix.numRows, matrix.numCols);
    ConvertMatrixData.convert(matrix, wide);
    return wide;
  }

  /** Returns the matrix in single precision. */
  public static FMatrixRMaj narrow(DMatrixRMaj matrix) {
    FMatrixRMaj narrow = new FMatrixRMaj(matrix.numRows, matrix.numCols);
    ConvertMatrixData.convert(matrix, narrow);
    return narrow;
  }

  /** Returns the squared Euclidean norm of each row. */
  public static double[] computeSquaredRowNorms(DMatrixRMaj matrix) {
    double[] norms = new double[matrix.numRows];
    for (int row = 0; row < norms.length; row++) {
      for (int i = row * matrix.numCols; i < (row + 1) * matrix.numCols; i++) {
        norms[row] += matrix.data[i] * matrix.data[i];
      }
    }
    return norms;
  }

  /**
   * Returns the inner product of a row with the start of a vector. Four sums keep the adders busy.
   */
  public static float dot(FMatrixRMaj matrix, int row, float[] vector) {
    float[] data = matrix.data;
    int start = row * matrix.numCols;
    float a = 0;
    float b = 0;
    float c = 0;
    float d = 0;
    int k = 0;
    for (; k + 4 <= matrix.numCols; k += 4) {
      a += data[start + k] * vector[k];
      b += data[start + k + 1] * vector[k + 1];
      c += data[start + k + 2] * vector[k + 2];
      d += data[start + k + 3] * vector[k + 3];
    }
    for (; k < matrix.numCols; k++) {
      a += data[start + k] * vector[k];
    }
    return (a + b) + (c + d);
  }

  /** Writes the first {@code count} values, times a factor, into {@code target} from an offset. */
  public static void narrow(double[] values, int count, double factor, float[] target, int offset) {
    for (int i = 0; i < count; i++) {
      target[offset + i] = (float) (values[i] * factor);
    }
  }

  /** Copies each row of {@code source} to the row of {@code target} that {@code rows} names. */
  public static void scatterRows(DMatrixRMaj source, int[] rows, DMatrixRMaj target) {
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(
          source.data, i * source.numCols, target.data, rows[i] * source.numCols, source.numCols);
    }
  }
}
