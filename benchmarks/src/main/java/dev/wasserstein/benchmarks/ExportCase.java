package dev.wasserstein.benchmarks;

import dev.wasserstein.anomaly.AnomalyTrainer;
import dev.wasserstein.classification.ClassifierTrainer;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.onnx.Device;
import dev.wasserstein.onnx.OnnxExport;
import dev.wasserstein.onnx.OnnxModel;
import dev.wasserstein.regression.AdversarialTrainer;
import dev.wasserstein.regression.AutoTrainer;
import dev.wasserstein.regression.ConformalModel;
import dev.wasserstein.regression.EnsembleTrainer;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.Trainer;
import org.tribuo.classification.Label;
import org.tribuo.ensemble.BaggingTrainer;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.ensemble.AveragingCombiner;

/** One kind of input for the ONNX benchmarks, and the models to export for it. */
record ExportCase(
    String name,
    MeasureSpace space,
    DistanceTarget target,
    Dataset<Regressor> train,
    List<Measure> test) {
  /** The models that the timings use. */
  static final List<String> TIMED = List.of("potentials", "ridge functions", "kernels", "network");

  /**
   * Networks of the default size; a longer training would change neither the graph nor its cost.
   */
  private static final int EPOCHS = 5;

  static ExportCase mnist(Path data, int training, int testing) {
    ImageSet images = ImageSet.mnist(data);
    MeasureSpace space = MeasureSpace.histograms(images.reference().support());
    DistanceTarget target = DistanceTarget.cost(images.reference(), 1);
    return new ExportCase(
        "MNIST", space, target, target.label(space, images.train(training)), images.test(testing));
  }

  static ExportCase columns(int testing) {
    Grid line = Grid.of(12);
    List<String> names = IntStream.rangeClosed(1, 12).mapToObj(i -> "p" + i).toList();
    return generated(
        "columns p1…p12",
        MeasureSpace.histograms(line, names),
        random -> Measure.on(line, random.doubles(12).map(u -> u * u * u).toArray()),
        testing);
  }

  static ExportCase blobs(int testing) {
    Grid grid = Grid.of(28, 28);
    return generated(
        "28×28 blobs", MeasureSpace.histograms(grid), random -> blob(grid, random), testing);
  }

  static ExportCase clouds(int testing) {
    return generated("clouds at 10⁶", MeasureSpace.pointClouds(3), ExportCase::cloud, testing);
  }

  private static Measure blob(Grid grid, SplittableRandom random) {
    double[] centre = random.doubles(2, 6, 22).toArray();
    double radius = random.nextDouble(3, 8);
    double[] masses = new double[grid.size()];
    Arrays.setAll(
        masses,
        i ->
            Math.max(
                0,
                radius
                    - Math.hypot(
                        grid.coordinate(i, 0) - centre[0], grid.coordinate(i, 1) - centre[1])));
    return Measure.on(grid, masses);
  }

  private static Measure cloud(SplittableRandom random) {
    return createCloud(random.nextInt(8, 33), random);
  }

  static Measure createCloud(int atomCount, SplittableRandom random) {
    double[][] points = new double[atomCount][];
    double width = random.nextDouble(0.5, 2);
    Arrays.setAll(points, i -> random.doubles(3, 1e6, 1e6 + width).toArray());
    return Measure.of(points, random.doubles(points.length, 0.1, 1).toArray());
  }

  private static ExportCase generated(
      String name, MeasureSpace space, Function<SplittableRandom, Measure> draw, int testing) {
    SplittableRandom random = new SplittableRandom(1);
    Supplier<Measure> next = () -> draw.apply(random);
    DistanceTarget target = DistanceTarget.cost(next.get(), 1);
    Dataset<Regressor> train = target.label(space, Stream.generate(next).limit(300).toList());
    return new ExportCase(
        name, space, target, train, Stream.generate(next).limit(testing).toList());
  }

  /** Returns how to train each kind of model, by name. */
  Map<String, Supplier<Model<?>>> models() {
    Supplier<NetworkTrainer.Builder> network = () -> NetworkTrainer.builder(space).epochs(EPOCHS);
    Map<String, Trainer<Regressor>> trainers = new LinkedHashMap<>();
    trainers.put("potentials", new PotentialTrainer(space, target));
    trainers.put(
        "smooth maximum", PotentialTrainer.builder(space, target).temperature(0.01).build());
    trainers.put(
        "ridge functions",
        TikhonovTrainer.builder(space).span(TikhonovTrainer.Span.RIDGE_FUNCTIONS).build());
    trainers.put("kernels", new TikhonovTrainer(space));
    trainers.put("auto", AutoTrainer.builder(space).budget(0.2).build());
    trainers.put("network", network.get().build());
    trainers.put("smoothed network", network.get().width(16).smoothing(0.3).build());
    if (space.support().isPresent()) {
      trainers.put("maximum network", network.get().head(NetworkTrainer.Head.MAXIMUM).build());
      trainers.put(
          "ReLU tree", network.get().head(NetworkTrainer.Head.RELU_TREE).testFunctions(64).build());
    }
    trainers.put("adversarial", AdversarialTrainer.builder(space).epochs(EPOCHS).build());
    trainers.put("median", new EnsembleTrainer(network.get().build(), 5));
    trainers.put("bagged", new BaggingTrainer<>(network.get().build(), new AveragingCombiner(), 3));

    Map<String, Supplier<Model<?>>> models = new LinkedHashMap<>();
    trainers.forEach((kind, trainer) -> models.put(kind, () -> trainer.train(train)));
    models.put("two distances", this::twoDistances);
    models.put("intervals", () -> ConformalModel.train(network.get().build(), space, train, 0.9));
    models.put("classifier", this::trainClassifier);
    models.put(
        "anomaly",
        () -> new AnomalyTrainer(space).train(space.anomalyDataset(listTrainingMeasures())));
    return models;
  }

  private List<Measure> listTrainingMeasures() {
    return train.getData().stream().map(space::measure).toList();
  }

  private Model<Label> trainClassifier() {
    List<Measure> measures = listTrainingMeasures();
    double[] means = measures.stream().mapToDouble(measure -> measure.mean()[0]).sorted().toArray();
    List<String> terciles =
        measures.stream()
            .map(measure ->
                "tercile " + 3 * Sorting.countBelow(means, measure.mean()[0]) / means.length)
            .toList();
    return ClassifierTrainer.builder(space)
        .budget(0.2)
        .coverageLevel(0.9)
        .build()
        .train(space.classificationDataset(measures, terciles));
  }

  private Model<Regressor> twoDistances() {
    List<Measure> measures = listTrainingMeasures();
    DistanceTarget two =
        DistanceTarget.distances(Map.of("a", measures.get(0), "b", measures.get(1)), 2);
    return new PotentialTrainer(space, two).train(two.label(space, measures.subList(2, 42)));
  }

  Model<?> model(String kind) {
    return models()
        .getOrDefault(
            kind,
            () -> {
              throw new IllegalArgumentException("there is no model " + kind);
            })
        .get();
  }

  /** Returns the first test measures as examples. */
  Dataset<Regressor> examples(int count) {
    return space.dataset(test.subList(0, count), new double[count]);
  }

  /** Returns the same for a model of any output, since export and parity ignore the outputs. */
  @SuppressWarnings("unchecked")
  <T extends Output<T>> Dataset<T> createSample(int count) {
    return (Dataset<T>) (Dataset<?>) examples(count);
  }

  /** Exports a model and opens it. */
  @SuppressWarnings("unchecked")
  <T extends Output<T>> OnnxModel<T> open(Model<T> model, Device device) throws IOException {
    return (OnnxModel<T>) OnnxModel.openAny(export(model), device);
  }

  /** Exports to a file that lasts as long as this process. */
  <T extends Output<T>> Path export(Model<T> model) throws IOException {
    Path file = Files.createTempFile("model", ".onnx");
    file.toFile().deleteOnExit();
    OnnxExport.export(model, this.<T>createSample(10), file);
    return file;
  }

  static double[] values(List<Prediction<Regressor>> predictions) {
    return predictions.stream()
        .flatMapToDouble(p -> Arrays.stream(p.getOutput().getValues()))
        .toArray();
  }
}
