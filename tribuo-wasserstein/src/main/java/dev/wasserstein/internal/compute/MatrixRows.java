package dev.wasserstein.internal.compute;

import java.util.random.RandomGenerator;
import org.ejml.data.DMatrixRMaj;

/** Arithmetic on the rows of matrices of one width, where each row is a point. */
public final class MatrixRows {
  private MatrixRows() {}

  public static double dot(DMatrixRMaj a, int i, DMatrixRMaj b, int j) {
    int width = a.numCols;
    double sum = 0;
    for (int k = 0; k < width; k++) {
      sum += a.data[i * width + k] * b.data[j * width + k];
    }
    return sum;
  }

  /** Adds a multiple of row {@code j} of {@code b} to row {@code i} of {@code a}. */
  public static void add(DMatrixRMaj a, int i, double factor, DMatrixRMaj b, int j) {
    int width = a.numCols;
    for (int k = 0; k < width; k++) {
      a.data[i * width + k] += factor * b.data[j * width + k];
    }
  }

  public static double[] norms(DMatrixRMaj a) {
    double[] norms = new double[a.numRows];
    for (int i = 0; i < norms.length; i++) {
      norms[i] = Math.sqrt(dot(a, i, a, i));
    }
    return norms;
  }

  /** Returns a matrix of independent normal values with mean zero. */
  public static DMatrixRMaj normal(
      int rows, int columns, double deviation, RandomGenerator random) {
    DMatrixRMaj matrix = new DMatrixRMaj(rows, columns);
    for (int i = 0; i < matrix.data.length; i++) {
      matrix.data[i] = deviation * random.nextGaussian();
    }
    return matrix;
  }
}
