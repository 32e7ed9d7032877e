package dev.wasserstein.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.anomaly.AnomalyModel;
import dev.wasserstein.anomaly.AnomalyTrainer;
import dev.wasserstein.classification.ClassifierModel;
import dev.wasserstein.classification.ClassifierTrainer;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.Differences;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.cylinder.Linearization;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.AutoTrainer;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Prediction;
import org.tribuo.anomaly.Event;
import org.tribuo.classification.Label;
import org.tribuo.regression.Regressor;

/** Classes, events, derivatives, and targets that single precision cannot hold. */
class OutputsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void classifiersAgreeOnProbabilitiesAndSets(Problem problem) throws IOException {
    List<Measure> measures = problem.measures(90, 1);
    double[] means = measures.stream().mapToDouble(measure -> measure.mean()[0]).sorted().toArray();
    Dataset<Label> data =
        problem.space.classificationDataset(
            measures,
            measures.stream()
                .map(measure -> "class " + Arrays.binarySearch(means, measure.mean()[0]) / 30)
                .toList());
    ClassifierModel model =
        ClassifierTrainer.builder(problem.space)
            .budget(0.15)
            .coverageLevel(0.8)
            .build()
            .train(data);
    Path file = directory.resolve("classes.onnx");
    OnnxExport.export(model, data, file);
    try (OnnxModel<Label> exported = OnnxModel.open(file, Device.cpu(), Label.class)) {
      for (Example<Label> example : data) {
        Prediction<Label> expected = model.predict(example);
        Prediction<Label> actual = exported.predict(example);
        assertThat(actual.getOutput().getLabel()).isEqualTo(expected.getOutput().getLabel());
        assertThat(actual.getOutput().getScore())
            .isCloseTo(expected.getOutput().getScore(), within(1e-5));
      }
      assertThat(exported.level()).hasValue(0.8);
      assertThat(exported.runner().listTensorNames()).contains("membership");
    }
  }

  @Test
  void anomalyScoresAgree() throws IOException {
    Dataset<Event> data = Problem.IMAGES.space.anomalyDataset(Problem.IMAGES.measures(60, 1));
    AnomalyModel model = new AnomalyTrainer(Problem.IMAGES.space).train(data);
    Path file = directory.resolve("events.onnx");
    OnnxExport.export(model, data, file);
    try (OnnxModel<Event> exported = OnnxModel.open(file, Device.cpu(), Event.class)) {
      Agreement.assertAgree(
          exported.evaluate(Problem.IMAGES.measures(30, 2)),
          model.evaluate(Problem.IMAGES.measures(30, 2)));
    }
  }

  @ParameterizedTest
  @MethodSource("dev.wasserstein.onnx.Kind#withEveryProblem")
  void derivativesAgree(Kind kind, Problem problem) throws IOException {
    Predictor predictor = Predictor.of(kind.model(problem));
    Path file = directory.resolve("derivatives.onnx");
    OnnxExport.exportWithDerivatives(kind.model(problem), problem.unseen(5), file);
    String output = predictor.outputNames().getLast();
    try (OnnxCylinderModel exported = OnnxCylinderModel.open(file)) {
      for (Measure measure : problem.measures(4, 7)) {
        Linearization expected =
            predictor.linearize(new Input(measure, new double[0]), predictor.findOutput(output));
        double[] variation = expected.computeFirstVariation();
        double[][] gradient =
            problem == Problem.CLOUDS
                ? expected.computeCloudGradient()
                : Differences.on(measure.support()).gradient(variation);
        assertClose(exported.firstVariation(measure, output), variation);
        assertClose(
            MathArrays.concatenate(exported.gradient(measure, output)),
            MathArrays.concatenate(gradient));
      }
    }
  }

  private static void assertClose(double[] actual, double[] expected) {
    assertThat(actual)
        .containsExactly(
            expected,
            within(1e-6 + 1e-4 * Arrays.stream(expected).map(Math::abs).max().orElseThrow()));
  }

  @Test
  void smallDifferencesOfLargeTargetsSurvive() throws IOException {
    List<Measure> measures = Problem.IMAGES.measures(80, 1);
    Dataset<Regressor> data =
        Problem.IMAGES.space.dataset(
            measures,
            measures.stream().mapToDouble(measure -> 1.7e9 + 5 + 3 * measure.mean()[0]).toArray());
    assertExportAgrees(
        NetworkTrainer.builder(Problem.IMAGES.space).epochs(20).build().train(data), data, 1e-4);
  }

  @Test
  void defaultModelsOfNearlyEqualSpectraExport() throws IOException {
    Grid line = Grid.of(100);
    MeasureSpace space = MeasureSpace.histograms(line);
    SplittableRandom random = new SplittableRandom(1);
    double[] contents = random.doubles(120).toArray();
    List<Measure> spectra =
        Arrays.stream(contents)
            .mapToObj(content -> {
              double[] baseline = random.doubles(3).toArray();
              return Measure.on(
                  line,
                  IntStream.range(0, 100)
                      .mapToDouble(bin ->
                          3
                              + baseline[0]
                              + baseline[1] * bin / 100
                              + baseline[2] * Math.sin(bin / 20.0)
                              + 0.02 * content * Math.exp(-Math.pow(bin - 40, 2) / 50)
                              + 1e-5 * random.nextGaussian())
                      .toArray());
            })
            .toList();
    Dataset<Regressor> data = space.dataset(spectra, contents);
    assertExportAgrees(new TikhonovTrainer(space).train(data), data, 1e-5);
    assertExportAgrees(AutoTrainer.builder(space).budget(0.15).build().train(data), data, 1e-5);
  }

  private void assertExportAgrees(CylinderModel model, Dataset<Regressor> data, double tolerance)
      throws IOException {
    Path file = directory.resolve("model.onnx");
    OnnxExport.export(model, data, file);
    try (OnnxCylinderModel exported = OnnxCylinderModel.open(file)) {
      assertThat(Agreement.values(exported.predict(data)))
          .containsExactly(Agreement.values(model.predict(data)), within(tolerance));
    }
  }

  @Test
  void aFileOfFormatOnePredictsAsBefore() throws IOException {
    try (InputStream in = OutputsTest.class.getResourceAsStream("v1-network-grid.onnx");
        OnnxCylinderModel released = OnnxCylinderModel.open(in, Device.cpu())) {
      assertThat(released.evaluate(Measure.on(Grid.of(4), new double[] {1, 2, 3, 4})))
          .isCloseTo(1.5537059, within(1e-5));
    }
  }
}
