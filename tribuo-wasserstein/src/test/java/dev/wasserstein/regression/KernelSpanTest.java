package dev.wasserstein.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

class KernelSpanTest {
  @ParameterizedTest
  @EnumSource
  void aSmoothTargetIsLearnedFromFewExamples(Problem problem) {
    assertThat(
            Problem.error(
                new TikhonovTrainer(problem.space).train(problem.data(150, 1)),
                problem.data(200, 2)))
        .isLessThan(0.1);
  }

  /** At the minimum, scaling the function about the targets' mean changes the objective by zero. */
  @ParameterizedTest
  @EnumSource
  void theEnergyBalancesTheResiduals(Problem problem) {
    double lambda = 0.3;
    Dataset<Regressor> data = problem.data(50, 1);
    CylinderModel model = TikhonovTrainer.builder(problem.space).energy(lambda).build().train(data);
    double[] targets = Problem.targets(data);
    double[] values = Problem.predictions(model, data);
    double mean = Arrays.stream(targets).average().orElseThrow();
    double pull =
        IntStream.range(0, targets.length)
            .mapToDouble(i -> (targets[i] - values[i]) * (values[i] - mean))
            .average()
            .orElseThrow();
    double energy =
        problem.measures(50, 1).stream().mapToDouble(model::energy).average().orElseThrow();
    assertThat(lambda * energy / pull).isBetween(0.8, 1.2);
  }

  @Test
  void moreExamplesThanCentresAreAllUsed() {
    CylinderModel model =
        new TikhonovTrainer(Problem.GRID.space).train(Problem.GRID.noisyData(4500, 1, 0.5));
    assertThat(model.report().figure("functions")).isLessThanOrEqualTo(2 * 4096);
    assertThat(Problem.error(model, Problem.GRID.data(200, 2))).isLessThan(0.03);
  }

  @Test
  void replicatesDoNotHideNoiseFromTheSelection() {
    SplittableRandom random = new SplittableRandom(1);
    Dataset<Regressor> data = Replicates.create(40, 5, random, _ -> random.nextGaussian());
    assertThat(new TikhonovTrainer(Replicates.SPACE).train(data).report().figure("leave-out error"))
        .isGreaterThan(0.5);
  }

  @Test
  void theAutoTrainerIsReproducibleAndUnchangedBySplittingAtoms() {
    Dataset<Regressor> data = Problem.CLOUDS.noisyData(60, 1, 0.5);
    AutoTrainer.Builder builder = AutoTrainer.builder(Problem.CLOUDS.space).budget(0.2);
    CylinderModel model = builder.build().train(data);
    Dataset<Regressor> test = Problem.CLOUDS.data(100, 2);
    assertThat(Problem.error(model, test)).isLessThan(0.25);
    assertThat(model.report().figure("networks")).isBetween(2.0, 3.0);
    assertThat(Problem.predictions(Threads.limit(1, () -> builder.build().train(data)), test))
        .isEqualTo(Problem.predictions(model, test));
    assertThat(
            model.evaluate(
                Measure.of(new double[][] {{3, 2}, {1, 2}, {3, 2}}, new double[] {1, 2, 3})))
        .isCloseTo(
            model.evaluate(Measure.of(new double[][] {{1, 2}, {3, 2}}, new double[] {1, 2})),
            within(1e-4));
    assertThat(builder.budget(0).build().train(data).report().figureNames())
        .doesNotContain("networks");
  }
}
