package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.cylinder.Unary;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * A positive definite function of the distance between features.
 *
 * @param isSmooth true for the Matérn kernel of order 5/2, and false for exp(−distance/length)
 */
record Kernel(boolean isSmooth, double length) {
  /** The kernels that are tried, for features whose typical distance is 1. */
  static final List<Kernel> CANDIDATES =
      List.of(
          new Kernel(false, 2),
          new Kernel(true, 0.5),
          new Kernel(true, 2),
          new Kernel(true, 8),
          new Kernel(true, 32));

  Expression apply(Expression distances) {
    return isSmooth
        ? distances.apply(Binary.MULTIPLY, Math.sqrt(5) / length).apply(Unary.MATERN)
        : distances.apply(Binary.MULTIPLY, -1 / length).apply(Unary.EXP);
  }

  /** Returns the kernel's values plus one, which puts the constants into the span. */
  DMatrixRMaj computeMatrix(DMatrixRMaj distances) {
    DMatrixRMaj matrix = distances.createLike();
    CommonOps_DDRM.scale(isSmooth ? Math.sqrt(5) / length : -1 / length, distances, matrix);
    (isSmooth ? Unary.MATERN : Unary.EXP).applyInPlace(matrix.data);
    CommonOps_DDRM.add(matrix, 1);
    return matrix;
  }

  /**
   * Returns the function with one row of coefficients for each column of {@link #computeMatrix}.
   */
  Expression expand(Expression distances, DMatrixRMaj coefficients) {
    return apply(distances)
        .multiply(coefficients)
        .apply(Binary.ADD, CommonOps_DDRM.sumCols(coefficients, null).data);
  }

  /** Returns the distance of each row of {@code points} to each row of {@code centres}. */
  static DMatrixRMaj computeDistances(DMatrixRMaj points, DMatrixRMaj centres) {
    return new Operator.Distances(centres).evaluate(List.of(points));
  }

  @Override
  public String toString() {
    return (isSmooth ? "Matérn" : "exponential") + " kernel of length " + length;
  }
}
