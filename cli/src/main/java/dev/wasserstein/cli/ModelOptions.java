package dev.wasserstein.cli;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.FileSource;
import dev.wasserstein.internal.model.TensorRunner;
import dev.wasserstein.model.MeasureModel;
import dev.wasserstein.onnx.Device;
import dev.wasserstein.onnx.OnnxModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.tribuo.Model;
import picocli.CommandLine.Option;

/** The options that name a trained model and the data to give it. */
@SuppressWarnings("NullAway.Init")
final class ModelOptions {
  @Option(
      names = "--model",
      required = true,
      paramLabel = "PATH",
      description = "The directory that train wrote, or its model.tribuo or model.onnx.")
  Path modelPath;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description = "A file or directory like the one in training.")
  Path dataPath;

  @Option(
      names = "--target-file",
      paramLabel = "FILE",
      description = "The table of targets or covariates, if training had one.")
  @Nullable Path targetFile;

  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      description = "cpu, the default, or cuda, which runs the ONNX file.")
  DeviceName device = DeviceName.CPU;

  enum DeviceName {
    CPU,
    CUDA
  }

  /** Work on a model and its runner. */
  interface Action {
    void run(Model<?> model, TensorRunner runner) throws IOException;
  }

  /** Opens the model for the length of an action. */
  void useModel(Action action) throws IOException {
    boolean usesCuda = device == DeviceName.CUDA;
    Path file =
        Files.isDirectory(modelPath)
            ? modelPath.resolve(usesCuda ? "model.onnx" : "model.tribuo")
            : modelPath;
    if (file.toString().toLowerCase(Locale.ROOT).endsWith(".onnx")) {
      try (OnnxModel<?> model = OnnxModel.openAny(file, usesCuda ? Device.cuda() : Device.cpu())) {
        action.run(model, model.runner());
      }
    } else {
      require(!usesCuda, "--device cuda needs an ONNX file, but --model is %s", file);
      MeasureModel<?> model = MeasureModel.load(file);
      action.run(model.asModel(), model.predictor());
    }
  }

  FileSource openData(Model<?> model, boolean readsTargets) {
    return FileSource.reopen(
        model.getProvenance().getDatasetProvenance(), dataPath, targetFile, readsTargets);
  }
}
