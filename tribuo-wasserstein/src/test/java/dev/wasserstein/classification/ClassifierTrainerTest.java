package dev.wasserstein.classification;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.data.Folds;
import dev.wasserstein.data.LabelFolds;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tribuo.Dataset;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.classification.ensemble.FullyWeightedVotingCombiner;
import org.tribuo.classification.evaluation.LabelEvaluator;
import org.tribuo.ensemble.BaggingTrainer;
import org.tribuo.evaluation.CrossValidation;

class ClassifierTrainerTest {
  private static final Grid LINE = Grid.of(5);
  private static final MeasureSpace SPACE = MeasureSpace.histograms(LINE);
  private static final List<String> CLASSES = List.of("common", "other", "rare");

  private final SplittableRandom random = new SplittableRandom(1);
  private final ClassifierTrainer.Builder builder = ClassifierTrainer.builder(SPACE).budget(0);

  @TempDir Path directory;

  private static double[] computeProbabilities(Measure measure) {
    return MathArrays.normalizeArray(
        new double[] {
          1, Math.exp(8 * (measure.mean()[0] - 2) - 1), Math.exp(12 * measure.mass(2) - 5)
        },
        1);
  }

  private Dataset<Label> draw(int count) {
    List<Measure> measures =
        Stream.generate(() -> Measure.on(LINE, random.doubles(5).toArray())).limit(count).toList();
    return SPACE.classificationDataset(
        measures,
        measures.stream()
            .map(ClassifierTrainerTest::computeProbabilities)
            .map(probabilities -> {
              double level = random.nextDouble();
              return CLASSES.get(
                  level < probabilities[0]
                      ? 0
                      : level < probabilities[0] + probabilities[1] ? 1 : 2);
            })
            .toList());
  }

  private static double computeMeanProbability(
      ClassifierModel model, Dataset<Label> data, String name) {
    return model.predict(data).stream()
        .mapToDouble(prediction -> prediction.getOutputScores().get(name).getScore())
        .average()
        .orElseThrow();
  }

  @Test
  void probabilitiesAreNearTheTrueOnesAndSetsCover() {
    ClassifierModel model = builder.budget(0.15).coverageLevel(0.9).build().train(draw(1200));
    List<Prediction<Label>> predictions = model.predict(draw(2000));
    double error =
        predictions.stream()
            .mapToDouble(prediction ->
                MathArrays.distance1(
                        computeProbabilities(SPACE.measure(prediction.getExample())),
                        CLASSES.stream()
                            .mapToDouble(name -> prediction.getOutputScores().get(name).getScore())
                            .toArray())
                    / 2)
            .average()
            .orElseThrow();
    // The class frequencies alone would be off by about 0.3.
    assertThat(error).isLessThan(0.08);
    assertThat(
            predictions.stream()
                .filter(prediction ->
                    model
                        .predictSet(prediction)
                        .contains(prediction.getExample().getOutput().getLabel()))
                .count())
        .isBetween(1720L, 1880L);
  }

  @Test
  void weightsAndBalancingRaiseARareClass() {
    Dataset<Label> data = draw(300);
    double plain = computeMeanProbability(builder.build().train(data), data, "rare");
    assertThat(
            computeMeanProbability(
                ClassifierTrainer.builder(SPACE).budget(0).balanceClasses(true).build().train(data),
                data,
                "rare"))
        .isGreaterThan(2 * plain);
    data.forEach(
        example -> example.setWeight(example.getOutput().getLabel().equals("rare") ? 10 : 1));
    assertThat(computeMeanProbability(builder.build().train(data), data, "rare"))
        .isGreaterThan(2 * plain);
  }

  @Test
  void tribuosCrossValidationAndBaggingBeatTheMajorityClass() {
    Dataset<Label> data = draw(200);
    assertThat(new CrossValidation<>(builder.build(), data, new LabelEvaluator(), 2).evaluate())
        .hasSize(2)
        .allSatisfy(fold -> assertThat(fold.getA().accuracy()).isGreaterThan(0.65));
    assertThat(
            new LabelEvaluator()
                .evaluate(
                    new BaggingTrainer<>(builder.build(), new FullyWeightedVotingCombiner(), 3)
                        .train(data),
                    draw(500))
                .accuracy())
        .isGreaterThan(0.7);
  }

  @Test
  void stratifiedFoldsShareEachClass() {
    Dataset<Label> data = draw(200);
    LabelFolds folds = Folds.stratify(SPACE, data, 4);
    IntSummaryStatistics rareCounts =
        IntStream.range(0, 4)
            .map(fold ->
                (int)
                    folds.test(fold).getData().stream()
                        .filter(example -> example.getOutput().getLabel().equals("rare"))
                        .count())
            .summaryStatistics();
    assertThat(rareCounts.getMax() - rareCounts.getMin()).isLessThanOrEqualTo(1);
    assertThat(folds.predictHeldOut(builder.build()).stream().map(Prediction::getExample))
        .containsExactlyElementsOf(data.getData());
  }

  @Test
  void aSavedModelAndItsProvenanceGiveTheSamePredictions() throws IOException {
    Dataset<Label> data = draw(100);
    ClassifierModel model = builder.coverageLevel(0.8).build().train(data);
    model.serializeToFile(directory.resolve("model"));
    ClassifierModel loaded = ClassifierModel.load(directory.resolve("model"));
    ClassifierTrainer configured =
        Protos.instantiate(loaded.getProvenance().getTrainerProvenance(), ClassifierTrainer.class);
    double expected = computeMeanProbability(model, data, "other");
    assertThat(computeMeanProbability(loaded, data, "other")).isEqualTo(expected);
    assertThat(computeMeanProbability(configured.train(data), data, "other")).isEqualTo(expected);
    assertThat(loaded.coverageLevel()).hasValue(0.8);
  }

  @Test
  void oneClassIsRejected() {
    List<Measure> measures = draw(3).getData().stream().map(SPACE::measure).toList();
    assertRejected(
        () -> builder.build().train(SPACE.classificationDataset(measures, List.of("a", "a", "a"))),
        "at least two classes",
        "[a]");
  }
}
