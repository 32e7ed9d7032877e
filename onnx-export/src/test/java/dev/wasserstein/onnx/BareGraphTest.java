package dev.wasserstein.onnx;

import static dev.wasserstein.onnx.Agreement.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.wasserstein.internal.model.ModelExporter;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.CylinderModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The file as a program in another language sees it, with no runner of ours. */
class BareGraphTest {
  private static final OrtEnvironment ENVIRONMENT = OrtEnvironment.getEnvironment();

  private static OrtSession session(Kind kind, Problem problem) throws OrtException {
    return CudaTest.bareSession(
        ModelExporter.export(kind.model(problem), "com.example", 1, false).toByteArray());
  }

  /** Returns every output tensor. */
  static List<float[][]> run(OrtSession session, Map<String, Object> arrays) throws OrtException {
    Map<String, OnnxTensor> inputs = new HashMap<>();
    for (Map.Entry<String, Object> array : arrays.entrySet()) {
      inputs.put(array.getKey(), OnnxTensor.createTensor(ENVIRONMENT, array.getValue()));
    }
    try (OrtSession.Result result = session.run(inputs)) {
      List<float[][]> tensors = new ArrayList<>();
      for (int i = 0; i < result.size(); i++) {
        tensors.add((float[][]) result.get(i).getValue());
      }
      return tensors;
    } finally {
      inputs.values().forEach(OnnxTensor::close);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.wasserstein.onnx.Kind#withEveryProblem")
  void invalidRowsGiveNanAndSpareTheirNeighbours(Kind kind, Problem problem) throws OrtException {
    int size = problem.space.support().map(support -> support.size()).orElse(4);
    float[] spoilers = {1, -1e-6f, Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY};
    double[] badCoordinates = {Double.NaN, Double.POSITIVE_INFINITY, -1e300};
    int rows = spoilers.length + 2 + (problem == Problem.CLOUDS ? badCoordinates.length : 0);
    float[][] masses = new float[rows][size];
    double[][][] points = new double[rows][size][3];
    for (int row = 0; row < rows; row++) {
      Arrays.fill(masses[row], 1);
      Arrays.stream(points[row]).forEach(point -> Arrays.fill(point, 1e6));
      if (row < spoilers.length) {
        masses[row][2] = spoilers[row];
      } else if (row < spoilers.length + 2) {
        // No mass at all, and a total that overflows.
        Arrays.fill(masses[row], (row - spoilers.length) * Float.MAX_VALUE);
      } else {
        points[row][1][2] = badCoordinates[row - spoilers.length - 2];
      }
    }
    try (OrtSession session = session(kind, problem)) {
      List<float[][]> tensors =
          run(
              session,
              problem == Problem.CLOUDS
                  ? Map.of("points", points, "masses", masses)
                  : Map.of("input", masses));
      assertThat(tensors).hasSize(kind == Kind.INTERVALS ? 4 : 1);
      for (float[][] tensor : tensors) {
        for (int row = 0; row < rows; row++) {
          for (float value : tensor[row]) {
            assertThat(row == 0 ? Float.isFinite(value) : Float.isNaN(value))
                .as("row %d gives %s", row, value)
                .isTrue();
          }
        }
      }
    }
  }

  @Test
  void paddingIsIgnoredWhateverItsCoordinates() throws OrtException {
    double[] atom = {1e6 + 0.25, 1e6, 1e6 + 0.5};
    double[][][] points = {{atom, {0, 0, 0}}, {atom, {Double.NaN, 1e300, 0}}};
    for (Kind kind : List.of(Kind.HARD_MAXIMUM, Kind.TIKHONOV, Kind.NETWORK)) {
      double expected =
          ((CylinderModel) kind.model(Problem.CLOUDS))
              .evaluate(Measure.uniform(new double[][] {atom}));
      try (OrtSession session = session(kind, Problem.CLOUDS)) {
        float[][] values =
            run(session, Map.of("points", points, "masses", new float[][] {{7, 0}, {1, 0}})).get(0);
        assertAgree(new double[] {values[0][0], values[1][0]}, new double[] {expected, expected});
      }
    }
  }

  @Test
  void theMetadataAloneSaysHowToFeedTheGraph() throws OrtException {
    Measure measure = Problem.COLUMNS.measures(1, 9).get(0);
    CylinderModel model = (CylinderModel) Kind.TWO_DISTANCES.model(Problem.COLUMNS);
    try (OrtSession session = session(Kind.TWO_DISTANCES, Problem.COLUMNS)) {
      Map<String, String> metadata = session.getMetadata().getCustomMetadata();
      List<String> columns = metadata.get("wasserstein.columns").lines().toList();
      assertThat(columns).startsWith("p1", "p10", "p11", "p12", "p2").hasSize(12);
      assertThat(metadata.get("wasserstein.support").lines()).startsWith("[0.0]", "[9.0]");
      assertThat(metadata.get("wasserstein.outputs").lines()).containsExactly("r10", "r2");
      assertThat(metadata).containsKey("TRIBUO_PROVENANCE");
      float[][] input = new float[1][12];
      for (int column = 0; column < 12; column++) {
        input[0][column] =
            (float) measure.mass(Integer.parseInt(columns.get(column).substring(1)) - 1);
      }
      float[] values = run(session, Map.of("input", input)).get(0)[0];
      assertAgree(
          new double[] {values[0], values[1]},
          new double[] {model.evaluate(measure, "r10"), model.evaluate(measure, "r2")});
    }
  }
}
