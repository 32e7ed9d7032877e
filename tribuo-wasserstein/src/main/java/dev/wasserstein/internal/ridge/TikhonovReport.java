package dev.wasserstein.internal.ridge;

import dev.wasserstein.internal.compute.Cholesky;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.ridge.NormalEquations.Penalty;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Estimates the conditioning of a Tikhonov fit, and the sample-size condition (4.6) with the
 * training data in place of the true distribution. Eigenvalues come from a few power iterations and
 * the supremum from a sample, so both estimates err low.
 */
public final class TikhonovReport {
  private static final int ITERATIONS = 12;
  private static final int SAMPLE = 32;

  private TikhonovReport() {}

  public static Report measure(
      TrainingSet data,
      FeatureBasis basis,
      NormalEquations equations,
      Penalty penalty,
      SplittableRandom random) {
    double[] start = random.doubles(basis.size(), -1, 1).toArray();
    DMatrixRMaj matrix = equations.matrix(penalty);
    double largest = spectralRadius(vector -> times(matrix, vector), start);
    double inverse =
        Cholesky.of(matrix)
            .map(factor -> spectralRadius(factor::solve, start))
            .orElse(Double.POSITIVE_INFINITY);
    Optional<Cholesky> gram = Cholesky.of(equations.matrix(new Penalty(0, 0)));
    double needed =
        gram.map(
                factor -> needed(data, basis, factor, equations.energy(), penalty.energy(), random))
            .orElse(Double.POSITIVE_INFINITY);
    int size = data.rows().length;
    return Report.EMPTY
        .withFigure("functions", basis.size())
        .withFigure("energy", penalty.energy())
        .withFigure("ridge", penalty.ridge())
        .withFigure("condition number", largest * inverse)
        .withFigure("N / log N", size / Math.log(size))
        .withFigure("N / log N needed", needed);
  }

  /** The basis holds the constant, whose energy is zero, so the paper's σ_min is one. */
  private static double needed(
      TrainingSet data,
      FeatureBasis basis,
      Cholesky gram,
      DMatrixRMaj energy,
      double lambda,
      SplittableRandom random) {
    int[] rows = Sampling.subset(data.rows(), SAMPLE, random);
    List<Measure> measures = data.inputs().getMeasures(rows);
    List<DerivativeSample> samples =
        measures.stream()
            .map(measure -> EnergyMatrix.sample(measure, 1, 1, random).get(0))
            .toList();
    FMatrixRMaj values = basis.values(data, rows);
    FMatrixRMaj slopes =
        basis.slopes(
            basis.inputs(data, rows, measures), IntStream.range(0, rows.length).toArray(), samples);
    double supremum =
        Parallel.map(
                rows.length,
                i ->
                    gram.inverseForm(row(values, i, 1))
                        + lambda * gram.inverseForm(row(slopes, i, 0)))
            .stream()
            .mapToDouble(Double::doubleValue)
            .max()
            .orElseThrow();
    double sigmaMax =
        1
            + lambda
                * spectralRadius(
                    vector -> gram.solve(times(energy, vector)),
                    random.doubles(basis.size(), -1, 1).toArray());
    double delta = 1 / (2 * sigmaMax);
    double chernoff = delta < 1e-4 ? delta * delta / 2 : (1 + delta) * Math.log1p(delta) - delta;
    return 2 * supremum / chernoff;
  }

  private static double[] row(FMatrixRMaj matrix, int row, double constant) {
    return IntStream.rangeClosed(0, matrix.numCols)
        .mapToDouble(k -> k < matrix.numCols ? matrix.get(row, k) : constant)
        .toArray();
  }

  private static double[] times(DMatrixRMaj matrix, double[] vector) {
    return CommonOps_DDRM.mult(matrix, DMatrixRMaj.wrap(vector.length, 1, vector), null).data;
  }

  private static double spectralRadius(UnaryOperator<double[]> map, double[] start) {
    double[] vector = start;
    double length = 1;
    for (int iteration = 0; iteration < ITERATIONS && length > 0; iteration++) {
      Parallel.checkInterrupted();
      double divisor = length;
      vector = map.apply(Arrays.stream(vector).map(value -> value / divisor).toArray());
      length = Math.sqrt(Arrays.stream(vector).map(value -> value * value).sum());
    }
    return length;
  }
}
