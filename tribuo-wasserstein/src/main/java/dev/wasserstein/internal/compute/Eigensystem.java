package dev.wasserstein.internal.compute;

import dev.wasserstein.internal.util.Sorting;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/** The eigenvalues of a symmetric matrix, largest first, and its orthonormal eigenvectors. */
public final class Eigensystem {
  private final double[] values;
  private final DMatrixRMaj vectorsByRow;
  private final int[] order;

  private Eigensystem(double[] values, DMatrixRMaj vectorsByRow) {
    this.values = values;
    this.vectorsByRow = vectorsByRow;
    this.order = Sorting.argsort(values.length, i -> -values[i]);
  }

  /** Decomposes a finite symmetric matrix, which is not modified. */
  public static Eigensystem of(DMatrixRMaj symmetric) {
    if (!OpenBlas.LOADED) {
      return inJava(symmetric);
    }
    DMatrixRMaj vectors = symmetric.copy();
    double[] values = new double[symmetric.numRows];
    requireConverged(OpenBlas.computeEigensystem(vectors, values));
    return new Eigensystem(values, vectors);
  }

  static Eigensystem inJava(DMatrixRMaj symmetric) {
    int size = symmetric.numRows;
    EigenDecomposition_F64<DMatrixRMaj> decomposition =
        DecompositionFactory_DDRM.eig(size, true, true);
    requireConverged(decomposition.decompose(symmetric.copy()));
    return new Eigensystem(
        IntStream.range(0, size).mapToDouble(i -> decomposition.getEigenvalue(i).real).toArray(),
        Matrices.ofRows(size, size, i -> decomposition.getEigenVector(i).data));
  }

  private static void requireConverged(boolean converged) {
    if (!converged) {
      throw new ArithmeticException("an eigenvalue decomposition did not converge");
    }
  }

  /** Returns the eigenvalue of the given rank; rank zero is the largest. */
  public double value(int rank) {
    return values[order[rank]];
  }

  /** Returns how many eigenvalues are positive and exceed {@code share} times the largest. */
  public int countAbove(double share) {
    return (int)
        IntStream.range(0, values.length)
            .filter(i -> values[i] > Math.max(0, share * value(0)))
            .count();
  }

  /** Returns the leading eigenvectors as columns, each times its eigenvalue to a power. */
  public DMatrixRMaj vectors(int count, double power) {
    DMatrixRMaj vectors = new DMatrixRMaj(values.length, count);
    for (int rank = 0; rank < count; rank++) {
      double factor = Math.pow(value(rank), power);
      for (int i = 0; i < values.length; i++) {
        vectors.unsafe_set(i, rank, factor * vectorsByRow.unsafe_get(order[rank], i));
      }
    }
    return vectors;
  }
}
