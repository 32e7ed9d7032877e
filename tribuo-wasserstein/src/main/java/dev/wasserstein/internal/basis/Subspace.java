package dev.wasserstein.internal.basis;

import dev.wasserstein.internal.compute.Eigensystem;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Checks;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * The few linear functions of the data that best stand in for many candidates: the leading singular
 * vectors of the table of every candidate at every centred data row, found by subspace iteration.
 * Unlike the candidates' own principal components, this spends nothing on bins that never change.
 *
 * <p>On the data the functions are centred and uncorrelated. Their deviations follow a power of the
 * singular values, and their variances sum to their number.
 *
 * @param functions one column for each function
 * @param offsets the constants that centre them
 * @param duals maps a candidate to its least-squares coefficients in the functions
 * @param deviations each function's standard deviation
 */
@SuppressWarnings("ArrayRecordComponent")
public record Subspace(
    DMatrixRMaj functions, double[] offsets, DMatrixRMaj duals, double[] deviations) {
  private static final int ITERATIONS = 2;
  private static final int SPARE_DIRECTIONS = 32;

  /** Eigenvalues below this share of the largest would be lost in single precision. */
  private static final double NEGLIGIBLE = 1e-9;

  /**
   * Which functions to keep, and at what size.
   *
   * @param limit the most functions
   * @param least the smallest singular value, as a share of the largest
   * @param power 0 gives every function the same deviation, and 1 its natural one
   */
  public record Cut(int limit, double least, double power) {}

  /**
   * Finds the functions, or none if no candidate varies over the data.
   *
   * @param candidates one a row, not modified
   * @param data one a row, after {@link #centre}, which returned {@code mean}
   */
  public static Subspace find(
      DMatrixRMaj candidates,
      DMatrixRMaj data,
      DMatrixRMaj mean,
      Cut cut,
      SplittableRandom random) {
    int limit = cut.limit;
    int width =
        Math.min(
            limit + SPARE_DIRECTIONS,
            Math.min(candidates.numRows, Math.min(data.numRows, data.numCols)));
    DMatrixRMaj values = Matrices.widen(Matrices.normal(data.numRows, width, 1, random));
    for (int iteration = 1; ; iteration++) {
      DMatrixRMaj mixtures = Gemm.NN.multiply(candidates, Gemm.TN.multiply(data, values));
      if (CommonOps_DDRM.elementSumAbs(mixtures) == 0) {
        return new Subspace(
            new DMatrixRMaj(data.numCols, 0),
            new double[0],
            new DMatrixRMaj(data.numCols, 0),
            new double[0]);
      }
      Eigensystem overlap = Eigensystem.of(Gemm.TN.multiply(mixtures, mixtures));
      mixtures =
          Gemm.NN.multiply(mixtures, overlap.vectors(overlap.countAbove(1e-3 * NEGLIGIBLE), -0.5));
      DMatrixRMaj functions = Gemm.TN.multiply(candidates, mixtures);
      values = Gemm.NN.multiply(data, functions);
      Eigensystem spectrum = Eigensystem.of(Gemm.TN.multiply(values, values));
      int rank = spectrum.countAbove(NEGLIGIBLE);
      DMatrixRMaj whitening =
          spectrum.vectors(
              iteration == ITERATIONS
                  ? Math.min(limit, Math.min(rank, spectrum.countAbove(cut.least * cut.least)))
                  : rank,
              -0.5);
      values = Gemm.NN.multiply(values, whitening);
      if (iteration == ITERATIONS) {
        return scaled(
            Gemm.NN.multiply(functions, whitening),
            Gemm.TN.multiply(data, values),
            mean,
            deviations(spectrum, values.numCols, cut.power));
      }
    }
  }

  /** Centres the rows in place, divides them by the root of their number, and returns the mean. */
  public static DMatrixRMaj centre(DMatrixRMaj data) {
    // Measured from the first row, so that equal rows cancel exactly.
    double[] first = Arrays.copyOf(data.data, data.numCols);
    DMatrixRMaj mean = new DMatrixRMaj(1, data.numCols);
    for (int row = 0; row < data.numRows; row++) {
      for (int column = 0; column < first.length; column++) {
        mean.data[column] += data.unsafe_get(row, column) - first[column];
      }
    }
    Arrays.setAll(mean.data, column -> first[column] + mean.data[column] / data.numRows);
    double factor = 1 / Math.sqrt(data.numRows);
    for (int row = 0; row < data.numRows; row++) {
      for (int column = 0; column < first.length; column++) {
        double deviation = data.unsafe_get(row, column) - mean.data[column];
        // Proportional histograms differ by rounding alone, which must not be magnified.
        boolean noise = Math.abs(deviation) <= 1e-14 * Math.abs(mean.data[column]);
        data.unsafe_set(row, column, noise ? 0 : factor * deviation);
      }
    }
    return mean;
  }

  private static double[] deviations(Eigensystem spectrum, int count, double power) {
    double[] variances =
        IntStream.range(0, count)
            .mapToDouble(k -> Math.pow(spectrum.value(k) / spectrum.value(0), power))
            .toArray();
    double mean = Arrays.stream(variances).average().orElseThrow();
    return Arrays.stream(variances).map(variance -> Math.sqrt(variance / mean)).toArray();
  }

  private static Subspace scaled(
      DMatrixRMaj functions, DMatrixRMaj duals, DMatrixRMaj mean, double[] deviations) {
    CommonOps_DDRM.multCols(functions, deviations);
    CommonOps_DDRM.divideCols(duals, deviations);
    double[] offsets =
        Arrays.stream(Gemm.NN.multiply(mean, functions).data).map(value -> -value).toArray();
    return new Subspace(functions, offsets, duals, deviations);
  }

  public int count() {
    return deviations.length;
  }

  /** Returns this subspace, and refuses data that left it empty. */
  public Subspace nonEmpty() {
    Checks.require(count() > 0, "the training measures are all the same, apart from any held out");
    return this;
  }
}
