package dev.wasserstein.benchmarks;

import dev.wasserstein.Threads;
import dev.wasserstein.anomaly.AnomalyTrainer;
import dev.wasserstein.classification.ClassifierModel;
import dev.wasserstein.classification.ClassifierTrainer;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;

/**
 * Classifying MNIST's digits, and detecting one that training left out: {@code DigitClasses DATA
 * [classes novelty]}.
 */
public final class DigitClasses {
  private static final int IMAGE_COUNT = 10_000;
  private static final int CONFIDENCE_BINS = 15;

  private final MeasureSpace space = MeasureSpace.histograms(Grid.of(28, 28));
  private final List<Measure> train;
  private final List<Measure> test;
  private final int[] trainDigits;
  private final int[] testDigits;

  private DigitClasses(Path data) {
    train = ImageSet.mnist(data).train(IMAGE_COUNT);
    test = ImageSet.mnist(data).test(IMAGE_COUNT);
    trainDigits =
        ImageSet.readDigits(data.resolve("mnist/train-labels-idx1-ubyte.gz"), IMAGE_COUNT);
    testDigits = ImageSet.readDigits(data.resolve("mnist/t10k-labels-idx1-ubyte.gz"), IMAGE_COUNT);
  }

  /** Runs the benchmark. */
  public static void main(String[] arguments) {
    DigitClasses benchmark = new DigitClasses(Path.of(arguments[0]));
    if (arguments.length == 1 || List.of(arguments).contains("classes")) {
      benchmark.compareClassifiers();
    }
    if (arguments.length == 1 || List.of(arguments).contains("novelty")) {
      benchmark.leaveDigitsOut();
    }
  }

  private Dataset<Label> createDataset(List<Measure> images, int[] digits) {
    return space.classificationDataset(
        images, IntStream.of(digits).mapToObj(Integer::toString).toList());
  }

  private void compareClassifiers() {
    Table.header("classifier", "accuracy", "calibration error", "coverage of sets", "training");
    evaluate("default", new ClassifierTrainer(space));
    evaluate("with 90% sets", ClassifierTrainer.builder(space).coverageLevel(0.9).build());
    try (Peer peer = new Peer("baselines.py", Threads.limit())) {
      double[] result =
          peer.call(
              "classify_digits",
              flatten(train),
              IntStream.of(trainDigits).asDoubleStream().toArray(),
              flatten(test),
              IntStream.of(testDigits).asDoubleStream().toArray());
      Table.row("`SVC(C=10)` | %.2f%% | | | %s", 100 * result[0], Table.time(result[1]));
    }
  }

  private static double[] flatten(List<Measure> images) {
    return images.stream().flatMapToDouble(image -> Arrays.stream(image.givenMasses())).toArray();
  }

  private void evaluate(String name, ClassifierTrainer trainer) {
    long start = System.nanoTime();
    ClassifierModel model = trainer.train(createDataset(train, trainDigits));
    double seconds = (System.nanoTime() - start) * 1e-9;
    double[] excessConfidence = new double[CONFIDENCE_BINS + 1];
    double correct = 0;
    double covered = 0;
    for (Prediction<Label> prediction : model.predict(createDataset(test, testDigits))) {
      String truth = prediction.getExample().getOutput().getLabel();
      int hit = prediction.getOutput().getLabel().equals(truth) ? 1 : 0;
      double confidence = prediction.getOutput().getScore();
      excessConfidence[(int) (confidence * CONFIDENCE_BINS)] += confidence - hit;
      correct += hit;
      covered +=
          model.coverageLevel().isPresent() && model.predictSet(prediction).contains(truth) ? 1 : 0;
    }
    double percent = 100.0 / test.size();
    Table.row(
        "%s | %.2f%% | %.2f%% | %s | %s",
        name,
        percent * correct,
        percent * Arrays.stream(excessConfidence).map(Math::abs).sum(),
        covered > 0 ? String.format(Locale.ROOT, "%.1f%%", percent * covered) : "",
        Table.time(seconds));
  }

  private void leaveDigitsOut() {
    Table.header("digit left out", "AUC");
    double sum = 0;
    for (int digit = 0; digit < 10; digit++) {
      int novel = digit;
      List<Measure> ordinary =
          IntStream.range(0, train.size())
              .filter(i -> trainDigits[i] != novel)
              .mapToObj(train::get)
              .toList();
      double auc =
          MeasuredSet.computeAuc(
              i -> testDigits[i] == novel,
              new AnomalyTrainer(space).train(space.anomalyDataset(ordinary)).evaluate(test));
      Table.row("%d | %.3f", digit, auc);
      sum += auc;
    }
    Table.row("mean | %.3f", sum / 10);
  }
}
