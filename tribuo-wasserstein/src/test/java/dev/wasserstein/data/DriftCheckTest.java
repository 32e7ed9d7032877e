package dev.wasserstein.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.SmoothInference;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.datasource.ListDataSource;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;

class DriftCheckTest {
  private static final Grid GRID = Grid.of(12);

  private final SplittableRandom random = new SplittableRandom(1);

  static List<MeasureSpace> spaces() {
    return List.of(MeasureSpace.histograms(GRID), MeasureSpace.pointClouds(1));
  }

  /** Returns narrow bumps whose places vary far more than the atoms within one do. */
  private Dataset<?> bumps(MeasureSpace space, int count, double shift) {
    List<Measure> measures =
        random
            .doubles(count, 2 + shift, 7 + shift)
            .mapToObj(centre -> bump(space, centre))
            .toList();
    return space.dataset(measures, new double[count]);
  }

  private static Measure bump(MeasureSpace space, double centre) {
    if (space.support().isEmpty()) {
      return Measure.uniform(new double[][] {{centre - 0.2}, {centre}, {centre + 0.1}});
    }
    return Measure.on(
        GRID,
        Arrays.stream(GRID.coordinates()).map(x -> Math.exp(-Math.abs(x - centre))).toArray());
  }

  @ParameterizedTest
  @MethodSource("spaces")
  void variationAmongExamplesIsNotDrift(MeasureSpace space) {
    SmoothInference inference = SmoothInference.standard().withResamples(49);
    long alarms =
        IntStream.range(0, 300)
            .mapToObj(seed -> DriftCheck.of(space, inference.withSeed(seed)))
            .filter(check -> check.test(bumps(space, 30, 0), bumps(space, 12, 0)).rejects(0.2))
            .count();
    assertThat(alarms).isBetween(40L, 80L);
  }

  @ParameterizedTest
  @MethodSource("spaces")
  void aShiftIsDrift(MeasureSpace space) {
    assertThat(DriftCheck.of(space).test(bumps(space, 400, 0), bumps(space, 80, 1)).pValue())
        .isLessThan(0.01);
  }

  @Test
  void aBadDataSetIsNamed() {
    MeasureSpace space = MeasureSpace.histograms(GRID);
    DriftCheck check = DriftCheck.of(space);
    Dataset<?> good = bumps(space, 5, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> check.test(good, bumps(MeasureSpace.pointClouds(1), 5, 0)))
        .withMessageContaining("serving example 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> check.test(bumps(space, 1, 0), good))
        .withMessageContaining("training examples");
  }

  @Test
  void largeCloudsAreComparedThroughSamplesOfTheirAtoms() {
    MeasureSpace space = MeasureSpace.pointClouds(1);
    DoubleFunction<Dataset<?>> clouds =
        shift ->
            space.dataset(
                Stream.generate(() ->
                        random.doubles(50_000, shift, shift + 1).mapToObj(x -> new double[] {x}))
                    .map(points -> Measure.uniform(points.toArray(double[][]::new)))
                    .limit(8)
                    .toList(),
                new double[8]);

    assertThat(DriftCheck.of(space).test(clouds.apply(0), clouds.apply(0.05)).pValue())
        .isLessThan(0.01);
  }

  private Dataset<?> createReplicates(
      MeasureSpace space, int groupCount, int replicateCount, String key) {
    List<Measure> measures =
        random
            .doubles(groupCount, 2, 7)
            .boxed()
            .flatMap(centre -> random.doubles(replicateCount, centre, centre + 0.05).boxed())
            .map(centre -> bump(space, centre))
            .toList();
    Dataset<?> data = space.dataset(measures, new double[measures.size()]);
    IntStream.range(0, data.size())
        .forEach(i -> data.getExample(i).setMetadataValue(key, "s" + i / replicateCount));
    return data;
  }

  @ParameterizedTest
  @ValueSource(strings = {Example.NAME, Groups.KEY})
  void replicatesKeepTheLevel(String key) {
    MeasureSpace space = MeasureSpace.histograms(GRID);
    long alarms =
        IntStream.range(0, 1500)
            .mapToObj(seed ->
                DriftCheck.of(space, SmoothInference.standard().withResamples(99).withSeed(seed)))
            .filter(check ->
                check
                    .test(createReplicates(space, 20, 10, key), createReplicates(space, 10, 3, key))
                    .rejects(0.05))
            .count();

    assertThat(alarms).isBetween(45L, 105L);
  }

  @Test
  void aShiftedCovariateIsDrift() {
    MeasureSpace space = MeasureSpace.histograms(GRID).withCovariates(List.of("age"));
    DoubleFunction<Dataset<?>> draw =
        shift ->
            space.dataset(
                new ListDataSource<>(
                    Stream.generate(() ->
                            space.example(
                                bump(space, random.nextDouble(2, 7)),
                                new double[] {random.nextGaussian(shift, 1)},
                                Fixtures.UNKNOWN))
                        .limit(60)
                        .toList(),
                    new RegressionFactory(),
                    new SimpleDataSourceProvenance("test", new RegressionFactory())));

    assertThat(DriftCheck.of(space).test(draw.apply(0), draw.apply(100)).pValue()).isLessThan(0.01);
    assertThat(DriftCheck.of(space).test(draw.apply(0), draw.apply(1)).pValue()).isLessThan(0.01);
    assertThat(DriftCheck.of(space).test(draw.apply(0), draw.apply(0)).pValue())
        .isGreaterThan(0.05);
  }
}
