package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.Trainer;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.baseline.DummyRegressionTrainer;

class FoldsTest {
  private static final MeasureSpace SPACE = MeasureSpace.pointClouds(1);

  /** Examples i, i + 3 and so on form a group, whose target is 1, 2 or 6. */
  private static Dataset<Regressor> threeGroups() {
    Dataset<Regressor> data =
        SPACE.dataset(Fixtures.clouds(1, 6, 1), new double[] {1, 2, 6, 1, 2, 6});
    IntStream.range(0, 6).forEach(i -> data.getExample(i).setMetadataValue(Groups.KEY, i % 3));
    return data;
  }

  @Test
  void predictsEachGroupFromTheOthers() {
    Dataset<Regressor> data = threeGroups();
    for (Folds folds : List.of(Folds.of(SPACE, data, 3), Folds.byMetadata(data, Groups.KEY))) {
      Validation validation = folds.validate(DummyRegressionTrainer.createMeanTrainer());
      assertThat(validation.predictions())
          .extracting(prediction -> prediction.getOutput().getValues()[0])
          .containsExactly(4.0, 3.5, 1.5, 4.0, 3.5, 1.5);
      assertThat(validation.mae()).isCloseTo((3 + 1.5 + 4.5) / 3, within(1e-12));
      assertThat(RelativeError.MEAN.of(validation.predictions()))
          .isCloseTo((3 + 0.75 + 0.75) / 3, within(1e-12));
      assertThat(RelativeError.POOLED.of(validation.predictions())).isCloseTo(1, within(1e-12));
    }
    assertRejected(() -> Folds.of(SPACE, data, 4), "4 folds");
    assertRejected(() -> Folds.byMetadata(data, "fold"), "example 0", "'fold'");
  }

  @Test
  void ranksByTheChosenError() {
    Folds folds = Folds.of(SPACE, threeGroups(), 3);
    Map<String, Trainer<Regressor>> trainers = new HashMap<>();
    List.of(1, 2, 9)
        .forEach(c -> trainers.put("always " + c, DummyRegressionTrainer.createConstantTrainer(c)));
    assertThat(folds.rank(trainers))
        .extracting(Validation::name)
        .containsExactly("always 2", "always 1", "always 9");
    assertThat(folds.rank(trainers, v -> RelativeError.MEAN.of(v.predictions())).get(0).trainer())
        .isSameAs(trainers.get("always 1"));
  }

  @Test
  void relativeErrorIsATribuoMetricThatNeverDividesByZero() {
    Dataset<Regressor> data =
        SPACE.dataset(
            Fixtures.clouds(1, 2, 1), Map.of("a", new double[] {0, 4}, "b", new double[] {-1, 2}));
    Model<Regressor> model = DummyRegressionTrainer.createConstantTrainer(1).train(data);
    assertThat(RelativeError.MEAN.of(model.predict(data), "b")).isEqualTo((2 + 0.5) / 2);
    assertThat(RelativeError.POOLED.compute(RelativeError.POOLED.createContext(model, data)))
        .isEqualTo(1);
    assertRejected(() -> RelativeError.MEAN.of(model.predict(data)), "example 0", "'a'", "POOLED");
  }

  @Test
  void replicatesWithOneIdStayInOneFold() {
    MeasureSpace space = MeasureSpace.pointClouds(2);
    Dataset<Regressor> data = space.dataset(Fixtures.clouds(2, 60, 1), new double[60]);
    IntStream.range(0, 60)
        .forEach(i -> data.getExample(i).setMetadataValue(Example.NAME, "s" + i % 12));
    data.shuffle(true);
    Folds folds = Folds.of(space, data, 4);

    for (int fold = 0; fold < 4; fold++) {
      assertThat(
              folds.test(fold).getData().stream()
                  .map(e -> e.getMetadataValue(Example.NAME))
                  .distinct())
          .hasSize(3);
    }
  }
}
