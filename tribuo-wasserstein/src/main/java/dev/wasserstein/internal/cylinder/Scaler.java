package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * Clamps each coordinate or covariate to a range, and brings it near zero and near unit size. That
 * happens in double precision, so values far from the origin lose nothing when rounded to floats.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Scaler(double[] centre, double[] scale, double[] lower, double[] upper) {
  /** The scaler of no values. */
  public static final Scaler NONE = of(new double[0], new double[0]);

  /** Checks the arguments. */
  public Scaler {
    require(
        Stream.of(scale, lower, upper).allMatch(values -> values.length == centre.length)
            && Arrays.stream(scale).allMatch(value -> value > 0 && Double.isFinite(value)),
        "the scale of the coordinates or covariates is not positive and finite: %s",
        Arrays.toString(scale));
  }

  /** Returns the scaler that clamps nothing. */
  public static Scaler of(double[] centre, double[] scale) {
    return new Scaler(
        centre,
        scale,
        Vectors.fill(centre.length, Double.NEGATIVE_INFINITY),
        Vectors.fill(centre.length, Double.POSITIVE_INFINITY));
  }

  public int dimension() {
    return centre.length;
  }

  /** Returns true if any value can be clamped. */
  public boolean isBounded() {
    return DoubleStream.concat(Arrays.stream(lower), Arrays.stream(upper))
        .anyMatch(Double::isFinite);
  }

  private double standardize(int axis, double value) {
    double clamped = value < lower[axis] ? lower[axis] : value > upper[axis] ? upper[axis] : value;
    return (clamped - centre[axis]) / scale[axis];
  }

  /** Returns the derivative of the standardized value by the given one. */
  public double computeSlope(int axis, double value) {
    return value < lower[axis] || value > upper[axis] ? 0 : 1 / scale[axis];
  }

  /** Writes one point's standardized coordinates into {@code target} from {@code offset}. */
  public void standardizePoint(Support support, int point, float[] target, int offset) {
    for (int axis = 0; axis < centre.length; axis++) {
      target[offset + axis] = (float) standardize(axis, support.coordinate(point, axis));
    }
  }

  /** Returns {@code integrals} with each row's standardized covariates after them. */
  public FMatrixRMaj appendCovariates(FMatrixRMaj integrals, IntFunction<double[]> covariates) {
    FMatrixRMaj inputs = Matrices.withColumns(integrals, integrals.numCols + dimension());
    for (int row = 0; row < inputs.numRows && dimension() > 0; row++) {
      double[] values = covariates.apply(row);
      for (int k = 0; k < values.length; k++) {
        inputs.set(row, integrals.numCols + k, (float) standardize(k, values[k]));
      }
    }
    return inputs;
  }

  /** Returns the standardized columns of an expression. */
  public Expression standardize(Expression values) {
    return values.clamp(lower, upper).apply(Binary.SUBTRACT, centre).apply(Binary.DIVIDE, scale);
  }
}
