package dev.wasserstein.regression;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.regression.Regressor;

class CoverageTest {
  private static final int DRAWS = 200;

  @ParameterizedTest
  @CsvSource({"15, false", "15, true", "30, false", "30, true", "100, false", "100, true"})
  void intervalsCoverNewGroups(int groupCount, boolean shuffled) {
    List<Double> coverages =
        Parallel.map(
            DRAWS,
            draw -> {
              SplittableRandom random = new SplittableRandom(draw * 1000L + groupCount);
              ToDoubleFunction<Measure> target =
                  measure -> measure.mean()[0] + random.nextGaussian();
              Dataset<Regressor> data = Replicates.create(groupCount, 2, random, target);
              data.shuffle(shuffled);
              // With no penalty the trainer memorizes its groups, so a leak would shrink the
              // intervals.
              TikhonovTrainer trainer =
                  TikhonovTrainer.builder(Replicates.SPACE)
                      .ridgeFunctions(32)
                      .energy(0)
                      .ridge(1e-9)
                      .build();
              return computeCoverage(
                  ConformalModel.train(trainer, Replicates.SPACE, data, 0.9),
                  Replicates.create(40, 1, random, target).getData());
            });
    double coverage = coverages.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    assertThat(coverage).isBetween(0.88, 0.96);
  }

  private static double computeCoverage(ConformalModel model, List<Example<Regressor>> examples) {
    return examples.stream()
        .mapToInt(example -> {
          Interval interval = model.interval(example);
          double target = example.getOutput().getValues()[0];
          return interval.lower() <= target && target <= interval.upper() ? 1 : 0;
        })
        .average()
        .orElseThrow();
  }

  @Test
  void tooFewGroupsAreAnErrorThatCountsThem() {
    Dataset<Regressor> data =
        Replicates.create(10, 10, new SplittableRandom(1), measure -> measure.mean()[0]);
    assertRejected(
        () ->
            ConformalModel.train(
                new TikhonovTrainer(Replicates.SPACE), Replicates.SPACE, data, 0.9),
        "14 in all",
        "there are 10");
  }

  @Test
  void widthsFollowNoiseThatVariesTenfold() {
    SplittableRandom random = new SplittableRandom(1);
    // The mean lies between 1 and 4, so the deviation runs from 0.2 to 2.
    ToDoubleFunction<Measure> deviation =
        measure -> 0.2 * Math.pow(10, (measure.mean()[0] - 1) / 3);
    IntFunction<Dataset<Regressor>> draw =
        count -> {
          List<Measure> measures = Problem.CLOUDS.measures(count, count);
          return Problem.CLOUDS.space.dataset(
              measures,
              measures.stream()
                  .mapToDouble(measure ->
                      random.nextGaussian(Problem.truth(measure), deviation.applyAsDouble(measure)))
                  .toArray());
        };
    ConformalModel model =
        ConformalModel.train(
            Kind.TIKHONOV.on(Problem.CLOUDS), Problem.CLOUDS.space, draw.apply(1500), 0.9);
    List<Example<Regressor>> test =
        draw.apply(4000).getData().stream()
            .sorted(
                Comparator.comparingDouble(
                    example -> deviation.applyAsDouble(model.space().measure(example))))
            .toList();
    for (int quintile = 0; quintile < 5; quintile++) {
      double coverage = computeCoverage(model, test.subList(800 * quintile, 800 * (quintile + 1)));
      assertThat(coverage).isBetween(0.85, 0.97);
    }
    assertThat(model.getProvenance().getClassName()).isEqualTo(ConformalModel.class.getName());
    assertThat(model.getProvenance().getInstanceProvenance().getMap())
        .containsKeys("level", "calibration-data");
    assertThat(((ConformalModel) Model.deserialize(model.serialize())).interval(test.getFirst()))
        .isEqualTo(model.interval(test.getFirst()));
  }
}
