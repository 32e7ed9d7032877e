package dev.wasserstein.smooth;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_DDRM;

/** Seeded samples and measures whose distances are known. */
final class Samples {
  private Samples() {}

  /** Returns normal points whose mean is {@code shift} along the first axis. */
  static double[][] normal(
      int size, int dimension, double shift, double scale, RandomGenerator random) {
    double[][] points = new double[size][dimension];
    for (double[] point : points) {
      Arrays.setAll(point, axis -> random.nextGaussian(axis == 0 ? shift : 0, scale));
    }
    return points;
  }

  static Measure cloud(int size, int dimension, RandomGenerator random) {
    return Measure.of(
        normal(size, dimension, 0, 1, random), random.doubles(size, 0.2, 1).toArray());
  }

  static Measure translated(Measure mu, double... shift) {
    return Measures.moved(mu, Measures.offsets(mu, Arrays.stream(shift).map(x -> -x).toArray()));
  }

  static Measure rotated(Measure mu, long seed) {
    int dimension = mu.dimension();
    DMatrixRMaj rotation = RandomMatrices_DDRM.orthogonal(dimension, dimension, new Random(seed));
    return Measures.moved(
        mu, Gemm.NN.multiply(Measures.offsets(mu, new double[dimension]), rotation));
  }

  /** Returns the product of measures on the line. */
  static Measure product(List<Measure> factors) {
    int size = factors.stream().mapToInt(Measure::size).reduce(1, (a, b) -> a * b);
    double[][] points = new double[size][factors.size()];
    double[] masses = new double[size];
    for (int i = 0; i < size; i++) {
      masses[i] = 1;
      int rest = i;
      for (int axis = 0; axis < factors.size(); axis++) {
        Measure factor = factors.get(axis);
        points[i][axis] = factor.support().coordinate(rest % factor.size(), 0);
        masses[i] *= factor.mass(rest % factor.size());
        rest /= factor.size();
      }
    }
    return Measure.of(points, masses);
  }
}
