package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static dev.wasserstein.data.Fixtures.example;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.cylinder.InputBlock;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.DataSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Feature;
import org.tribuo.data.columnar.FieldProcessor;
import org.tribuo.data.columnar.RowProcessor;
import org.tribuo.data.columnar.processors.field.DoubleFieldProcessor;
import org.tribuo.data.columnar.processors.response.FieldResponseProcessor;
import org.tribuo.data.csv.CSVDataSource;
import org.tribuo.data.csv.CSVLoader;
import org.tribuo.impl.ArrayExample;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

class MeasureSpaceTest {
  private static final MeasureSpace NAMED =
      MeasureSpace.histograms(Support.ofEdges(0, 1, 3, 9), List.of("p2", "p10", "p1"));

  @TempDir Path folder;

  @Property(tries = 30, seed = "1")
  void examplesGiveTheirMeasuresBack(@ForAll long seed) {
    Grid grid = Grid.of(1 + Math.floorMod(seed, 11), 10);
    for (MeasureSpace space : List.of(MeasureSpace.histograms(grid), NAMED)) {
      Measure measure = Fixtures.histograms(space.support().orElseThrow(), 1, seed).get(0);
      assertThat(space.measure(space.example(measure))).isEqualTo(measure);
      assertFastReadGives(space, space.example(measure), measure.masses());
    }
    Measure cloud = Fixtures.clouds(3, 1, seed).get(0);
    MeasureSpace clouds = MeasureSpace.pointClouds(3);
    assertThat(clouds.measure(clouds.example(cloud))).isEqualTo(cloud);
  }

  private static void assertFastReadGives(
      MeasureSpace space, Example<?> example, double... masses) {
    try (InputBlock block =
        new InputSource.OfExamples(space, Layout.of(space), List.of(example), "").readBlock(0, 1)) {
      assertThat(block.computeNormalizedMasses().data).containsExactly(masses, within(1e-7));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-300, 1e-42, 1e39, 4e307})
  void fastReadsSurviveMassesThatFloatsCannotHold(double unit) {
    assertFastReadGives(NAMED, example("p1 p2", 3 * unit, unit), 0.25, 0, 0.75);
  }

  @Test
  void readsTribuosIdxSource() throws IOException {
    int[] pixels = {0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 7, 200};
    MeasureSpace space = MeasureSpace.histograms(Grid.of(3, 4));
    Dataset<Regressor> data = space.dataset(Fixtures.idx(folder, pixels));
    assertThat(space.measure(data.getExample(0)).givenMasses())
        .containsExactly(IntStream.of(pixels).asDoubleStream().toArray());
    assertThat(data.getFeatureMap().size()).as("empty pixels stay in the map").isEqualTo(12);
  }

  @Test
  void readsBothOfTribuosCsvSources() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "p1,p10,age,p2,y\n3,0,0,1,5\n");
    MeasureSpace space = NAMED.withCovariates(List.of("age")).withTotalMass();
    for (DataSource<Regressor> source :
        List.of(csv(file), new CSVLoader<>(new RegressionFactory()).loadDataSource(file, "y"))) {
      Dataset<Regressor> data = space.dataset(source);
      double[] covariates = space.covariates(data.getExample(0));
      assertThat(space.measure(data.getExample(0)).givenMasses()).containsExactly(1, 0, 3);
      assertFastReadGives(space, data.getExample(0), 0.25, 0, 0.75);
      assertThat(covariates).containsExactly(0, Math.log(4));
      assertThat(data.getFeatureMap().keySet())
          .containsExactlyInAnyOrderElementsOf(Layout.of(space).listFeatures(data.getFeatureMap()));
    }
  }

  @Test
  void refusesTheBlankCellThatTribuosCsvSourceDrops() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "p1,p10,age,p2,y\n3,,40,1,5\n");
    assertBothReadsRefuse(
        NAMED.withCovariates(List.of("age")), csv(file).iterator().next(), "p10", "blank");
  }

  private static DataSource<Regressor> csv(Path file) {
    Map<String, FieldProcessor> fields = new HashMap<>();
    List.of("p1", "p10", "p2", "age").forEach(n -> fields.put(n, new DoubleFieldProcessor(n)));
    return new CSVDataSource<>(
        file,
        new RowProcessor<>(new FieldResponseProcessor<>("y", "", new RegressionFactory()), fields),
        true);
  }

  @Test
  void refusesWhatWouldLoseMass() {
    assertBothReadsRefuse(NAMED, example("p1 p3", 1, 1), "'p3'", "not on the support");
    assertBothReadsRefuse(NAMED, example("p1 p2", 2, -1), "'p2'", "negative");
    assertBothReadsRefuse(NAMED, example("p1 p2", 2, Double.NaN), "'p2'", "not finite");
    assertBothReadsRefuse(NAMED, example("p1 p2", 1 / 0.0, 1), "'p1'", "not finite");
    assertBothReadsRefuse(NAMED, example("p1", 0), "total mass is zero");
    assertBothReadsRefuse(NAMED, new ArrayExample<>(Fixtures.UNKNOWN), "total mass is zero");
  }

  private static void assertBothReadsRefuse(
      MeasureSpace space, Example<?> example, String... parts) {
    assertRejected(() -> space.measure(example), parts);
    assertRejected(
        () ->
            new InputSource.OfExamples(space, Layout.of(space), List.of(example), "")
                .readBlock(0, 1),
        parts);
    assertRejected(() -> space.withTotalMass().covariates(example), parts);
  }

  @Test
  void refusesMeasuresOfAnotherSpace() {
    List<Measure> measures = Fixtures.histograms(Grid.of(3), 2, 1);
    assertRejected(() -> NAMED.dataset(measures, new double[2]), "measure 0", "another support");
    assertRejected(() -> NAMED.dataset(measures, new double[1]), "1 values for 2 measures");
    assertRejected(() -> MeasureSpace.pointClouds(2).example(measures.get(0)), "dimensions differ");
    assertRejected(() -> MeasureSpace.pointClouds(2).measure(example("a", 1)), "no point cloud");
    assertRejected(() -> MeasureSpace.histograms(Grid.of(2), List.of("a", "a")), "duplicate");
    assertRejected(() -> MeasureSpace.histograms(Grid.of(2), List.of("a")), "1 column names");
    assertRejected(() -> MeasureSpace.histograms(Grid.of(2000, 2000)), "limit");
  }

  @Test
  void namedOutputsKeepTheirValues() {
    Map<String, double[]> targets = new LinkedHashMap<>();
    targets.put("z", new double[] {1, 2});
    targets.put("a", new double[] {3, 4});
    Regressor output =
        MeasureSpace.pointClouds(1)
            .dataset(Fixtures.clouds(1, 2, 1), targets)
            .getExample(1)
            .getOutput();
    assertThat(output.getNames()).containsExactly("a", "z");
    assertThat(output.getValues()).containsExactly(4, 2);
  }

  @Test
  void cloudsHaveSummaryFeaturesAndSurviveSaving() throws Exception {
    MeasureSpace space = MeasureSpace.pointClouds(1);
    Measure cloud = Measure.uniform(new double[][] {{1}, {5}});
    Example<Regressor> example = space.example(cloud, new Regressor("y", 1));
    assertThat(example)
        .extracting(Feature::getName)
        .containsExactly("log-mass", "mean-0", "spread-0");
    assertThat(example).extracting(Feature::getValue).containsExactly(Math.log(2), 3.0, 2.0);
    assertThat(Fixtures.savedCopies(example)).extracting(space::measure).containsOnly(cloud);
  }

  @Test
  void covariatesComeInOrderAndAreNeverMadeUp() {
    Measure cloud = Measure.of(new double[][] {{1}}, new double[] {7});
    Measure histogram = Measure.on(NAMED.support().orElseThrow(), new double[] {3, 0, 4});
    Map.of(MeasureSpace.pointClouds(1), cloud, NAMED, histogram)
        .forEach((plain, measure) -> {
          MeasureSpace space = plain.withTotalMass().withCovariates(List.of("zone", "age"));
          Example<?> example = space.example(measure, new double[] {0, -2}, Fixtures.UNKNOWN);
          double[] values = space.covariates(example);
          assertThat(values).containsExactly(new double[] {0, -2, Math.log(7)}, within(1e-15));
          assertThat(space.measure(example)).isEqualTo(measure);
          assertRejected(() -> space.covariates(plain.example(measure)), "'zone' is missing");
          assertRejected(() -> space.example(measure), "0 values", "zone");
          example.set(new Feature("age", Double.NaN));
          assertRejected(() -> space.covariates(example), "'age' is not finite");
        });
    assertRejected(() -> NAMED.withCovariates(List.of("p1")), "'p1'");
    assertRejected(() -> NAMED.withCovariates(List.of("a", "a")), "twice");
  }

  @Test
  void cloudsAreTransformedOnceWhenRead() throws Exception {
    MeasureSpace plain = MeasureSpace.pointClouds(2);
    MeasureSpace space = plain.withAxisTransforms(AxisTransform.log(), AxisTransform.arcsinh(5));
    Measure raw = Measure.uniform(new double[][] {{Math.E, 5 * Math.sinh(-2)}});
    Example<Regressor> example = space.example(raw, new Regressor("y", 1));
    assertThat(space.measure(example).mean()).containsExactly(new double[] {1, -2}, within(1e-15));
    assertThat(Fixtures.savedCopies(example))
        .extracting(space::measure)
        .containsOnly(space.transform(raw));
    assertThat(space.rawMeasure(example)).isEqualTo(raw).isEqualTo(plain.measure(example));
    assertRejected(
        () -> plain.withAxisTransforms(AxisTransform.log()).measure(example), "axis 1", "positive");
    assertRejected(
        () -> NAMED.withAxisTransforms(AxisTransform.log(), AxisTransform.log()),
        "2 transforms for 1 axes");
  }

  @Test
  void histogramsHaveTheirSupportTransformed() {
    MeasureSpace space = NAMED.withAxisTransforms(AxisTransform.log()).withTotalMass();
    Measure raw = Fixtures.histograms(NAMED.support().orElseThrow(), 1, 1).get(0);
    Measure read = space.measure(space.example(raw));
    assertThat(read.support().coordinates())
        .containsExactly(new double[] {Math.log(0.5), Math.log(2), Math.log(6)}, within(1e-15));
    assertThat(space.support()).contains(read.support());
    assertThat(read).isEqualTo(space.transform(raw)).isEqualTo(space.transform(read));
    assertThat(space.rawMeasure(space.example(read))).isEqualTo(raw);
  }

  @Test
  void spacesSurviveProtobufAndConfigurationFiles() throws IOException {
    List<MeasureSpace> spaces =
        List.of(
            MeasureSpace.histograms(Grid.of(2, 3).withSpacing(0.1, 1 / 3.0).withOrigin(-0.0, 2)),
            NAMED,
            NAMED.withAxisTransforms(AxisTransform.log()),
            NAMED.withCovariates(List.of("b", "a")),
            NAMED.withTotalMass(),
            MeasureSpace.pointClouds(2),
            MeasureSpace.pointClouds(2)
                .withAxisTransforms(AxisTransform.identity(), AxisTransform.arcsinh(0.1)));
    assertThat(spaces).doesNotHaveDuplicates();
    for (MeasureSpace space : spaces) {
      assertThat(SpaceCodec.read(SpaceCodec.write(space))).isEqualTo(space);
      assertThat(Fixtures.rebuilt(space.getProvenance(), MeasureSpace.class, folder))
          .isEqualTo(space);
    }
  }
}
