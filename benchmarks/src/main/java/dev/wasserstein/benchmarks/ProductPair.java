package dev.wasserstein.benchmarks;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.SmoothWasserstein;
import java.util.Random;
import java.util.function.Supplier;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_DDRM;

/**
 * Two uniform measures of full rank whose smoothed distance is known from distances on the line.
 * They are products, turned by one rotation. At p = 2 the factors' squared distances add; at any
 * other p they differ in the first factor alone.
 */
record ProductPair(Measure mu, Measure nu, double truth) {
  /**
   * Each factor has {@code atoms} standard normal atoms. If they are {@code centred}, the means
   * give no part of the distance away.
   */
  static ProductPair draw(
      SmoothWasserstein distance, int dimension, int atoms, boolean centred, Random random) {
    Supplier<double[][]> factor =
        () ->
            centred
                ? Law.NORMAL.sampleWithMeanAt(0, atoms, 1, random)
                : Law.NORMAL.sample(atoms, 1, random);
    int size = (int) Math.round(Math.pow(atoms, dimension));
    DMatrixRMaj x = new DMatrixRMaj(size, dimension);
    DMatrixRMaj y = x.createLike();
    double truth = 0;
    for (int axis = 0, stride = 1; axis < dimension; axis++, stride *= atoms) {
      double[][] first = factor.get();
      double[][] second = axis == 0 || distance.order() == 2 ? factor.get() : first;
      truth = Math.hypot(truth, distance.distance(Measure.uniform(first), Measure.uniform(second)));
      for (int i = 0; i < size; i++) {
        x.set(i, axis, first[i / stride % atoms][0]);
        y.set(i, axis, second[i / stride % atoms][0]);
      }
    }
    DMatrixRMaj rotation = RandomMatrices_DDRM.orthogonal(dimension, dimension, random);
    return new ProductPair(
        uniform(Gemm.NN.multiply(x, rotation)), uniform(Gemm.NN.multiply(y, rotation)), truth);
  }

  private static Measure uniform(DMatrixRMaj points) {
    return Measure.uniform(points.get2DData());
  }
}
