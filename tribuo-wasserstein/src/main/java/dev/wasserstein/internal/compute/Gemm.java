package dev.wasserstein.internal.compute;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.data.Matrix;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * Matrix products on the calling thread: on OpenBLAS, or on EJML where the native library does not
 * load. The operands {@code a} and {@code b} are never modified.
 */
public enum Gemm {
  /** A·B. */
  NN,
  /** Aᵀ·B. */
  TN,
  /** A·Bᵀ. */
  NT;

  /** Returns the product as a new matrix. */
  public FMatrixRMaj multiply(FMatrixRMaj a, FMatrixRMaj b) {
    return multiply(a, b, new FMatrixRMaj(0, 0));
  }

  /** Returns the product as a new matrix. */
  public DMatrixRMaj multiply(DMatrixRMaj a, DMatrixRMaj b) {
    DMatrixRMaj product = new DMatrixRMaj(countRows(a), countColumns(b));
    accumulate(a, b, product);
    return product;
  }

  /** Reshapes {@code c}, overwrites it with the product and returns it. */
  public DMatrixRMaj multiply(DMatrixRMaj a, DMatrixRMaj b, DMatrixRMaj c) {
    c.reshape(countRows(a), countColumns(b));
    c.zero();
    accumulate(a, b, c);
    return c;
  }

  /** Reshapes {@code c}, overwrites it with the product and returns it. */
  public FMatrixRMaj multiply(FMatrixRMaj a, FMatrixRMaj b, FMatrixRMaj c) {
    c.reshape(countRows(a), countColumns(b));
    c.zero();
    accumulate(a, b, c);
    return c;
  }

  /** Adds the product to {@code c}. */
  public void accumulate(FMatrixRMaj a, FMatrixRMaj b, FMatrixRMaj c) {
    if (runsNatively(a, b, c)) {
      OpenBlas.gemm(
          c.numRows,
          c.numCols,
          countInner(a),
          OpenBlas.Operand.of(a, this == TN),
          OpenBlas.Operand.of(b, this == NT),
          OpenBlas.Operand.of(c, false));
    } else {
      accumulateInJava(a, b, c);
    }
  }

  /** Adds the product to {@code c}. */
  public void accumulate(DMatrixRMaj a, DMatrixRMaj b, DMatrixRMaj c) {
    if (runsNatively(a, b, c)) {
      OpenBlas.gemm(
          c.numRows,
          c.numCols,
          countInner(a),
          OpenBlas.Operand.of(a, this == TN),
          OpenBlas.Operand.of(b, this == NT),
          OpenBlas.Operand.of(c, false));
    } else {
      switch (this) {
        case NN -> CommonOps_DDRM.multAdd(a, b, c);
        case TN -> CommonOps_DDRM.multAddTransA(a, b, c);
        case NT -> CommonOps_DDRM.multAddTransB(a, b, c);
      }
    }
  }

  void accumulateInJava(FMatrixRMaj a, FMatrixRMaj b, FMatrixRMaj c) {
    switch (this) {
      case NN -> CommonOps_FDRM.multAdd(a, b, c);
      case TN -> CommonOps_FDRM.multAddTransA(a, b, c);
      case NT -> CommonOps_FDRM.multAddTransB(a, b, c);
    }
  }

  private int countInner(Matrix a) {
    return this == TN ? a.getNumRows() : a.getNumCols();
  }

  private int countRows(Matrix a) {
    return this == TN ? a.getNumCols() : a.getNumRows();
  }

  private int countColumns(Matrix b) {
    return this == NT ? b.getNumRows() : b.getNumCols();
  }

  /** Checks the shapes, which native code would not. BLAS also rejects empty operands. */
  private boolean runsNatively(Matrix a, Matrix b, Matrix c) {
    int innerOfB = this == NT ? b.getNumCols() : b.getNumRows();
    if (countInner(a) != innerOfB
        || countRows(a) != c.getNumRows()
        || countColumns(b) != c.getNumCols()) {
      throw createIllegalArgument(
          "%s of %s and %s does not give %s", this, formatShape(a), formatShape(b), formatShape(c));
    }
    return OpenBlas.LOADED && innerOfB > 0 && countRows(a) > 0 && countColumns(b) > 0;
  }

  private static String formatShape(Matrix matrix) {
    return matrix.getNumRows() + "x" + matrix.getNumCols();
  }
}
