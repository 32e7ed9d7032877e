package dev.wasserstein.internal.compute;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.CholeskyDecomposition_F64;

/** The factor L of a positive definite matrix A = L·Lᵀ. Only its lower triangle is read. */
public final class Cholesky {
  private final DMatrixRMaj lower;

  private Cholesky(DMatrixRMaj lower) {
    this.lower = lower;
  }

  /** Factorises a symmetric matrix, which is overwritten; empty if it is not positive definite. */
  public static Optional<Cholesky> of(DMatrixRMaj symmetric) {
    if (!OpenBlas.LOADED) {
      return inJava(symmetric);
    }
    return OpenBlas.factorize(symmetric) ? Optional.of(new Cholesky(symmetric)) : Optional.empty();
  }

  static Optional<Cholesky> inJava(DMatrixRMaj symmetric) {
    CholeskyDecomposition_F64<DMatrixRMaj> decomposition =
        DecompositionFactory_DDRM.chol(symmetric.numRows, true);
    return decomposition.decompose(symmetric)
        ? Optional.of(new Cholesky(decomposition.getT(null)))
        : Optional.empty();
  }

  /** Returns A⁻¹·b. */
  public double[] solve(double[] b) {
    double[] x = whiten(b);
    // EJML's transposed solver walks columns, which is ten times slower on large factors.
    for (int row = x.length - 1; row >= 0; row--) {
      x[row] /= lower.unsafe_get(row, row);
      for (int column = 0; column < row; column++) {
        x[column] -= x[row] * lower.unsafe_get(row, column);
      }
    }
    return x;
  }

  /** Returns A⁻¹. */
  public DMatrixRMaj invert() {
    int size = lower.numRows;
    if (!OpenBlas.LOADED) {
      return Matrices.ofRows(
          size,
          size,
          row -> solve(IntStream.range(0, size).mapToDouble(i -> i == row ? 1 : 0).toArray()));
    }
    DMatrixRMaj inverse = lower.copy();
    if (!OpenBlas.invertFactorized(inverse)) {
      throw new ArithmeticException("a Cholesky factor is singular");
    }
    for (int row = 0; row < size; row++) {
      for (int column = 0; column < row; column++) {
        inverse.unsafe_set(column, row, inverse.unsafe_get(row, column));
      }
    }
    return inverse;
  }

  /** Returns bᵀ·A⁻¹·b. */
  public double inverseForm(double[] b) {
    return Arrays.stream(whiten(b)).map(value -> value * value).sum();
  }

  /** Returns L⁻¹·b. */
  public double[] whiten(double[] b) {
    double[] x = b.clone();
    TriangularSolver_DDRM.solveL(lower.data, x, x.length);
    return x;
  }

  /**
   * Factorizes a positive semidefinite matrix plus a positive diagonal, which is multiplied by 100
   * as often as rounding leaves the sum indefinite. The matrix is not modified.
   */
  public static Cholesky ofRegularized(DMatrixRMaj symmetric, IntToDoubleFunction diagonal) {
    for (double factor = 1; factor < 1e20; factor *= 100) {
      DMatrixRMaj sum = symmetric.copy();
      for (int row = 0; row < sum.numRows; row++) {
        sum.add(row, row, factor * diagonal.applyAsDouble(row));
      }
      Optional<Cholesky> result = of(sum);
      if (result.isPresent()) {
        return result.get();
      }
    }
    throw new ArithmeticException("a matrix is not finite and positive semidefinite");
  }

  /** Returns A⁻¹·B. */
  public DMatrixRMaj solve(DMatrixRMaj b) {
    DMatrixRMaj columns = CommonOps_DDRM.transpose(b, null);
    return CommonOps_DDRM.transpose(
        Matrices.ofRows(b.numCols, b.numRows, column -> solve(Matrices.getRow(columns, column))),
        null);
  }
}
