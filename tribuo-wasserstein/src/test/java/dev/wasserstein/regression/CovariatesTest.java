package dev.wasserstein.regression;

import static dev.wasserstein.regression.Problem.error;
import static dev.wasserstein.regression.Problem.predictions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.regression.Regressor;

class CovariatesTest {
  private static MeasureSpace space(Problem problem) {
    return problem.space.withCovariates(List.of("kelvin")).withTotalMass();
  }

  private static Dataset<Regressor> data(Problem problem, int count, long seed) {
    SplittableRandom random = new SplittableRandom(~seed);
    MeasureSpace space = space(problem);
    return Problem.dataset(
        space,
        problem.measures(count, seed).stream()
            .map(shape -> {
              double kelvin = random.nextDouble(290, 310);
              double logTotal = random.nextDouble(5, 8);
              Measure measure =
                  Measure.on(
                      shape.support(),
                      Arrays.stream(shape.masses()).map(m -> m * Math.exp(logTotal)).toArray());
              double target = shape.mean()[0] * (kelvin - 295) / 10 + logTotal;
              return space.example(measure, new double[] {kelvin}, new Regressor("y", target));
            })
            .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "TIKHONOV,GRID",
    "TIKHONOV,CLOUDS",
    "NETWORK,BINS",
    "NETWORK,CLOUDS",
    "ADVERSARIAL,GRID"
  })
  void covariatesAndTheTotalMassReachTheHead(Kind kind, Problem problem) {
    CylinderModel model = kind.on(problem, space(problem)).train(data(problem, 400, 1));
    Dataset<Regressor> test = data(problem, 100, 2);
    assertThat(error(model, test)).isLessThan(0.15);
    assertThat(predictions(Model.deserialize(model.serialize()).castModel(Regressor.class), test))
        .isEqualTo(predictions(model, test));
    assertThat(model.predict(test.getExample(3)).getOutput().getValues()[0])
        .isCloseTo(predictions(model, test)[3], within(1e-4));
  }

  @Test
  void theGradientDependsOnTheCovariates() {
    MeasureSpace space = space(Problem.CLOUDS);
    CylinderModel model = new TikhonovTrainer(space).train(data(Problem.CLOUDS, 400, 1));
    Measure cloud = space.measure(data(Problem.CLOUDS, 1, 2).getExample(0));
    for (double kelvin : new double[] {295, 305}) {
      double[][] gradient =
          model.gradient(space.example(cloud, new double[] {kelvin}, new Regressor("y", 0)), "y");
      assertThat(
              cloud.integrate(Arrays.stream(gradient).mapToDouble(vector -> vector[0]).toArray()))
          .isCloseTo((kelvin - 295) / 10, within(0.1));
    }
  }

  @Test
  void aMissingCovariateIsAnError() {
    CylinderModel model =
        Kind.TIKHONOV.on(Problem.GRID, space(Problem.GRID)).train(data(Problem.GRID, 50, 1));
    Measure measure = Problem.GRID.measures(1, 2).get(0);
    List<Example<Regressor>> bare = List.of(Problem.GRID.space.example(measure));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.predict(bare))
        .withMessageContaining("example 0: covariate 'kelvin' is missing");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.evaluate(measure))
        .withMessageContaining("[kelvin]");
  }

  @ParameterizedTest
  @CsvSource({"GRID", "CLOUDS"})
  void aMeasureIsReadAsItsExampleIs(Problem problem) {
    MeasureSpace space = problem.space.withTotalMass().withAxisTransforms(AxisTransform.arcsinh(2));
    List<Measure> measures = problem.measures(60, 1);
    Dataset<Regressor> data =
        space.dataset(
            measures,
            measures.stream().mapToDouble(m -> Problem.truth(m) + m.logTotalMass()).toArray());
    CylinderModel model = Kind.NETWORK.on(problem, space).train(data);
    assertThat(model.evaluate(measures)).containsExactly(predictions(model, data), within(1e-4));
  }

  @ParameterizedTest
  @CsvSource({"TIKHONOV", "NETWORK"})
  void whatWasConstantInTrainingMovesNoPredictionButIsNovel(Kind kind) {
    MeasureSpace space = space(Problem.GRID);
    List<Measure> normalised =
        Problem.GRID.measures(100, 1).stream()
            .map(m -> Measure.on(m.support(), m.masses()))
            .toList();
    Dataset<Regressor> data =
        Problem.dataset(
            space,
            normalised.stream()
                .map(m -> space.example(m, new double[] {300}, new Regressor("y", m.mean()[0])))
                .toList());
    Measure first = normalised.get(0);
    Measure heavy =
        Measure.on(first.support(), Arrays.stream(first.masses()).map(m -> 128 * m).toArray());
    Example<Regressor> other = space.example(heavy, new double[] {600}, new Regressor("y", 0));

    CylinderModel model = kind.on(Problem.GRID, space).train(data);

    assertThat(model.predict(other).getOutput().getValues())
        .containsExactly(model.predict(data.getExample(0)).getOutput().getValues(), within(1e-5));
    assertThat(new NoveltyTrainer(space).train(data).predict(other).getOutput().getValues()[0])
        .isGreaterThan(1);
  }
}
