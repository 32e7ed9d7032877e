package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;

/**
 * A function of two entries. An argument with one row or one column is repeated to fit the other.
 */
public enum Binary implements Operator {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MIN,
  MAX;

  /** Combines two rows into the first. Each loop is simple enough for the JIT to vectorize. */
  private void combine(double[] a, double[] b) {
    switch (this) {
      case ADD -> Vectors.addScaled(a, 1, b);
      case SUBTRACT -> Vectors.addScaled(a, -1, b);
      case MULTIPLY -> {
        for (int i = 0; i < a.length; i++) {
          a[i] *= b[i];
        }
      }
      case DIVIDE -> {
        for (int i = 0; i < a.length; i++) {
          a[i] /= b[i];
        }
      }
      case MIN -> Vectors.lower(a, b, 0, a.length);
      case MAX -> {
        for (int i = 0; i < a.length; i++) {
          a[i] = Math.max(a[i], b[i]);
        }
      }
    }
  }

  private static void readRow(DMatrixRMaj matrix, int row, double[] values) {
    if (matrix.numCols == 1) {
      Arrays.fill(values, matrix.data[findIndex(matrix, row, 0)]);
    } else {
      System.arraycopy(matrix.data, findIndex(matrix, row, 0), values, 0, values.length);
    }
  }

  private double computeSlope(boolean byFirst, double a, double b) {
    return switch (this) {
      case ADD -> 1;
      case SUBTRACT -> byFirst ? 1 : -1;
      case MULTIPLY -> byFirst ? b : a;
      case DIVIDE -> byFirst ? 1 / b : -a / b / b;
      case MIN -> (a <= b) == byFirst ? 1 : 0;
      case MAX -> (a >= b) == byFirst ? 1 : 0;
    };
  }

  @Override
  public int countColumns(int[] widths) {
    require(
        widths.length == 2 && (widths[0] == widths[1] || widths[0] == 1 || widths[1] == 1),
        "%s is given the widths %s",
        this,
        Arrays.toString(widths));
    return Math.max(widths[0], widths[1]);
  }

  private static int findIndex(DMatrixRMaj matrix, int row, int column) {
    return (matrix.numRows == 1 ? 0 : row * matrix.numCols) + (matrix.numCols == 1 ? 0 : column);
  }

  @Override
  public DMatrixRMaj evaluate(List<DMatrixRMaj> arguments) {
    DMatrixRMaj a = arguments.get(0);
    DMatrixRMaj b = arguments.get(1);
    DMatrixRMaj output =
        new DMatrixRMaj(Math.max(a.numRows, b.numRows), Math.max(a.numCols, b.numCols));
    double[] first = new double[output.numCols];
    double[] second = new double[output.numCols];
    for (int row = 0; row < output.numRows; row++) {
      readRow(a, row, first);
      if (row == 0 || b.numRows > 1) {
        readRow(b, row, second);
      }
      combine(first, second);
      System.arraycopy(first, 0, output.data, row * first.length, first.length);
    }
    return output;
  }

  @Override
  public DMatrixRMaj computeVjp(
      List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent) {
    DMatrixRMaj a = arguments.get(0);
    DMatrixRMaj b = arguments.get(1);
    DMatrixRMaj result = arguments.get(index).createLike();
    for (int row = 0, i = 0; row < output.numRows; row++) {
      for (int column = 0; column < output.numCols; column++) {
        result.data[findIndex(result, row, column)] +=
            cotangent.data[i++]
                * computeSlope(
                    index == 0,
                    a.data[findIndex(a, row, column)],
                    b.data[findIndex(b, row, column)]);
      }
    }
    return result;
  }
}
