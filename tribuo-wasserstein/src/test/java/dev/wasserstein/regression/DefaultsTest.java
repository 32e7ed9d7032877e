package dev.wasserstein.regression;

import static dev.wasserstein.regression.Problem.error;
import static dev.wasserstein.regression.Problem.predictions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.internal.basis.Blur;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

/** The trainers that learn any function, on awkward data. */
class DefaultsTest {
  private static final Problem GRID = Problem.GRID;

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "POTENTIAL")
  void unitsOfCoordinatesAndTargetsDoNotMatter(Kind kind) {
    CylinderModel model = kind.on(Problem.CLOUDS).train(inOtherUnits(300, 1));
    assertThat(error(model, inOtherUnits(100, 2))).isLessThan(0.15);
  }

  private static Dataset<Regressor> inOtherUnits(int count, long seed) {
    List<Measure> clouds = Problem.CLOUDS.measures(count, seed);
    return Problem.CLOUDS.space.dataset(
        clouds.stream()
            .map(cloud ->
                Measure.on(
                    Support.of(
                        Arrays.stream(cloud.support().coordinates())
                            .map(x -> 1e6 + 1e-3 * x)
                            .toArray(),
                        2),
                    cloud.masses()))
            .toList(),
        clouds.stream().mapToDouble(cloud -> 1e-12 * (5 - Problem.truth(cloud))).toArray());
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "POTENTIAL")
  void outputsKeepTheirNamesAndScales(Kind kind) {
    List<Measure> measures = GRID.measures(300, 1);
    Map<String, double[]> targets =
        Map.of(
            "p2", measures.stream().mapToDouble(m -> 1000 * m.mean()[0]).toArray(),
            "p10", measures.stream().mapToDouble(m -> -m.mean()[1]).toArray());
    CylinderModel model = kind.on(GRID).train(GRID.space.dataset(measures, targets));
    assertThat(model.evaluate(measures, "p2")).containsExactly(targets.get("p2"), within(250.0));
    assertThat(model.evaluate(measures, "p10")).containsExactly(targets.get("p10"), within(0.25));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.evaluate(measures))
        .withMessageContaining("[p10, p2]");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "POTENTIAL")
  void weightsDecideWhichExamplesCount(Kind kind) {
    List<Measure> measures = GRID.measures(400, 1);
    Dataset<Regressor> data =
        GRID.space.dataset(
            measures,
            IntStream.range(0, 400)
                .mapToDouble(i -> i % 2 == 0 ? Problem.truth(measures.get(i)) : 0)
                .toArray());
    IntStream.range(0, 200).forEach(i -> data.getExample(2 * i + 1).setWeight(1e-3f));
    assertThat(error(kind.on(GRID).train(data), GRID.data(100, 2))).isLessThan(0.25);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "POTENTIAL")
  void aConstantTargetIsReturnedAsItIs(Kind kind) {
    double[] sevens = IntStream.range(0, 30).mapToDouble(i -> 7).toArray();
    Dataset<Regressor> data = GRID.space.dataset(GRID.measures(30, 1), sevens);
    assertThat(predictions(kind.on(GRID).train(data), data)).containsExactly(sevens, within(1e-4));
  }

  @Test
  void fiftyExamplesNeedNoOptions() {
    CylinderModel model = new NetworkTrainer(Problem.BINS.space).train(Problem.BINS.data(50, 1));
    assertThat(error(model, Problem.BINS.data(200, 2))).isLessThan(0.2);
  }

  @ParameterizedTest
  @EnumSource
  void gradientLabelsLowerTheErrorOnMostDraws(Problem problem) {
    Dataset<Regressor> test = problem.costs(200, 100, 2);
    NetworkTrainer.Builder builder = NetworkTrainer.builder(problem.space).width(32).epochs(200);
    NetworkTrainer with = builder.build();
    NetworkTrainer without = builder.gradientWeight(0).build();
    double[] ratios =
        IntStream.rangeClosed(1, 11)
            .mapToObj(seed -> problem.costs(50, seed, 2))
            .mapToDouble(
                train -> error(with.train(train), test) / error(without.train(train), test))
            .sorted()
            .toArray();
    assertThat(ratios[ratios.length / 2]).isLessThan(0.8);
  }

  @Test
  void noisyTargetsAreFittedCautiouslyAndExactOnesPrecisely() {
    NetworkTrainer.Builder builder = NetworkTrainer.builder(GRID.space).width(32);
    NetworkTrainer trainer = builder.build();
    CylinderModel pressed =
        builder.fitting(Fitting.PRECISE).build().train(GRID.noisyData(300, 1, 2));
    CylinderModel noisy = trainer.train(GRID.noisyData(300, 1, 2));
    assertThat(noisy.report().figure("cautious")).isOne();
    double[] errors =
        IntStream.rangeClosed(1, 5)
            .mapToDouble(
                seed -> error(trainer.train(GRID.noisyData(300, seed, 2)), GRID.data(200, 2)))
            .sorted()
            .toArray();
    assertThat(errors[2]).isLessThan(0.25);
    assertThat(error(noisy, GRID.data(200, 2))).isLessThan(0.8 * error(pressed, GRID.data(200, 2)));
    assertThat(
            builder
                .fitting(Fitting.AUTOMATIC)
                .epochs(40)
                .build()
                .train(GRID.data(2000, 1))
                .report()
                .figure("cautious"))
        .isZero();
  }

  @Test
  void theEnergyPenaltyLowersTheEnergy() {
    NetworkTrainer.Builder builder =
        NetworkTrainer.builder(GRID.space).width(16).epochs(40).loss(Loss.SQUARED);
    Measure measure = GRID.measures(1, 2).get(0);
    double free = builder.build().train(GRID.data(200, 1)).energy(measure);
    assertThat(builder.energy(2).build().train(GRID.data(200, 1)).energy(measure))
        .isLessThan(free / 4);
  }

  @ParameterizedTest
  @CsvSource({"MAXIMUM,false", "MAXIMUM,true", "RELU_TREE,false", "RELU_TREE,true"})
  void thePapersNetworksLearn(NetworkTrainer.Head head, boolean fromPotentials) {
    NetworkTrainer trainer =
        NetworkTrainer.builder(GRID.space)
            .head(head)
            .startFromPotentials(fromPotentials)
            .testFunctions(16)
            .epochs(60)
            .build();
    assertThat(error(trainer.train(GRID.costs(300, 1, 2)), GRID.costs(100, 2, 2))).isLessThan(0.3);
  }

  @Test
  void divergenceIsAnError() {
    AdversarialTrainer trainer =
        AdversarialTrainer.builder(GRID.space).width(16).learningRate(1e4).build();
    assertThatThrownBy(() -> trainer.train(GRID.data(200, 1)))
        .isInstanceOf(DivergenceException.class);
  }

  @Test
  void badDataIsRefusedByExample() {
    Dataset<Regressor> data =
        GRID.space.dataset(GRID.measures(3, 1), new double[] {1, 2, Double.NaN});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new NetworkTrainer(GRID.space).train(data))
        .withMessageStartingWith("example 2");
  }

  @Test
  void smoothingIsAConvolution() {
    Grid grid = Grid.of(3, 4, 2).withSpacing(1, 0.5, 2);
    var functions = DMatrixRMaj.wrap(2, 24, new SplittableRandom(1).doubles(48).toArray());
    assertThat(Blur.of(functions, grid, 0.8).data)
        .containsExactly(
            Blur.of(functions, Support.of(grid.coordinates(), 3), 0.8).data, within(1e-12));
    // Away from the edges, x² gains the variance.
    var square =
        DMatrixRMaj.wrap(1, 41, IntStream.rangeClosed(-20, 20).mapToDouble(x -> x * x).toArray());
    assertThat(Blur.of(square, Grid.of(41), 2).get(20)).isCloseTo(4, within(1e-9));
  }
}
