package dev.wasserstein.onnx;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.model.ModelExporter;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.internal.util.Checks;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.Output;

/**
 * Writes any {@code MeasureModel}, or a Tribuo ensemble of them, as an ONNX file. The graph first
 * runs on ONNX Runtime against the Java model. The file then appears whole, in place of any older
 * one, or nothing changes.
 */
public final class OnnxExport {
  /** The default for the largest {@link Parity#difference}. */
  public static final double TOLERANCE = 1e-5;

  private OnnxExport() {}

  /**
   * Exports a model that agrees with its graph to {@link #TOLERANCE} on every example of the
   * sample, which needs no labels.
   *
   * @return the largest difference that the check found
   * @throws IllegalArgumentException if the model is of another kind or too large, or if the sample
   *     is empty or not of the model's space
   * @throws IllegalStateException naming the example, if the graph and the model disagree
   */
  public static <T extends Output<T>> Parity export(Model<T> model, Dataset<T> sample, Path file)
      throws IOException {
    return export(model, sample, file, TOLERANCE);
  }

  /** Exports with another tolerance. */
  public static <T extends Output<T>> Parity export(
      Model<T> model, Dataset<T> sample, Path file, double tolerance) throws IOException {
    return export(model, sample, file, tolerance, false);
  }

  /**
   * Exports with the first variation and the Wasserstein gradient as further outputs, which every
   * run then computes.
   */
  public static <T extends Output<T>> Parity exportWithDerivatives(
      Model<T> model, Dataset<T> sample, Path file) throws IOException {
    return export(model, sample, file, TOLERANCE, true);
  }

  @SuppressWarnings("unchecked")
  private static <T extends Output<T>> Parity export(
      Model<T> model, Dataset<T> sample, Path file, double tolerance, boolean derivatives)
      throws IOException {
    Checks.positive("the tolerance", tolerance);
    require(sample.size() > 0, "the sample is empty");
    checkDestination(file);
    byte[] bytes = ModelExporter.export(model, "dev.wasserstein", 1, derivatives).toByteArray();
    Parity parity;
    try (OnnxModel<T> exported =
        (OnnxModel<T>) OnnxModel.openAny(bytes, Device.cpu(), "the graph")) {
      parity = Parity.of(model, exported, sample);
    }
    if (parity.difference() > tolerance) {
      throw new IllegalStateException(
          "%s was not written: at example %s, output '%s' is %s in Java and %s in ONNX, which is %s of its spread; the tolerance is %s"
              .formatted(
                  file,
                  parity.example(),
                  parity.output(),
                  parity.expected(),
                  parity.actual(),
                  (float) parity.difference(),
                  tolerance));
    }
    AtomicFile.write(file, out -> out.write(bytes));
    return parity;
  }

  private static void checkDestination(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "it is a directory");
    }
    if (!Files.isDirectory(file.resolveSibling("."))) {
      throw new NoSuchFileException(file.toString(), null, "its directory does not exist");
    }
  }
}
