package dev.wasserstein.benchmarks;

import dev.wasserstein.Threads;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.model.TensorRunner;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.onnx.Device;
import dev.wasserstein.onnx.OnnxExport;
import dev.wasserstein.onnx.OnnxModel;
import dev.wasserstein.onnx.Parity;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.tribuo.Model;
import org.tribuo.Output;

/**
 * Parity and throughput of every kind of model on one device, beside the Java model on all cores,
 * on generated inputs. Argument: {@code cpu}, {@code cuda} or {@code cuda-tf32}.
 */
public final class OnnxDevice {
  private static final int DISTINCT_INPUTS = 2_000;
  private static final int[] BATCH_SIZES = {1, 100, 10_000, 100_000};
  private static final int LARGE_CLOUD_ATOMS = 1_000_000;
  private static final double MIN_SECONDS = 0.15;

  /** A larger input is left out if the slower side would take longer than this for it. */
  private static final double MAX_SECONDS = 5;

  private static final Map<String, Device> DEVICES =
      Map.of("cpu", Device.cpu(), "cuda", Device.cuda(), "cuda-tf32", Device.cuda().withTf32());

  private OnnxDevice() {}

  /** Prints a row for each model, and fails if any differs by more than the export's tolerance. */
  public static void main(String[] arguments) throws IOException {
    Device device = DEVICES.get(String.join(" ", arguments));
    if (device == null) {
      throw new IllegalArgumentException("name the device: cpu, cuda or cuda-tf32");
    }
    Logger.getLogger("").setLevel(Level.WARNING);
    System.out.println(
        "Each time is for one input on " + device + ", with its speed over Java's in brackets.");
    Table.header(
        "input",
        "model",
        "difference",
        "batch of 1",
        "100",
        "10,000",
        "100,000",
        "a million atoms");
    double worst = 0;
    for (ExportCase input :
        List.of(ExportCase.blobs(DISTINCT_INPUTS), ExportCase.clouds(DISTINCT_INPUTS))) {
      for (String kind : input.models().keySet()) {
        worst = Math.max(worst, measure(input, kind, input.model(kind), device));
      }
    }
    if (worst > OnnxExport.TOLERANCE) {
      throw new IllegalStateException(
          device + " differs from Java by " + (float) worst + " of the spread");
    }
  }

  private static <T extends Output<T>> double measure(
      ExportCase input, String kind, Model<T> model, Device device) throws IOException {
    try (OnnxModel<T> exported = input.open(model, device)) {
      double difference =
          Math.max(
              Parity.of(model, exported, input.<T>createSample(DISTINCT_INPUTS)).difference(),
              Parity.of(model, exported, input.<T>createSample(1)).difference());
      Predictor java = Predictor.of(model);
      List<String> cells = new ArrayList<>();
      double secondsPerInput = 0;
      for (int size : BATCH_SIZES) {
        if (secondsPerInput * size > MAX_SECONDS) {
          cells.add("");
          continue;
        }
        List<Measure> batch =
            IntStream.range(0, size).mapToObj(i -> input.test().get(i % DISTINCT_INPUTS)).toList();
        double[] seconds = {time(exported.runner(), batch) / size, time(java, batch) / size};
        secondsPerInput = Math.max(seconds[0], seconds[1]);
        cells.add(format(seconds));
      }
      List<Measure> large =
          input.space().support().isPresent()
                  || secondsPerInput * LARGE_CLOUD_ATOMS / input.test().getFirst().size()
                      > MAX_SECONDS
              ? List.of()
              : List.of(ExportCase.createCloud(LARGE_CLOUD_ATOMS, new SplittableRandom(1)));
      cells.add(large.isEmpty() ? "" : format(time(exported.runner(), large), time(java, large)));
      Table.row("%s | %s | %.1e | %s", input.name(), kind, difference, String.join(" | ", cells));
      return difference;
    }
  }

  private static String format(double... seconds) {
    return String.format(
        Locale.ROOT, "%s (%.2f×)", Table.time(seconds[0]), seconds[1] / seconds[0]);
  }

  /** Returns the best time of a few runs. */
  private static double time(TensorRunner runner, List<Measure> batch) {
    double best = Double.POSITIVE_INFINITY;
    double total = 0;
    for (int run = 0; total < MIN_SECONDS || (run < 2 && total < 1); run++) {
      double seconds =
          Timing.once(
                  Threads.limit(),
                  () -> runner.computeColumn(runner.readMeasures(batch), GraphFormat.OUTPUT, 0))
              .seconds();
      best = Math.min(best, seconds);
      total += seconds;
    }
    return best;
  }
}
