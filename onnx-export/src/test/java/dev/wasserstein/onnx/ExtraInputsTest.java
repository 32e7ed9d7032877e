package dev.wasserstein.onnx;

import static dev.wasserstein.onnx.Agreement.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.wasserstein.data.HistogramCsvSource;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.model.ModelExporter;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.ConformalModel;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.Interval;
import dev.wasserstein.regression.TikhonovTrainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.datasource.ListDataSource;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/** Covariates, total mass, axis transforms and novelty. */
class ExtraInputsTest {
  /** As text, one sorts before the columns p1…p12 and the other among them. */
  private static final List<String> COVARIATES = List.of("p1x", "age");

  @TempDir Path folder;

  private static Dataset<Regressor> data(MeasureSpace space, List<Measure> measures) {
    SplittableRandom random = new SplittableRandom(1);
    List<Example<Regressor>> examples = new ArrayList<>();
    for (Measure measure : measures) {
      double[] values = {1e9 + random.nextDouble(), random.nextDouble()};
      double target =
          values[0]
              - 1e9
              - 2 * values[1]
              + measure.logTotalMass()
              + Arrays.stream(space.transform(measure).spread()).sum();
      double[] named = Arrays.copyOf(values, space.covariateNames().size());
      examples.add(space.example(measure, named, new Regressor("y", target)));
    }
    RegressionFactory factory = new RegressionFactory();
    return space.dataset(
        new ListDataSource<>(examples, factory, new SimpleDataSourceProvenance("test", factory)));
  }

  private static TikhonovTrainer trainer(MeasureSpace space) {
    return TikhonovTrainer.builder(space).ridgeFunctions(16).build();
  }

  private OnnxCylinderModel export(Model<Regressor> model, Dataset<Regressor> sample)
      throws IOException {
    Path file = folder.resolve("model.onnx");
    OnnxExport.export(model, sample, file);
    return OnnxCylinderModel.open(file, CudaTest.device());
  }

  @ParameterizedTest
  @EnumSource(names = {"COLUMNS", "CLOUDS"})
  void covariatesReachTheGraph(Problem problem) throws IOException {
    MeasureSpace space = problem.space.withCovariates(COVARIATES).withTotalMass();
    CylinderModel model = trainer(space).train(data(space, problem.measures(80, 1)));
    Dataset<Regressor> test = data(space, problem.measures(50, 2));
    try (OnnxCylinderModel exported = export(model, test)) {
      assertAgree(exported.predict(test), model.predict(test));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> exported.predict(problem.unseen(1)))
          .withMessageContaining("example 0: covariate 'p1x' is missing");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> exported.evaluate(problem.reference()))
          .withMessageContaining("needs the covariates");
    }
  }

  @Test
  void aCovariateThatIsNotFiniteGivesNanInTheBareGraph() throws OrtException {
    MeasureSpace space = Problem.COLUMNS.space.withCovariates(COVARIATES).withTotalMass();
    CylinderModel model = trainer(space).train(data(space, Problem.COLUMNS.measures(40, 1)));
    byte[] graph = ModelExporter.export(model, "com.example", 1, false).toByteArray();
    float[][] masses = new float[3][12];
    Arrays.stream(masses).forEach(row -> Arrays.fill(row, 1));
    double[][] covariates = {{1e9, 0, 1}, {1e9, Double.NaN, 1}, {1e9, 0, Double.NEGATIVE_INFINITY}};
    try (OrtSession session = CudaTest.bareSession(graph)) {
      Map<String, String> metadata = session.getMetadata().getCustomMetadata();
      assertThat(metadata.get("wasserstein.covariates").lines())
          .containsExactly("p1x", "age", "log(total mass)");
      assertThat(metadata.get("wasserstein.columns").lines()).hasSize(12).startsWith("p1", "p10");
      float[][] values =
          BareGraphTest.run(session, Map.of("input", masses, "covariates", covariates)).get(0);
      assertThat(values[0][0]).isFinite();
      assertThat(values[1][0]).isNaN();
      assertThat(values[2][0]).isNaN();
    }
  }

  @Test
  void cloudsEnterInRawCoordinatesWithTheirTotalMass() throws IOException {
    MeasureSpace space =
        Problem.CLOUDS
            .space
            .withTotalMass()
            .withAxisTransforms(
                AxisTransform.arcsinh(5), AxisTransform.identity(), AxisTransform.log());
    SplittableRandom random = new SplittableRandom(3);
    List<Measure> clouds = new ArrayList<>();
    for (int cloud = 0; cloud < 60; cloud++) {
      clouds.add(
          Measure.uniform(
              Stream.generate(() ->
                      new double[] {
                        random.nextGaussian(0, 50), random.nextGaussian(), random.nextExponential()
                      })
                  .limit(2 + cloud % 7)
                  .toArray(double[][]::new)));
    }
    Dataset<Regressor> data = data(space, clouds);
    CylinderModel model = trainer(space).train(data);
    CudaTest.assertCudaKernels(model);
    try (OnnxCylinderModel exported = export(model, data)) {
      assertAgree(exported.predict(data), model.predict(data));
      assertAgree(exported.evaluate(clouds), model.evaluate(clouds));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> exported.evaluate(Measure.uniform(new double[][] {{1, 1, 0}})))
          .withMessageContaining("a log axis needs positive values");
    }
  }

  @Test
  void theIntervalOfANovelInputDoesNotHold() throws IOException {
    MeasureSpace space = Problem.CLOUDS.space;
    List<Measure> clouds = new ArrayList<>(Problem.CLOUDS.measures(30, 5));
    clouds.add(Measure.uniform(new double[][] {{1e6 + 20, 1e6, 1e6}}));
    Dataset<Regressor> test = space.dataset(clouds, new double[clouds.size()]);
    ConformalModel model = (ConformalModel) Kind.INTERVALS.model(Problem.CLOUDS);
    try (OnnxCylinderModel exported = export(model, test)) {
      assertThat(exported.intervals(test, "r2"))
          .extracting(Interval::holds)
          .contains(true)
          .endsWith(false)
          .isEqualTo(
              model.predict(test).stream().map(p -> model.interval(p, "r2").holds()).toList());
      assertThat(exported.novelty(test)[30]).isGreaterThan(1);
    }
  }

  @Test
  void exportedModelChecksFileColumns() throws IOException {
    MeasureSpace space = MeasureSpace.histograms(Grid.of(2));
    String rows =
        IntStream.range(1, 20).mapToObj(i -> i + ",7," + i + "\n").collect(Collectors.joining());
    Path file = Files.writeString(folder.resolve("lab.csv"), "d1,d2,y\n" + rows);
    HistogramCsvSource.Builder source =
        HistogramCsvSource.builder(file, space).binPattern("d\\d+").targets("y");
    Dataset<Regressor> data = source.build().dataset();
    Files.writeString(file, "d100,d200,y\n" + rows);
    try (OnnxCylinderModel exported = export(trainer(space).train(data), data)) {
      assertThat(exported.predict(data)).hasSize(19);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> exported.predict(source.build()))
          .withMessageContainingAll("[d100, d200]", "[d1, d2]");
    }
  }
}
