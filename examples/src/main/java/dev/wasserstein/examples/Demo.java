package dev.wasserstein.examples;

import com.oracle.labs.mlrg.olcut.util.IOUtil;
import dev.wasserstein.cli.Assessment;
import dev.wasserstein.cli.ProgressBars;
import dev.wasserstein.cli.ReportPage;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.RelativeError;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.onnx.OnnxCylinderModel;
import dev.wasserstein.onnx.OnnxExport;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.transport.Sinkhorn;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.datasource.IDXDataSource;
import org.tribuo.evaluation.CrossValidation;
import org.tribuo.evaluation.TrainTestSplitter;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.evaluation.RegressionEvaluator;

/**
 * The whole job on images: learns the Wasserstein distance to their barycenter, cross-validates,
 * saves, exports, and serves on ONNX Runtime. {@code Demo [IMAGES LABELS]} takes IDX files.
 */
public final class Demo {
  private static final Path HOME = Path.of(System.getProperty("examples.home", "."));

  private Demo() {}

  /** Runs on the given files, or on 3,000 images of Fashion-MNIST. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 0 && arguments.length != 2) {
      throw new IllegalArgumentException(
          "give no arguments, or an IDX file of images and one of labels");
    }
    Path images =
        arguments.length > 0
            ? Path.of(arguments[0])
            : HOME.resolve("data/fashion-images-idx3-ubyte.gz");
    Path labels =
        arguments.length > 0
            ? Path.of(arguments[1])
            : HOME.resolve("data/fashion-labels-idx1-ubyte.gz");
    try (ProgressBars bars = new ProgressBars()) {
      run(images, labels, Files.createDirectories(HOME.resolve("target/demo")), bars);
    }
  }

  private static void run(Path images, Path labels, Path output, ProgressBars bars)
      throws IOException {
    MeasureSpace space = MeasureSpace.histograms(grid(images));
    var source = new IDXDataSource<>(images, labels, new RegressionFactory());
    var split = new TrainTestSplitter<>(source, 0.85, 1);
    List<Measure> some =
        space.dataset(split.getTrain()).getData().stream().limit(50).map(space::measure).toList();
    Measure reference = Sinkhorn.of(2, 0.5).withTolerance(1e-3).barycenter(some);

    DistanceTarget target =
        DistanceTarget.distances(Map.of("distance", reference), 1).withListener(bars);
    Dataset<Regressor> train = target.label(space, split.getTrain());
    long start = System.nanoTime();
    Dataset<Regressor> test = target.label(space, split.getTest());
    double exactSeconds = (System.nanoTime() - start) * 1e-9;

    NetworkTrainer trainer = NetworkTrainer.builder(space).epochs(40).listener(bars).build();
    for (var fold :
        new CrossValidation<>(trainer, train, new RegressionEvaluator(), 3).evaluate()) {
      System.out.printf("cross-validation: R² %.4f%n", fold.getA().averageR2());
    }

    trainer.train(train).serializeToFile(output.resolve("distance.tribuo"));
    CylinderModel model = CylinderModel.load(output.resolve("distance.tribuo"));
    OnnxExport.export(model, test, output.resolve("distance.onnx"));
    try (OnnxCylinderModel served = OnnxCylinderModel.open(output.resolve("distance.onnx"))) {
      score("Java", model, test, exactSeconds);
      score("ONNX Runtime", served, test, exactSeconds);
    }
    ReportPage.write(Assessment.test(model, train, test), output.resolve("report.html"));
    if (reference.dimension() == 2) {
      // Arrows point against the Wasserstein gradient: the way to move mass to lower the distance.
      ImageIO.write(
          Pictures.row(
              some.stream()
                  .limit(4)
                  .map(image -> Pictures.flow(image, model.gradient(image)))
                  .toList()),
          "png",
          output.resolve("gradients.png").toFile());
    }
    System.out.println("The model, its export, report.html and gradients.png are in " + output);
  }

  private static void score(
      String name, Model<Regressor> model, Dataset<Regressor> test, double exactSeconds) {
    double seconds = Double.POSITIVE_INFINITY;
    for (int round = 0; round < 30; round++) {
      long start = System.nanoTime();
      model.predict(test);
      seconds = Math.min(seconds, (System.nanoTime() - start) * 1e-9);
    }
    System.out.printf(
        "%s: mean relative error %.2f%% on %d new images, %,.0f times as fast as solving exactly%n",
        name,
        100 * RelativeError.MEAN.of(model.predict(test)),
        test.size(),
        exactSeconds / seconds);
  }

  /** Tribuo's source flattens the images, so their shape comes from the file's header. */
  private static Grid grid(Path images) throws IOException {
    if (!Files.isRegularFile(images)) {
      throw new NoSuchFileException(images.toString());
    }
    try (DataInputStream in =
        new DataInputStream(IOUtil.getInputStreamForLocation(images.toString()))) {
      int magic = in.readInt();
      if (magic >>> 16 != 0 || (magic & 0xff) < 2) {
        throw new IOException(images + " is not an IDX file of images");
      }
      int[] shape = new int[magic & 0xff];
      for (int axis = 0; axis < shape.length; axis++) {
        shape[axis] = in.readInt();
      }
      return Grid.of(IntStream.of(shape).skip(1).toArray());
    }
  }
}
