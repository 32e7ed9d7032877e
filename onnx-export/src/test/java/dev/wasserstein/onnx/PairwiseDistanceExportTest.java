package dev.wasserstein.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.search.PairwiseDistanceModel;
import dev.wasserstein.search.PairwiseDistanceTrainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two files of a learned distance on a bare ONNX Runtime session. */
class PairwiseDistanceExportTest {
  @TempDir Path directory;

  private static double[][] run(Path file, Map<String, Object> arrays)
      throws IOException, OrtException {
    Map<String, OnnxTensor> inputs = new HashMap<>();
    try (OrtSession session = CudaTest.bareSession(Files.readAllBytes(file))) {
      for (Map.Entry<String, Object> array : arrays.entrySet()) {
        inputs.put(
            array.getKey(),
            OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), array.getValue()));
      }
      try (OrtSession.Result result = session.run(inputs)) {
        return (double[][]) result.get(0).getValue();
      }
    } finally {
      inputs.values().forEach(OnnxTensor::close);
    }
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void agreesWithJava(boolean isClouds, boolean isEuclidean) throws IOException, OrtException {
    SplittableRandom random = new SplittableRandom(1);
    MeasureSpace space =
        isClouds
            ? MeasureSpace.pointClouds(2).withAxisTransforms(AxisTransform.log())
            : MeasureSpace.histograms(Grid.of(2, 3));
    List<Measure> measures =
        Stream.generate(() ->
                Measure.on(
                    space
                        .support()
                        .orElseGet(() -> Support.of(random.doubles(12, 1, 9).toArray(), 2)),
                    random.doubles(6).toArray()))
            .limit(30)
            .toList();
    PairwiseDistanceModel model =
        PairwiseDistanceTrainer.builder(space, 2)
            .euclidean(isEuclidean)
            .pairCount(100)
            .epochs(3)
            .width(16)
            .build()
            .train(measures);
    Path encoderFile = directory.resolve("encoder.onnx");
    Path distanceFile = directory.resolve("distance.onnx");
    model.exportOnnx(encoderFile, distanceFile);

    float[][] masses =
        Matrices.rows(Matrices.narrow(Matrices.ofRows(30, 6, i -> measures.get(i).masses())));
    double[][][] points =
        measures.stream()
            .map(measure ->
                IntStream.range(0, 6).mapToObj(measure.support()::point).toArray(double[][]::new))
            .toArray(double[][][]::new);
    double[][] embeddings =
        run(
            encoderFile,
            isClouds ? Map.of("points", points, "masses", masses) : Map.of("input", masses));
    double[][] distances =
        run(
            distanceFile,
            Map.of(
                "first",
                Arrays.copyOf(embeddings, 15),
                "second",
                Arrays.copyOfRange(embeddings, 15, 30)));
    assertThat(MathArrays.concatenate(distances))
        .containsExactly(
            model.estimateDistances(measures.subList(0, 15), measures.subList(15, 30)),
            within(1e-4));
  }
}
