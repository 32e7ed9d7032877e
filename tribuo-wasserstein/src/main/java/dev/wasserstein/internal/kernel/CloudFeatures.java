package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.basis.CloudFunctions;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.cylinder.Unary;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** The families of integrals over a cloud, among which a kernel's is chosen. */
final class CloudFeatures {
  /** The t of the soft maximum log ∫exp(t·x) dμ / t, for standardized x. */
  private static final double SHARPNESS = 8;

  private static final double MAX_STANDARDIZED = 6;
  private static final int RANK_KNOTS = 6;
  private static final int MAX_FREQUENCIES = 256;
  private static final int MIN_FREQUENCIES = 16;

  /** The most atoms times frequencies for one typical cloud. */
  private static final int SINES_PER_CLOUD = 1 << 15;

  /** Added under the root, so that the deviation of one atom has a finite slope. */
  private static final double VARIANCE_OFFSET = 1e-4;

  private final InputSet inputs;
  private final int[] rows;

  CloudFeatures(InputSet inputs, int[] rows) {
    this.inputs = inputs;
    this.rows = rows;
  }

  /** Returns the families. */
  List<Features> list(SplittableRandom random) {
    Scaler scaler = CloudFunctions.fitScaler(inputs);
    Expression point =
        scaler
            .standardize(Expression.of(new Leaf.Coordinates(scaler.dimension())))
            .clamp(MAX_STANDARDIZED);
    List<Features> families = new ArrayList<>();
    for (Expression coordinates : List.of(point, rank(point))) {
      String suffix = families.isEmpty() ? "" : " of ranks";
      Features moments = computeMoments(coordinates).standardize();
      Features summary =
          Features.concat(
              "moments and extremes" + suffix,
              moments,
              computeSoftExtremes(coordinates).standardize());
      Features fourier =
          integrateFourierFeatures(coordinates, random).rename("Fourier features" + suffix);
      families.addAll(
          List.of(
              moments.rename("moments" + suffix),
              summary,
              fourier,
              Features.concat(
                  "moments, extremes and Fourier features" + suffix,
                  summary.normalize(),
                  fourier.normalize())));
    }
    return families;
  }

  private static Expression integrate(Expression integrand) {
    return Expression.of(new Leaf.Integral(integrand));
  }

  /** Returns each axis's mean and deviation. */
  Features computeMoments(Expression point) {
    Expression mean = integrate(point);
    Expression variance =
        integrate(point.apply(Unary.SQUARE)).apply(Binary.SUBTRACT, mean.apply(Unary.SQUARE));
    return Features.evaluate(
        "moments",
        Expression.concat(
            List.of(mean, variance.apply(Binary.ADD, VARIANCE_OFFSET).apply(Unary.SQRT))),
        inputs,
        rows);
  }

  private Features computeSoftExtremes(Expression point) {
    Expression growth = point.apply(Binary.MULTIPLY, SHARPNESS).apply(Unary.EXP);
    Expression decay =
        Expression.of(new Leaf.Constant(new double[] {1})).apply(Binary.DIVIDE, growth);
    return Features.evaluate(
        "extremes",
        integrate(Expression.concat(List.of(growth, decay))).apply(Unary.LOG),
        inputs,
        rows);
  }

  /**
   * Returns the mean embedding of a Gaussian kernel (Rahimi and Recht, 2007), at several widths.
   */
  Features integrateFourierFeatures(Expression point, SplittableRandom random) {
    int dimension = point.width();
    double meanAtoms =
        IntStream.of(rows)
            .limit(64)
            .map(row -> inputs.getMeasure(row).size())
            .average()
            .orElseThrow();
    int count =
        (int)
            Math.clamp(
                Math.min(32.0 * dimension, SINES_PER_CLOUD / meanAtoms),
                MIN_FREQUENCIES,
                MAX_FREQUENCIES);
    DMatrixRMaj frequencies =
        Matrices.widen(Matrices.normal(dimension, count, 1 / Math.sqrt(dimension), random));
    CommonOps_DDRM.multCols(
        frequencies,
        IntStream.range(0, count).mapToDouble(k -> Math.pow(2, 1.5 * k / count)).toArray());
    Expression phases = point.multiply(frequencies);
    return Features.evaluate(
        "Fourier features",
        integrate(
            Expression.concat(List.of(phases, phases.apply(Binary.ADD, Math.PI / 2)))
                .apply(Unary.SIN)),
        inputs,
        rows);
  }

  /**
   * Returns a smooth stand-in for each coordinate's rank among the atoms, with a deviation near 1.
   */
  private Expression rank(Expression point) {
    DMatrixRMaj atoms = CloudFunctions.sampleAtoms(inputs);
    DMatrixRMaj standardized =
        new Evaluator(CommonOps_DDRM.extract(atoms, 0, atoms.numRows, 0, point.width()))
            .evaluate(point);
    double[][] sorted =
        IntStream.range(0, point.width())
            .mapToObj(axis ->
                Arrays.stream(CommonOps_DDRM.extractColumn(standardized, axis, null).data)
                    .sorted()
                    .toArray())
            .toArray(double[][]::new);
    DoubleFunction<double[]> quantiles =
        knot ->
            Stream.of(sorted)
                .mapToDouble(values -> values[(int) ((values.length - 1) * knot / RANK_KNOTS)])
                .toArray();
    return IntStream.range(0, RANK_KNOTS)
        .mapToObj(knot ->
            point
                .apply(Binary.SUBTRACT, quantiles.apply(knot + 0.5))
                .apply(
                    Binary.DIVIDE,
                    Arrays.stream(
                            Vectors.subtract(
                                quantiles.apply(knot + 0.9), quantiles.apply(knot + 0.1)))
                        .map(width -> Math.max(0.02, width / 2))
                        .toArray())
                .apply(Unary.SOFTSIGN))
        .reduce((sum, step) -> sum.apply(Binary.ADD, step))
        .orElseThrow()
        .apply(Binary.MULTIPLY, 2.0 / RANK_KNOTS);
  }
}
