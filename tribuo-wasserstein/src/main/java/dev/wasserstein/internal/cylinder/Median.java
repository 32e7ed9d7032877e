package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.hipparchus.util.MathArrays;

/**
 * The weighted median of each output over members whose outputs stand side by side. It is the mean
 * of the values at which the cumulative weight passes just under and just over a half. That needs
 * only comparisons and sums, in an exported graph too.
 *
 * @param weights one for each member; they sum to one
 */
@SuppressWarnings("ArrayRecordComponent")
public record Median(double[] weights) implements Operator {
  /** The distance of the two levels from a half, so that rounding cannot break an exact tie. */
  public static final double LEVEL_MARGIN = 1e-5;

  /** Returns the median for weights with any positive total. */
  public static Median of(double[] weights) {
    return new Median(MathArrays.normalizeArray(weights, 1));
  }

  @Override
  public int countColumns(int[] widths) {
    require(
        widths.length == 1 && widths[0] % weights.length == 0,
        "a median of %d members is given the widths %s",
        weights.length,
        Arrays.toString(widths));
    return widths[0] / weights.length;
  }

  /** Returns the coefficient, 0, 1/2 or 1, of each value in its median. */
  private DMatrixRMaj computeCoefficients(DMatrixRMaj values) {
    int outputs = values.numCols / weights.length;
    DMatrixRMaj coefficients = values.createLike();
    for (int i = 0; i < coefficients.data.length; i++) {
      int member = i % values.numCols / outputs;
      double below = 0;
      for (int other = 0; other < weights.length; other++) {
        double value = values.data[i + (other - member) * outputs];
        below +=
            value < values.data[i] || (value == values.data[i] && other < member)
                ? weights[other]
                : 0;
      }
      for (double level : new double[] {0.5 - LEVEL_MARGIN, 0.5 + LEVEL_MARGIN}) {
        coefficients.data[i] += below < level && level <= below + weights[member] ? 0.5 : 0;
      }
    }
    return coefficients;
  }

  @Override
  public DMatrixRMaj evaluate(List<DMatrixRMaj> arguments) {
    DMatrixRMaj values = arguments.getFirst();
    DMatrixRMaj coefficients = computeCoefficients(values);
    DMatrixRMaj output = new DMatrixRMaj(values.numRows, values.numCols / weights.length);
    for (int i = 0; i < coefficients.data.length; i++) {
      output.add(i / values.numCols, i % output.numCols, coefficients.data[i] * values.data[i]);
    }
    return output;
  }

  @Override
  public DMatrixRMaj computeVjp(
      List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent) {
    DMatrixRMaj result = computeCoefficients(arguments.getFirst());
    Arrays.setAll(
        result.data, i -> result.data[i] * cotangent.get(i / result.numCols, i % output.numCols));
    return result;
  }
}
