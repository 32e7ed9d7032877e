package dev.wasserstein.internal.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.internal.compute.Eigensystem;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_FDRM;
import org.junit.jupiter.api.Test;

class OptimizerTest {
  private static final int SIZE = 12;
  private static final int STEPS = 1000;

  /**
   * Returns the share of the loss that is left on a quadratic with rotated curvatures over four
   * decades.
   */
  private static double minimizeQuadratic(boolean preconditioned) {
    SplittableRandom random = new SplittableRandom(1);
    DMatrixRMaj noise = Matrices.widen(Matrices.normal(SIZE, SIZE, 1, random));
    DMatrixRMaj root = Eigensystem.of(Gemm.TN.multiply(noise, noise)).vectors(SIZE, 0);
    CommonOps_DDRM.multCols(
        root, IntStream.range(0, SIZE).mapToDouble(k -> Math.pow(10, -2.0 * k / SIZE)).toArray());
    FMatrixRMaj curvature = Matrices.narrow(Gemm.NT.multiply(root, root));
    FMatrixRMaj weights = Matrices.normal(SIZE, 16, 1, random);
    double start = NormOps_FDRM.normF(weights);
    Optimizer optimizer = new Optimizer(weights, 16);
    for (int step = 0; step < STEPS; step++) {
      optimizer.step(
          Gemm.NN.multiply(curvature, weights),
          0.1 * (1 - step / (double) STEPS),
          0,
          preconditioned);
    }
    return NormOps_FDRM.normF(weights) / start;
  }

  @Test
  void thePreconditionerSolvesAQuadraticOnWhichAdamStalls() {
    assertThat(minimizeQuadratic(true)).isLessThan(0.02);
    assertThat(minimizeQuadratic(false)).isGreaterThan(0.04);
  }

  @Test
  void weightsOfOneRowDecayAndBiasesDoNot() {
    Dense layer =
        new Dense(
            FMatrixRMaj.wrap(1, 2, new float[] {1, 1}), FMatrixRMaj.wrap(1, 2, new float[] {1, 1}));
    ParameterSet parameters =
        new ParameterSet(Network.identity(1).append(layer).listParameters(), 2);
    parameters.update(List.of(parameters.createGradients()), new StepConfig(0.1, 2, false, 1));
    assertThat(layer.weights().data).containsExactly(new float[] {0.8f, 0.8f}, within(1e-6f));
    assertThat(layer.bias().data).containsExactly(new float[] {1, 1}, within(1e-6f));
  }
}
