package dev.wasserstein.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.util.Vectors;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;

class RidgeProblemTest {
  @Test
  void leaveOutResidualsEqualThoseOfRefitsWithoutEachGroup() {
    SplittableRandom random = new SplittableRandom(1);
    int size = 30;
    DMatrixRMaj points = Matrices.widen(Matrices.normal(size, 3, 0.5, random));
    int[] groups = random.ints(size, 0, 16).toArray();
    RidgeProblem problem =
        new RidgeProblem(
            Matrices.widen(Matrices.normal(size, 2, 1, random)),
            random.doubles(size, 0.2, 3).toArray(),
            groups,
            false);
    Kernel kernel = new Kernel(true, 2);

    DMatrixRMaj residuals =
        problem.computeLeaveOutResiduals(
            kernel.computeMatrix(Kernel.computeDistances(points, points)), 0.01);

    for (int row = 0; row < size; row++) {
      int group = groups[row];
      int[] others = IntStream.range(0, size).filter(i -> groups[i] != group).toArray();
      DMatrixRMaj centres = Matrices.selectRows(points, others);
      DMatrixRMaj coefficients =
          problem
              .select(others)
              .solve(kernel.computeMatrix(Kernel.computeDistances(centres, centres)), 0.01);
      DMatrixRMaj predictions =
          Evaluator.apply(
              input -> kernel.expand(input.apply(new Operator.Distances(centres)), coefficients),
              points);
      assertThat(Matrices.getRow(residuals, row))
          .containsExactly(
              Vectors.subtract(
                  Matrices.getRow(problem.targets(), row), Matrices.getRow(predictions, row)),
              within(1e-7));
    }
  }
}
