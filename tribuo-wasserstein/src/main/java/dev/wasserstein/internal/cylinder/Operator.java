package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** An operation on the rows of other expressions. It never modifies its arguments. */
public sealed interface Operator extends Operation
    permits Unary,
        Binary,
        Operator.Linear,
        Operator.Concat,
        Operator.Links,
        Operator.Distances,
        Median {
  /** Returns the number of columns, and rejects arguments that do not fit. */
  int countColumns(int[] argumentWidths);

  DMatrixRMaj evaluate(List<DMatrixRMaj> arguments);

  /** Returns Jᵀ·cotangent for each row, with J the Jacobian by the argument at {@code index}. */
  DMatrixRMaj computeVjp(
      List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent);

  private static void requireWidth(int[] argumentWidths, int expected) {
    require(
        Arrays.equals(argumentWidths, new int[] {expected}),
        "an operator for %d columns is given %s",
        expected,
        Arrays.toString(argumentWidths));
  }

  /** The product with a matrix that has one row for each column of the argument. */
  record Linear(DMatrixRMaj matrix) implements Operator {
    @Override
    public int countColumns(int[] argumentWidths) {
      requireWidth(argumentWidths, matrix.numRows);
      return matrix.numCols;
    }

    @Override
    public DMatrixRMaj evaluate(List<DMatrixRMaj> arguments) {
      return Gemm.NN.multiply(arguments.getFirst(), matrix);
    }

    @Override
    public DMatrixRMaj computeVjp(
        List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent) {
      return Gemm.NT.multiply(cotangent, matrix);
    }
  }

  /** The arguments side by side. */
  record Concat() implements Operator {
    @Override
    public int countColumns(int[] argumentWidths) {
      return IntStream.of(argumentWidths).sum();
    }

    @Override
    public DMatrixRMaj evaluate(List<DMatrixRMaj> arguments) {
      return CommonOps_DDRM.concatColumnsMulti(arguments.toArray(DMatrixRMaj[]::new));
    }

    @Override
    public DMatrixRMaj computeVjp(
        List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent) {
      int first = arguments.subList(0, index).stream().mapToInt(argument -> argument.numCols).sum();
      return CommonOps_DDRM.extract(
          cotangent, 0, cotangent.numRows, first, first + arguments.get(index).numCols);
    }
  }

  /** One {@link Link} for each column. */
  record Links(List<Link> links) implements Operator {
    @Override
    public int countColumns(int[] argumentWidths) {
      requireWidth(argumentWidths, links.size());
      return links.size();
    }

    @Override
    public DMatrixRMaj evaluate(List<DMatrixRMaj> arguments) {
      DMatrixRMaj output = arguments.getFirst().copy();
      for (int i = 0; i < output.data.length; i++) {
        output.data[i] = links.get(i % links.size()).apply(output.data[i]);
      }
      return output;
    }

    @Override
    public DMatrixRMaj computeVjp(
        List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent) {
      DMatrixRMaj result = cotangent.copy();
      Arrays.setAll(
          result.data,
          i ->
              cotangent.data[i]
                  * links.get(i % links.size()).computeSlope(arguments.getFirst().data[i]));
      return result;
    }
  }

  /**
   * The Euclidean distance to each row of {@code centres}, as √(squared distance + {@link #FLOOR}).
   * Rows are near unit size, and the floor keeps rounding from deciding the slope at a centre.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Distances(DMatrixRMaj centres, double[] squaredNorms) implements Operator {
    /** Far above the rounding of a squared distance, and far below any that matters. */
    public static final double FLOOR = 1e-10;

    /** Computes the centres' norms. */
    public Distances(DMatrixRMaj centres) {
      this(centres, Matrices.computeSquaredRowNorms(centres));
    }

    @Override
    public int countColumns(int[] argumentWidths) {
      requireWidth(argumentWidths, centres.numCols);
      return centres.numRows;
    }

    @Override
    public DMatrixRMaj evaluate(List<DMatrixRMaj> arguments) {
      DMatrixRMaj output = Gemm.NT.multiply(arguments.getFirst(), centres);
      double[] norms = Matrices.computeSquaredRowNorms(arguments.getFirst());
      for (int row = 0, i = 0; row < output.numRows; row++) {
        for (int column = 0; column < output.numCols; column++, i++) {
          output.data[i] = norms[row] + squaredNorms[column] - 2 * output.data[i];
        }
      }
      double[] values = output.data;
      for (int i = 0; i < values.length; i++) {
        values[i] = Math.sqrt(Math.abs(values[i]) + FLOOR);
      }
      return output;
    }

    @Override
    public DMatrixRMaj computeVjp(
        List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent) {
      DMatrixRMaj weights = CommonOps_DDRM.elementDiv(cotangent, output, null);
      DMatrixRMaj result = arguments.getFirst().copy();
      CommonOps_DDRM.multRows(CommonOps_DDRM.sumRows(weights, null).data, result);
      return CommonOps_DDRM.subtract(result, Gemm.NN.multiply(weights, centres), result);
    }
  }
}
