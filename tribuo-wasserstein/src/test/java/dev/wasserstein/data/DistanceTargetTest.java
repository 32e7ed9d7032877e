package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.MutableDataset;
import org.tribuo.impl.ArrayExample;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;
import org.tribuo.transform.TransformationMap;
import org.tribuo.transform.transformations.SimpleTransform;

class DistanceTargetTest {
  private static final String OUTPUT = MeasureSpace.DEFAULT_OUTPUT;
  private static final Grid GRID = Grid.of(3, 4);
  private static final MeasureSpace SPACE = MeasureSpace.histograms(GRID);
  private static final List<Measure> MEASURES = Fixtures.histograms(GRID, 40, 1);
  private static final Measure REFERENCE = Fixtures.histograms(GRID, 1, 2).get(0);
  private static final DistanceTarget TARGET = DistanceTarget.cost(REFERENCE, 2);

  @TempDir Path folder;

  @Test
  void costsToOnePointAreMomentsAboutIt() {
    DistanceTarget target =
        DistanceTarget.costs(
            Map.of(
                "r2", Measure.uniform(new double[][] {{2}}),
                "r10", Measure.uniform(new double[][] {{10}})),
            2);
    List<Measure> clouds = Fixtures.clouds(1, 10, 3);
    Dataset<Regressor> data = target.label(MeasureSpace.pointClouds(1), clouds);
    for (int i = 0; i < clouds.size(); i++) {
      double mean = clouds.get(i).mean()[0];
      double variance = Math.pow(clouds.get(i).spread()[0], 2);
      double[] expected = {variance + Math.pow(mean - 10, 2), variance + Math.pow(mean - 2, 2)};
      assertThat(data.getExample(i).getOutput().getNames()).containsExactly("r10", "r2");
      assertThat(data.getExample(i).getOutput().getValues())
          .containsExactly(expected, within(1e-12));
    }
  }

  @Test
  void firstVariationsMatchFiniteDifferences() {
    Measure measure = MEASURES.get(0);
    for (DistanceTarget target : List.of(TARGET, DistanceTarget.distance(REFERENCE, 3))) {
      GradientLabel label = target.solve(measure, OUTPUT);
      for (int bin = 0; bin < GRID.size(); bin++) {
        double[] masses = measure.masses();
        masses[bin] += 1e-7;
        double moved = target.solve(Measure.on(GRID, masses), OUTPUT).value();
        assertThat(label.firstVariation()[bin])
            .isCloseTo((moved - label.value()) / 1e-7, within(1e-4));
      }
    }
    assertThat(DistanceTarget.distance(REFERENCE, 2).solve(REFERENCE, OUTPUT).firstVariation())
        .containsOnly(new double[] {0}, within(0.0));
  }

  @Test
  void oneThreadAndFourGiveTheSameLabels() {
    assertThat(Fixtures.contents(Threads.limit(4, () -> TARGET.label(SPACE, MEASURES))))
        .isEqualTo(Fixtures.contents(Threads.limit(1, () -> TARGET.label(SPACE, MEASURES))));
  }

  @Test
  void labelsHoldOnlyForTheirMeasureValueAndTarget() throws Exception {
    MutableDataset<Regressor> data = (MutableDataset<Regressor>) TARGET.label(SPACE, MEASURES);
    Example<Regressor> example = data.getExample(0);
    assertThat(carried(TARGET, example)).contains(TARGET.solve(MEASURES.get(0), OUTPUT));
    for (Example<Regressor> copy : Fixtures.savedCopies(example)) {
      assertThat(carried(TARGET, copy)).isEqualTo(carried(TARGET, example));
    }
    assertThat(carried(DistanceTarget.cost(REFERENCE, 1), example)).isEmpty();
    assertThat(carried(DistanceTarget.distance(REFERENCE, 2), example)).isEmpty();
    assertThat(carried(DistanceTarget.cost(MEASURES.get(1), 2), example)).isEmpty();
    Measure stretched = MeasureSpace.histograms(GRID.withSpacing(1, 2)).measure(example);
    assertThat(GradientLabel.find(example, stretched, OUTPUT)).isEmpty();

    Example<Regressor> revalued = new ArrayExample<>(new Regressor(OUTPUT, 99), example, 1);
    example.getMetadata().forEach(revalued::setMetadataValue);
    assertThat(carried(TARGET, revalued)).isEmpty();

    data.transform(data.createTransformers(new TransformationMap(List.of(SimpleTransform.add(1)))));
    assertThat(data).allSatisfy(changed -> assertThat(carried(TARGET, changed)).isEmpty());
  }

  private static Optional<GradientLabel> carried(
      DistanceTarget target, Example<Regressor> example) {
    return target.carriedLabel(example, SPACE.measure(example), OUTPUT);
  }

  @Test
  void aUsersOwnLabelIsCentredAndIsNoPotential() {
    Measure measure = MEASURES.get(0);
    Example<Regressor> example = SPACE.example(measure, new Regressor(OUTPUT, 1));
    assertRejected(() -> GradientLabel.attach(example, SPACE, OUTPUT, new double[2]), "2 values");
    assertRejected(() -> GradientLabel.attach(example, SPACE, "y", new double[12]), "'y'");
    GradientLabel.attach(example, SPACE, OUTPUT, IntStream.range(0, 12).asDoubleStream().toArray());
    double[] variation =
        GradientLabel.find(example, measure, OUTPUT).orElseThrow().firstVariation();
    assertThat(measure.integrate(variation)).isCloseTo(0, within(1e-14));
    assertThat(variation[11] - variation[0]).isCloseTo(11, within(1e-14));
    assertThat(carried(TARGET, example)).isEmpty();
  }

  @Test
  void relabellingKeepsWeightsMetadataAndProvenance() {
    Dataset<Regressor> first = DistanceTarget.cost(REFERENCE, 1).label(SPACE, MEASURES);
    first.getExample(3).setWeight(2.5f);
    first.getExample(3).setMetadataValue(Groups.KEY, "ward 7");
    Dataset<Regressor> second = TARGET.label(SPACE, first);
    assertThat(second.getExample(3).getWeight()).isEqualTo(2.5f);
    assertThat(second.getExample(3).getMetadataValue(Groups.KEY)).contains("ward 7");
    assertThat(carried(TARGET, second.getExample(3))).isPresent();
    assertThat(((LabelledSourceProvenance) second.getSourceProvenance()).getConfiguredParameters())
        .containsEntry("source", first.getProvenance());
  }

  @Test
  void targetsAndLabelledSourcesAreRebuiltFromProvenance() throws IOException {
    int[] image = {0, 255, 0, 0, 3, 0, 0, 0, 0, 0, 7, 200};
    DistanceTarget target =
        DistanceTarget.distances(Map.of("b", REFERENCE, "a", MEASURES.get(0)), 1.5);
    Dataset<Regressor> data = target.label(SPACE, Fixtures.idx(folder, image));
    assertThat(
            Fixtures.contents(Fixtures.rebuilt(data.getProvenance(), LabelledSource.class, folder)))
        .isEqualTo(Fixtures.contents(data));

    // Measures from memory cannot be rebuilt, but their target can.
    Dataset<Regressor> twice = target.label(SPACE, target.label(SPACE, MEASURES));
    DistanceTarget rebuilt = Fixtures.rebuilt(twice.getProvenance(), DistanceTarget.class, folder);
    assertThat(Fixtures.contents(rebuilt.label(SPACE, MEASURES)))
        .isEqualTo(Fixtures.contents(twice));
  }

  @Test
  void badInputIsRefusedBeforeAnySolve() {
    List<Example<Regressor>> examples =
        List.of(Fixtures.example("00", 1), Fixtures.example("12", 1));
    Dataset<Regressor> data =
        new MutableDataset<>(examples, Datasets.provenance(List.of()), new RegressionFactory());
    AtomicLong solved = new AtomicLong();
    DistanceTarget target = TARGET.withListener((task, done, total) -> solved.set(done));
    assertRejected(() -> target.label(SPACE, data), "example 1", "'12'");
    assertThat(solved).hasValue(0);
    assertRejected(
        () -> TARGET.label(MeasureSpace.pointClouds(3), Fixtures.clouds(3, 1, 1)),
        "dimensions differ");
    assertRejected(
        () -> TARGET.label(SPACE.withAxisTransforms(AxisTransform.arcsinh(1)), MEASURES),
        "space.transform");
    assertRejected(() -> DistanceTarget.cost(REFERENCE, 0.5), "0.5");
    assertRejected(() -> DistanceTarget.costs(Map.of(), 1), "at least one reference");
    assertRejected(() -> TARGET.reference("other"), "'other'");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void stopsWhenInterrupted(int threads) {
    Thread caller = Thread.currentThread();
    List<Long> reports = new ArrayList<>();
    DistanceTarget target =
        TARGET.withListener((task, done, total) -> {
          reports.add(done);
          if (done == 5) {
            caller.interrupt();
          }
        });
    try {
      assertThatThrownBy(() -> Threads.limit(threads, () -> target.label(SPACE, MEASURES)))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(reports).startsWith(1L, 2L, 3L, 4L, 5L).hasSizeLessThan(MEASURES.size());
  }
}
