package dev.wasserstein.benchmarks;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.onnx.OnnxCylinderModel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.tribuo.Dataset;
import org.tribuo.ImmutableFeatureMap;
import org.tribuo.Model;
import org.tribuo.interop.onnx.DenseTransformer;
import org.tribuo.interop.onnx.ONNXExternalModel;
import org.tribuo.interop.onnx.RegressorTransformer;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * {@link OnnxCylinderModel} beside Tribuo's {@link ONNXExternalModel} and a bare session, on the
 * same file and threads. Argument: the data folder.
 */
public final class OnnxThroughput {
  private static final int IMAGES = 10_000;
  private static final int ROUNDS = 6;

  /** The bare session is timed at each of these, and its best counts. */
  private static final int[] BARE_BATCHES = {100, 500, 2_500};

  /** The threads of a session spin for a while after a run, which would slow the next runner. */
  private static final long SETTLE_MILLISECONDS = 100;

  private OnnxThroughput() {}

  /** Prints the time for one image, the best of interleaved rounds. */
  public static void main(String[] arguments)
      throws IOException, OrtException, InterruptedException {
    ExportCase mnist = ExportCase.mnist(Path.of(arguments[0]), 1_200, IMAGES);
    Table.header(
        "model",
        "threads",
        "`ONNXExternalModel`",
        "`predict(dataset)`",
        "speed-up",
        "bare session",
        "`evaluate(arrays)`",
        "time ratio");
    for (String kind : ExportCase.TIMED) {
      Path file = mnist.export(mnist.model(kind));
      for (int threads :
          IntStream.of(1, Runtime.getRuntime().availableProcessors()).distinct().toArray()) {
        double[] seconds = time(mnist, file, threads);
        double bare = Arrays.stream(seconds).skip(3).min().orElseThrow();
        Table.row(
            "%s | %d | %s | %s | %.1f× | %s | %s | %.2f",
            kind,
            threads,
            Table.time(seconds[0]),
            Table.time(seconds[1]),
            seconds[0] / seconds[1],
            Table.time(bare),
            Table.time(seconds[2]),
            seconds[2] / bare);
      }
    }
  }

  private static double[] time(ExportCase input, Path file, int threads)
      throws IOException, OrtException, InterruptedException {
    Dataset<Regressor> data = input.examples(IMAGES);
    float[][] arrays = new float[IMAGES][input.test().get(0).size()];
    IntStream.range(0, IMAGES)
        .forEach(i ->
            arrays[i] =
                Matrices.narrow(new DMatrixRMaj(new double[][] {input.test().get(i).masses()}))
                    .data);
    FloatBuffer buffer =
        ByteBuffer.allocateDirect(IMAGES * arrays[0].length * Float.BYTES)
            .order(ByteOrder.nativeOrder())
            .asFloatBuffer();
    try (OnnxCylinderModel ours = OnnxCylinderModel.open(file);
        ONNXExternalModel<Regressor> tribuos = external(ours, file, threads);
        OrtSession.SessionOptions options = options(threads);
        OrtSession bare = OrtEnvironment.getEnvironment().createSession(file.toString(), options)) {
      List<Supplier<double[]>> runners = new ArrayList<>();
      runners.add(() -> ExportCase.values(tribuos.predict(data)));
      runners.add(() -> ExportCase.values(ours.predict(data)));
      runners.add(() -> ours.evaluate(arrays));
      IntStream.of(BARE_BATCHES)
          .forEach(batch -> runners.add(() -> run(bare, arrays, buffer, batch)));
      double[] expected = ours.evaluate(arrays);
      double[] best = new double[runners.size()];
      Arrays.fill(best, Double.POSITIVE_INFINITY);
      for (int round = 0; round < ROUNDS; round++) {
        for (int runner = 0; runner < best.length; runner++) {
          Timing timing = Timing.once(threads, runners.get(runner));
          Timing.checked(timing.relativeError(expected), 1e-3);
          best[runner] = Math.min(best[runner], timing.seconds() / IMAGES);
          Thread.sleep(threads > 1 ? SETTLE_MILLISECONDS : 0);
        }
      }
      return best;
    }
  }

  private static OrtSession.SessionOptions options(int threads) throws OrtException {
    OrtSession.SessionOptions options = new OrtSession.SessionOptions();
    options.setIntraOpNumThreads(threads);
    return options;
  }

  private static ONNXExternalModel<Regressor> external(
      Model<Regressor> model, Path file, int threads) throws OrtException {
    ImmutableFeatureMap features = model.getFeatureIDMap();
    return ONNXExternalModel.createOnnxModel(
        new RegressionFactory(),
        features.keySet().stream().collect(Collectors.toMap(name -> name, features::getID)),
        Map.of(model.getOutputIDInfo().getOutput(0), 0),
        new DenseTransformer(),
        new RegressorTransformer(),
        options(threads),
        file,
        "input");
  }

  private static double[] run(OrtSession session, float[][] arrays, FloatBuffer buffer, int batch) {
    double[] values = new double[arrays.length];
    long[] shape = {batch, arrays[0].length};
    for (int from = 0; from < arrays.length; from += batch) {
      buffer.clear();
      Arrays.stream(arrays, from, from + batch).forEach(buffer::put);
      try (OnnxTensor tensor =
              OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), buffer.flip(), shape);
          OrtSession.Result result = session.run(Map.of("input", tensor))) {
        FloatBuffer output = ((OnnxTensor) result.get(0)).getFloatBuffer();
        for (int row = 0; row < batch; row++) {
          values[from + row] = output.get(row);
        }
      } catch (OrtException e) {
        throw new IllegalStateException(e);
      }
    }
    return values;
  }
}
