package dev.wasserstein.internal.basis;

import dev.wasserstein.internal.compute.Cholesky;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Sorting;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.hipparchus.util.MathArrays;

/**
 * Finds bins that vary too little to shape a basis, but on which the targets depend, such as a
 * trace fraction. Their rank must explain significantly what a ridge fit on the basis leaves.
 */
final class MinorBins {
  /** A bin is minor if its deviation is below this share of the largest. */
  private static final double MAX_DEVIATION_RATIO = 0.1;

  private static final int MAX_BINS = 8;

  /**
   * The ridge, as a share of an integral's mean variance. It keeps small directions out of the fit.
   */
  private static final double RIDGE = 0.01;

  /** The least share of the targets' variance that a bin must explain. */
  private static final double MIN_EXPLAINED_SHARE = 0.02;

  private MinorBins() {}

  /**
   * Returns the functions, one a column, followed by the scaled indicators of the selected bins.
   *
   * @param masses the result of {@link Subspace#centre} for the given rows
   */
  static DMatrixRMaj append(
      DMatrixRMaj functions, DMatrixRMaj masses, TrainingSet data, int[] rows) {
    double[] deviations = MatrixRows.norms(CommonOps_DDRM.transpose(masses, null));
    double limit = MAX_DEVIATION_RATIO * Arrays.stream(deviations).max().orElseThrow();
    int[] minor =
        IntStream.range(0, deviations.length)
            .filter(bin -> deviations[bin] > 0 && deviations[bin] < limit)
            .toArray();
    if (minor.length == 0 || data.targets().width() == 0) {
      return functions;
    }
    List<Link> links = data.fitStandardLinks();
    DMatrixRMaj targets =
        Matrices.ofRows(
            rows.length,
            links.size(),
            i ->
                IntStream.range(0, links.size())
                    .mapToDouble(k -> links.get(k).standardize(data.targets().get(rows[i], k)))
                    .toArray());
    Subspace.centre(targets);
    DMatrixRMaj contrasts = computeRankContrasts(masses, minor);
    // About the largest of that many chi-squared statistics at a level of 1e-4.
    double threshold = 2 * Math.log(1e4 * contrasts.numRows * links.size()) / rows.length;
    DMatrixRMaj result = functions;
    Set<Integer> selected = new HashSet<>();
    while (selected.size() < MAX_BINS) {
      DMatrixRMaj residuals = computeResiduals(Gemm.NN.multiply(masses, result), targets);
      DMatrixRMaj shares = Gemm.NN.multiply(contrasts, residuals);
      CommonOps_DDRM.elementMult(shares, shares);
      int best = Sorting.argsort(shares.data.length, i -> -shares.data[i])[0];
      double unexplained =
          Math.pow(
              MatrixRows.norms(CommonOps_DDRM.transpose(residuals, null))[best % shares.numCols],
              2);
      int bin = minor[best / shares.numCols / 2];
      if (shares.data[best] < Math.max(MIN_EXPLAINED_SHARE, threshold * unexplained)
          || !selected.add(bin)) {
        break;
      }
      DMatrixRMaj indicator = new DMatrixRMaj(functions.numRows, 1);
      indicator.set(bin, 2 / deviations[bin]);
      result = CommonOps_DDRM.concatColumnsMulti(result, indicator);
    }
    return result;
  }

  /**
   * Returns two rows of unit norm for each bin: its centred rank, and the centred square of that.
   */
  private static DMatrixRMaj computeRankContrasts(DMatrixRMaj masses, int[] bins) {
    return Matrices.ofRows(
        2 * bins.length,
        masses.numRows,
        row -> {
          double[] values = CommonOps_DDRM.extractColumn(masses, bins[row / 2], null).data;
          double[] sorted = Arrays.stream(values).sorted().toArray();
          Arrays.setAll(
              values,
              i ->
                  Math.pow(
                      Sorting.countBelow(sorted, values[i]) - values.length / 2.0, 1 + row % 2));
          Subspace.centre(DMatrixRMaj.wrap(values.length, 1, values));
          return MathArrays.scale(
              1 / Math.max(Double.MIN_NORMAL, MathArrays.safeNorm(values)), values);
        });
  }

  private static DMatrixRMaj computeResiduals(DMatrixRMaj features, DMatrixRMaj targets) {
    DMatrixRMaj gram = Gemm.TN.multiply(features, features);
    double ridge = RIDGE * CommonOps_DDRM.trace(gram) / gram.numRows;
    IntStream.range(0, gram.numRows).forEach(k -> gram.add(k, k, ridge));
    DMatrixRMaj coefficients =
        Gemm.NN.multiply(
            Cholesky.of(gram).orElseThrow().invert(), Gemm.TN.multiply(features, targets));
    return CommonOps_DDRM.subtract(targets, Gemm.NN.multiply(features, coefficients), null);
  }
}
