package dev.wasserstein.benchmarks;

import dev.wasserstein.Threads;
import dev.wasserstein.classification.ClassifierTrainer;
import dev.wasserstein.data.Folds;
import dev.wasserstein.regression.AutoTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The default trainers beside scikit-learn on measured targets: {@code MeasuredData DATA [SET...]}.
 */
public final class MeasuredData {
  private MeasuredData() {}

  /** Runs the benchmark. */
  public static void main(String[] arguments) {
    Path directory = Path.of(arguments[0]);
    int threads = Threads.limit();
    Table.header(
        "set",
        "score",
        "scikit-learn",
        "Tikhonov",
        "Auto or Classifier",
        "error / baseline's",
        "seconds a fold: kernel ridge",
        "Tikhonov",
        "Auto or Classifier");
    try (Peer peer = new Peer("baselines.py", threads)) {
      for (MeasuredSet set : MeasuredSet.values()) {
        if (arguments.length > 1 && !List.of(arguments).contains(set.toString())) {
          continue;
        }
        MeasuredSet.Data data = set.read(directory);
        double[] baseline = peer.call("score_best", set.findInputs(directory), set.score, threads);
        Timing closedForm =
            Timing.once(
                threads,
                () ->
                    new double[] {
                      set.validate(new TikhonovTrainer(data.space()), data.examples())
                    });
        Timing auto =
            Timing.once(
                threads,
                () ->
                    new double[] {
                      set.hasClasses()
                          ? MeasuredSet.validateClasses(
                              new ClassifierTrainer(data.space()), data.toClasses())
                          : set.validate(new AutoTrainer(data.space()), data.examples())
                    });
        double ours = auto.values()[0];
        int folds = Folds.byMetadata(data.examples(), "fold").count();
        Table.row(
            "%s | %s | %.4g | %.4g | %.4g | %.2f | %s | %.1f | %.1f",
            set,
            set.score,
            baseline[0],
            closedForm.values()[0],
            ours,
            set.hasClasses() ? (1 - ours) / (1 - baseline[0]) : ours / baseline[0],
            baseline[1] > 0 ? String.format(Locale.ROOT, "%.1f", baseline[1]) : "",
            closedForm.seconds() / folds,
            auto.seconds() / folds);
      }
    }
  }
}
