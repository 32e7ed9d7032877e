package dev.wasserstein.benchmarks;

import dev.wasserstein.internal.compute.Gemm;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.hipparchus.util.KthSelector;
import org.hipparchus.util.MathArrays;
import org.tribuo.util.Util;

/**
 * The baseline for the smooth tests: a permutation test of the maximum mean discrepancy (Gretton et
 * al., 2012), with the kernel exp(−|x − y|²/m²) for the median distance m between pooled points.
 */
final class GaussianMmd {
  private GaussianMmd() {}

  /** Returns the p-value for two samples of one size. */
  static double pValue(
      double[][] first, double[][] second, int resamples, SplittableRandom random) {
    double[][] points =
        Stream.concat(Arrays.stream(first), Arrays.stream(second)).toArray(double[][]::new);
    int size = points.length;
    double[] kernel = new double[size * size];
    Arrays.setAll(kernel, i -> MathArrays.distance(points[i / size], points[i % size]));
    double median = new KthSelector().select(kernel.clone(), null, (size * size + size) / 2);
    Arrays.setAll(kernel, i -> Math.exp(-Math.pow(kernel[i] / median, 2)));

    DMatrixRMaj signs = new DMatrixRMaj(resamples + 1, size);
    int[] order = IntStream.range(0, size).toArray();
    for (int row = 0; row <= resamples; row++) {
      for (int i = 0; i < size; i++) {
        signs.set(row, order[i], i < first.length ? 1 : -1);
      }
      Util.randpermInPlace(order, random);
    }
    DMatrixRMaj terms = Gemm.NN.multiply(signs, DMatrixRMaj.wrap(size, size, kernel));
    CommonOps_DDRM.elementMult(terms, signs);
    double[] statistics = CommonOps_DDRM.sumRows(terms, null).data;
    return Arrays.stream(statistics).filter(s -> s >= statistics[0]).count() / (resamples + 1.0);
  }
}
