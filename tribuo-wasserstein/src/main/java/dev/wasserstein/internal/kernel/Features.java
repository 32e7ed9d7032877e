package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.basis.Subspace;
import dev.wasserstein.internal.compute.Eigensystem;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Moments;
import dev.wasserstein.internal.util.Vectors;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * A vector of features of the input, with its values at a sample of training rows. Each
 * transformation is fitted to those values.
 */
record Features(String name, Expression expression, DMatrixRMaj values) {
  /** No standardized feature exceeds this, so one outlier cannot dominate a distance. */
  private static final double MAX_DEVIATIONS = 6;

  private static final int MAX_COVARIANCE_ROWS = 1024;

  /** Principal components with less than this share of the first one's variance are rounding. */
  private static final double MIN_VARIANCE_RATIO = 1e-11;

  static Features evaluate(String name, Expression expression, InputSet inputs, int[] rows) {
    return new Features(name, expression, inputs.evaluate(expression, rows));
  }

  static Features concat(String name, Features... parts) {
    return new Features(
        name,
        Expression.concat(Stream.of(parts).map(Features::expression).toList()),
        new Operator.Concat().evaluate(Stream.of(parts).map(Features::values).toList()));
  }

  int width() {
    return values.numCols;
  }

  Features rename(String newName) {
    return new Features(newName, expression, values);
  }

  /** Applies an operation on each row to both the expression and the values. */
  Features map(UnaryOperator<Expression> operation) {
    return new Features(name, operation.apply(expression), Evaluator.apply(operation, values));
  }

  Features scale(double... factors) {
    return map(features -> features.apply(Binary.MULTIPLY, factors));
  }

  private List<Moments> computeMoments() {
    int[] rows = Vectors.range(values.numRows);
    return IntStream.range(0, width())
        .mapToObj(column -> Moments.of(rows, _ -> 1, row -> values.unsafe_get(row, column)))
        .map(moments ->
            moments.deviation() > 1e-9 * Math.abs(moments.mean()) + 1e-13
                ? moments
                : new Moments(moments.mean(), 0))
        .toList();
  }

  private Features centre(List<Moments> moments) {
    double[] means = moments.stream().mapToDouble(Moments::mean).toArray();
    return map(features -> features.apply(Binary.SUBTRACT, means));
  }

  /** Gives each feature mean 0 and deviation 1, and clamps it. A constant one becomes 0. */
  Features standardize() {
    List<Moments> moments = computeMoments();
    return centre(moments)
        .scale(
            moments.stream()
                .mapToDouble(each -> each.deviation() > 0 ? 1 / each.deviation() : 0)
                .toArray())
        .map(features -> features.clamp(MAX_DEVIATIONS));
  }

  /** Returns the root mean squared distance between two rows, which is 0 if all are equal. */
  double computeSpread() {
    return Math.sqrt(
        2 * computeMoments().stream().mapToDouble(each -> Math.pow(each.deviation(), 2)).sum());
  }

  /** Centres the features, and scales them together so that {@link #computeSpread} is 1. */
  Features normalize() {
    double spread = computeSpread();
    return centre(computeMoments()).scale(spread > 0 ? 1 / spread : 0);
  }

  /** Returns at most {@code count} principal axes, as orthonormal columns; at least one column. */
  DMatrixRMaj findPrincipalAxes(int count) {
    DMatrixRMaj centred =
        Matrices.selectRows(values, Vectors.range(Math.min(values.numRows, MAX_COVARIANCE_ROWS)));
    Subspace.centre(centred);
    boolean isWide = centred.numCols > centred.numRows;
    Eigensystem spectrum = Eigensystem.of((isWide ? Gemm.NT : Gemm.TN).multiply(centred, centred));
    int rank = Math.min(count, spectrum.countAbove(MIN_VARIANCE_RATIO));
    return rank == 0
        ? new DMatrixRMaj(width(), 1)
        : isWide
            ? Gemm.TN.multiply(centred, spectrum.vectors(rank, -0.5))
            : spectrum.vectors(rank, 0);
  }

  /** Returns at most {@code count} principal components, at their natural sizes. */
  Features project(int count) {
    DMatrixRMaj axes = findPrincipalAxes(count);
    return centre(computeMoments()).map(features -> features.multiply(axes));
  }

  /** Returns the first {@code count} features, or all if there are fewer. */
  Features truncate(int count) {
    return count >= width()
        ? this
        : map(features -> features.multiply(CommonOps_DDRM.identity(width(), count)));
  }

  /** Standardizes the features, and then gives each the root of its former deviation. */
  Features halfWhiten() {
    return standardize()
        .scale(
            computeMoments().stream().mapToDouble(each -> Math.sqrt(each.deviation())).toArray());
  }
}
