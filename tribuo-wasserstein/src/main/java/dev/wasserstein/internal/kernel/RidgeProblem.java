package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.compute.Cholesky;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Weighted kernel ridge regression on some rows: minimizes Σ weight·error² + ridge·‖F‖².
 *
 * @param targets centred, one row for each example
 * @param groups a number that the rows of one group share
 */
@SuppressWarnings("ArrayRecordComponent")
record RidgeProblem(DMatrixRMaj targets, double[] weights, int[] groups, boolean areClasses) {
  /** Reads the targets of some rows in the units of {@code links}. */
  static RidgeProblem of(TrainingSet data, List<Link> links, int[] rows) {
    DMatrixRMaj targets = Matrices.selectRows(data.targets().values(), rows);
    Arrays.setAll(targets.data, i -> links.get(i % links.size()).standardize(targets.data[i]));
    return new RidgeProblem(
        targets,
        IntStream.of(rows).mapToDouble(data.inputs()::getWeight).toArray(),
        IntStream.of(rows).map(data.inputs()::getGroup).toArray(),
        data.targets().areClasses());
  }

  int size() {
    return weights.length;
  }

  RidgeProblem select(int[] indices) {
    return new RidgeProblem(
        Matrices.selectRows(targets, indices),
        Vectors.select(weights, indices),
        Vectors.select(groups, indices),
        areClasses);
  }

  private Cholesky factorize(DMatrixRMaj kernelMatrix, double ridge) {
    return Cholesky.ofRegularized(kernelMatrix, row -> ridge / weights[row]);
  }

  /** Returns the coefficients, one row for each example. */
  DMatrixRMaj solve(DMatrixRMaj kernelMatrix, double ridge) {
    return factorize(kernelMatrix, ridge).solve(targets);
  }

  /**
   * Returns each row's target minus the prediction of a fit without its group. With A the inverse
   * of the system and α the coefficients, that is A[g, g]⁻¹·α[g] for the rows g of a group.
   */
  DMatrixRMaj computeLeaveOutResiduals(DMatrixRMaj kernelMatrix, double ridge) {
    DMatrixRMaj inverse = factorize(kernelMatrix, ridge).invert();
    DMatrixRMaj residuals = Gemm.NN.multiply(inverse, targets);
    for (List<Integer> group :
        IntStream.range(0, size())
            .boxed()
            .collect(Collectors.groupingBy(row -> groups[row]))
            .values()) {
      int[] rows = group.stream().mapToInt(Integer::intValue).toArray();
      DMatrixRMaj block =
          CommonOps_DDRM.extract(inverse, rows, rows.length, rows, rows.length, null);
      DMatrixRMaj solution = Matrices.selectRows(residuals, rows);
      if (rows.length == 1) {
        CommonOps_DDRM.divide(solution, block.get(0));
      } else {
        solution = Cholesky.ofRegularized(block, _ -> 1e-14 * block.get(0)).solve(solution);
      }
      Matrices.scatterRows(solution, rows, residuals);
    }
    return residuals;
  }

  /** Returns the weighted mean of the residuals' squares for classes, and else of their sizes. */
  double computeError(DMatrixRMaj residuals) {
    double sum = 0;
    for (int i = 0; i < residuals.data.length; i++) {
      sum +=
          weights[i / residuals.numCols]
              * Math.abs(residuals.data[i])
              * (areClasses ? Math.abs(residuals.data[i]) : 1);
    }
    return sum / residuals.data.length;
  }
}
