package dev.wasserstein.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.oracle.labs.mlrg.olcut.util.Pair;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/** Data on which a model once gave a wrong number without an error. */
class RobustnessTest {
  private static final Grid LINE = Grid.of(12);
  private static final MeasureSpace HISTOGRAMS = MeasureSpace.histograms(LINE);
  private final SplittableRandom random = new SplittableRandom(1);

  private static Dataset<Regressor> label(
      MeasureSpace space, List<Measure> measures, ToDoubleFunction<Measure> target) {
    return space.dataset(measures, measures.stream().mapToDouble(target).toArray());
  }

  private static List<CylinderTrainer> listTrainers(MeasureSpace space) {
    return List.of(
        new TikhonovTrainer(space),
        TikhonovTrainer.builder(space).ridgeFunctions(128).build(),
        NetworkTrainer.builder(space).epochs(80).build());
  }

  @Test
  void oneFarAtomInTrainingChangesLittle() {
    List<Measure> clouds = new ArrayList<>(Problem.CLOUDS.measures(300, 1));
    double[] targets = clouds.stream().mapToDouble(Problem::truth).toArray();
    double[] coordinates = clouds.getFirst().support().coordinates();
    coordinates[0] = 1e4;
    clouds.set(0, clouds.getFirst().movedTo(Support.of(coordinates, 2)));
    for (CylinderTrainer trainer : listTrainers(Problem.CLOUDS.space)) {
      assertThat(
              Problem.error(
                  trainer.train(Problem.CLOUDS.space.dataset(clouds, targets)),
                  Problem.CLOUDS.data(200, 2)))
          .isLessThan(0.1);
    }
  }

  @Test
  void aNearlyConstantAxisCannotPushAPredictionFar() {
    MeasureSpace space = MeasureSpace.pointClouds(2);
    List<Measure> clouds =
        IntStream.range(0, 80)
            .mapToObj(i ->
                Measure.uniform(
                    new double[][] {
                      {random.nextGaussian(), i == 0 ? 1e-3 : 0}, {random.nextGaussian(), 0}
                    }))
            .toList();
    for (CylinderTrainer trainer : listTrainers(space)) {
      CylinderModel model =
          trainer.train(label(space, clouds, cloud -> cloud.mean()[0] > 0 ? 1 : 0));
      assertThat(model.evaluate(Measure.uniform(new double[][] {{1, 50}, {1, -3}})))
          .isBetween(0.0, 2.0);
    }
  }

  @Test
  void aBinWithAThousandthOfTheMassIsLearned() {
    Supplier<Measure> draw =
        () ->
            Measure.on(
                LINE,
                IntStream.range(0, 12)
                    .mapToDouble(bin -> random.nextDouble() * (bin == 7 ? 3e-3 : 1))
                    .toArray());
    Dataset<Regressor> train =
        label(HISTOGRAMS, Stream.generate(draw).limit(300).toList(), measure -> measure.mass(7));
    Dataset<Regressor> test =
        label(HISTOGRAMS, Stream.generate(draw).limit(100).toList(), measure -> measure.mass(7));
    for (CylinderTrainer trainer : listTrainers(HISTOGRAMS)) {
      assertThat(Problem.error(trainer.train(train), test)).isLessThan(0.2);
    }
  }

  @Test
  void distancesAreNeverNegativeOnUnfamiliarInputs() {
    Support grid = Problem.GRID.space.support().orElseThrow();
    List<Measure> atoms =
        IntStream.range(0, grid.size())
            .mapToObj(atom ->
                Measure.on(
                    grid,
                    IntStream.range(0, grid.size())
                        .mapToDouble(bin -> bin == atom ? 1 : 0)
                        .toArray()))
            .toList();
    TikhonovTrainer.Builder builder = TikhonovTrainer.builder(Problem.GRID.space);
    for (TikhonovTrainer trainer :
        List.of(
            builder.build(),
            builder.ridgeFunctions(0).build(),
            builder.ridgeFunctions(64).energy(0).ridge(0).build())) {
      assertThat(
              Arrays.stream(trainer.train(Problem.GRID.costs(80, 1, 2)).evaluate(atoms))
                  .min()
                  .orElseThrow())
          .isNotNegative();
    }
  }

  @Test
  void aBinThatNeverHasMassExplainsNothing() {
    List<Measure> measures =
        Stream.generate(() ->
                Measure.on(
                    LINE,
                    IntStream.range(0, 12)
                        .mapToDouble(bin -> bin == 11 ? 0 : random.nextDouble())
                        .toArray()))
            .limit(80)
            .toList();
    Dataset<Regressor> data = label(HISTOGRAMS, measures, measure -> measure.mean()[0]);
    for (CylinderTrainer trainer : listTrainers(HISTOGRAMS)) {
      Pair<String, Double> last =
          trainer
              .train(data)
              .getExcuse(data.getExample(0))
              .orElseThrow()
              .getScores()
              .get(MeasureSpace.DEFAULT_OUTPUT)
              .getLast();
      assertThat(last.getA()).isEqualTo("11");
      assertThat(last.getB()).isCloseTo(0, within(0.0));
    }
  }

  @Test
  void aCloudIsExplainedByItsAxesAndAtoms() {
    Dataset<Regressor> data =
        label(Problem.CLOUDS.space, Problem.CLOUDS.measures(100, 1), cloud -> cloud.mean()[1]);
    CylinderModel model = new TikhonovTrainer(Problem.CLOUDS.space).train(data);
    List<Pair<String, Double>> axes = model.getTopFeatures(2).get(MeasureSpace.DEFAULT_OUTPUT);
    assertThat(axes.getFirst().getA()).endsWith("1");
    assertThat(axes.getFirst().getB()).isGreaterThan(20 * axes.getLast().getB());
    Example<Regressor> example =
        model.space().example(Measure.uniform(new double[][] {{2, 1.5}, {3, 3.5}, {2.5, 2.5}}));
    assertThat(model.attributeToAtoms(example, MeasureSpace.DEFAULT_OUTPUT))
        .containsExactly(new double[] {-1 / 3.0, 1 / 3.0, 0}, within(0.03));
  }

  @Test
  void aGradientWeightOfZeroIgnoresTheLabels() {
    Dataset<Regressor> labelled = Problem.GRID.costs(60, 1, 2);
    Dataset<Regressor> values =
        Problem.GRID.space.dataset(Problem.GRID.measures(60, 1), Problem.targets(labelled));
    NetworkTrainer.Builder builder =
        NetworkTrainer.builder(Problem.GRID.space).epochs(10).gradientWeight(0);
    assertThat(Problem.predictions(builder.build().train(labelled), values))
        .isEqualTo(Problem.predictions(builder.build().train(values), values));
  }

  @Test
  void cloudsLargerThanASampleOfAtomsAreLearned() {
    MeasureSpace space = Problem.CLOUDS.space;
    CylinderModel model =
        NetworkTrainer.builder(space)
            .fitting(Fitting.PRECISE)
            .epochs(40)
            .build()
            .train(label(space, Problem.createLargeClouds(150, 600, 1), Problem::truth));
    assertThat(
            Problem.error(
                model, label(space, Problem.createLargeClouds(50, 600, 2), Problem::truth)))
        .isLessThan(0.15);
  }
}
