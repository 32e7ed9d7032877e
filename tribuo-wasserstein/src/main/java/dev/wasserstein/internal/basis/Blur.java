package dev.wasserstein.internal.basis;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Gaussian smoothing of functions on a fixed support. Since ∫φ d(μ∗γ) = ∫(φ∗γ) dμ, it stands for
 * smoothing the measures, and costs nothing at prediction. Each bin's weights sum to one, so no
 * mass leaves the support.
 */
public final class Blur {
  private static final int LONGEST_KERNEL = 8192;

  private Blur() {}

  /** Checks a trainer's smoothing option. */
  public static void check(MeasureSpace space, double sigma) {
    if (Checks.atLeast("the smoothing", sigma, 0.0) > 0 && space.support().isPresent()) {
      Support support = space.support().get();
      int size =
          support instanceof Grid grid
              ? IntStream.of(grid.shape()).max().orElseThrow()
              : support.size();
      Checks.require(
          size <= LONGEST_KERNEL,
          "smoothing allows %d irregular bins, or as many on each axis of a grid, but there are %d",
          LONGEST_KERNEL,
          size);
    }
  }

  /** Returns the smoothed functions, one a row. A grid is smoothed one axis after another. */
  public static DMatrixRMaj of(DMatrixRMaj functions, Support support, double sigma) {
    if (sigma == 0) {
      return functions;
    }
    if (!(support instanceof Grid grid)) {
      return Gemm.NT.multiply(functions, kernel(support, sigma));
    }
    // Each turn smooths the last axis and moves it to the front, ahead of the functions' index.
    DMatrixRMaj values = functions;
    for (int axis = grid.dimension() - 1; axis >= 0; axis--) {
      int length = grid.length(axis);
      values =
          Gemm.NT.multiply(
              kernel(Grid.of(length).withSpacing(grid.spacing(axis)), sigma),
              DMatrixRMaj.wrap(values.getNumElements() / length, length, values.data));
    }
    return CommonOps_DDRM.transpose(
        DMatrixRMaj.wrap(grid.size(), functions.numRows, values.data), null);
  }

  private static DMatrixRMaj kernel(Support points, double sigma) {
    int size = points.size();

    return Matrices.ofRows(
        size,
        size,
        from -> {
          double[] weights =
              IntStream.range(0, size).mapToDouble(to -> weight(points, from, to, sigma)).toArray();
          double total = Arrays.stream(weights).sum();
          return Arrays.stream(weights).map(weight -> weight / total).toArray();
        });
  }

  private static double weight(Support points, int from, int to, double sigma) {
    double square = 0;
    for (int axis = 0; axis < points.dimension(); axis++) {
      square += Math.pow((points.coordinate(from, axis) - points.coordinate(to, axis)) / sigma, 2);
    }
    return Math.exp(-square / 2);
  }
}
