package dev.wasserstein.benchmarks;

import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.CylinderTrainer;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;
import org.tribuo.util.Util;

/**
 * Predicts a whole digit's cost from 50 points drawn from it, with and without the trainers'
 * smoothing: {@code SmoothingGain DATA}.
 */
public final class SmoothingGain {
  private static final int POINTS = 50;
  private static final int EXAMPLES = 2000;

  private SmoothingGain() {}

  /** Runs the benchmark. */
  public static void main(String[] arguments) {
    Task task = new Task(ImageSet.mnist(Path.of(arguments[0])), 1);
    SplittableRandom random = new SplittableRandom(1);
    Dataset<Regressor> train =
        task.space().dataset(sampled(task.images().train(EXAMPLES), random), task.costs(EXAMPLES));
    List<Measure> test = sampled(task.test(), random);
    Table.header("σ in pixels", "network", "ridge functions");
    for (double sigma : new double[] {0, 1, 2, 3}) {
      Table.row(
          "%.0f | %.2f%% | %.2f%%",
          sigma,
          error(task, NetworkTrainer.builder(task.space()).smoothing(sigma).build(), train, test),
          error(
              task,
              TikhonovTrainer.builder(task.space())
                  .span(TikhonovTrainer.Span.RIDGE_FUNCTIONS)
                  .smoothing(sigma)
                  .build(),
              train,
              test));
    }
  }

  private static double error(
      Task task, CylinderTrainer trainer, Dataset<Regressor> train, List<Measure> test) {
    CylinderModel model = trainer.train(train);
    return task.error(model.evaluate(test));
  }

  private static List<Measure> sampled(List<Measure> images, SplittableRandom random) {
    return images.stream()
        .map(image -> {
          double[] cumulative = Util.cumulativeSum(image.masses());
          double[] counts = new double[image.size()];
          for (int point = 0; point < POINTS; point++) {
            counts[Util.sampleFromCDF(cumulative, random)]++;
          }
          return Measure.on(image.support(), counts);
        })
        .toList();
  }
}
