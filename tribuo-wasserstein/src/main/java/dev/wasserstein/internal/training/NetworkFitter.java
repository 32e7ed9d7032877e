package dev.wasserstein.internal.training;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.util.Parallel;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.tribuo.util.MeanVarianceAccumulator;

/**
 * Trains one network on rows with targets: holds rows out, and chooses between cautious and precise
 * runs.
 */
public final class NetworkFitter {
  private static final int HELD_OUT_ROWS = 2000;
  private static final int MAX_CAUTIOUS_ROWS = 20_000;

  /** The margin, in standard errors, by which a precise run must win on few held-out rows. */
  private static final double REQUIRED_STANDARD_ERRORS = 1.5;

  /**
   * From this many held-out rows on, the precise run is kept unless it loses by a standard error.
   */
  private static final int LARGE_SAMPLE = 200;

  private final TrainingSet data;
  private final Setup setup;
  private final SplittableRandom random;
  private final ProgressListener listener;

  /** The objective of one run, with its settings. */
  public record Run(Objective<Expression> objective, NetworkConfig config) {}

  /** Prepares a run on some rows. */
  public interface Setup {
    Run createRun(int[] rows, boolean cautious, SplittableRandom random);
  }

  /** Prepares to train. */
  public NetworkFitter(
      TrainingSet data, Setup setup, SplittableRandom random, ProgressListener listener) {
    this.data = data;
    this.setup = setup;
    this.random = random;
    this.listener = listener;
  }

  /** Returns true if a cautious run can win on this data. */
  public static boolean suitsCautiousRun(TrainingSet data) {
    return !data.targets().hasGradientLabels() && data.rows().length <= MAX_CAUTIOUS_ROWS;
  }

  /** Returns the better of the runs that are allowed, of which there must be one. */
  public Fit fit(boolean allowsPrecise, boolean allowsCautious) {
    int size = data.rows().length;
    // Noisy targets need more rows to tell when to stop than exact ones do.
    DataSplit split =
        data.split(
                Math.max(
                    size / HELD_OUT_ROWS,
                    data.targets().hasGradientLabels() ? 20 : size < 1000 ? 5 : 10),
                random)
            .getFirst();
    if (!allowsCautious) {
      return fit(split, false, random);
    }
    List<SplittableRandom> sources = List.of(random.split(), random.split());
    List<Fit> fits =
        Parallel.map(allowsPrecise ? 2 : 1, run -> fit(split, run == 0, sources.get(run)));
    if (allowsPrecise && prefersFirst(fits.getLast(), fits.getFirst(), split.heldOut())) {
      return fits.getLast();
    }
    // A cautious run needs no early stop, so it can use every row.
    return new Fit(
        fit(new DataSplit(data.rows(), split.heldOut()), true, random).function(),
        fits.getFirst().report());
  }

  private Fit fit(DataSplit split, boolean cautious, SplittableRandom source) {
    Run run = setup.createRun(split.training(), cautious, source);
    TrainingLoop.Result<Expression> result =
        new TrainingLoop<>(run.objective, run.config, split).run(source, listener);
    return new Fit(result.model(), result.report());
  }

  /** A paired test of two functions' absolute errors. */
  private boolean prefersFirst(Fit first, Fit second, int[] rows) {
    DMatrixRMaj own = data.inputs().evaluate(first.function(), rows);
    DMatrixRMaj other = data.inputs().evaluate(second.function(), rows);
    List<Link> units = data.fitStandardLinks();
    double[] gains = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      for (int output = 0; output < units.size(); output++) {
        double target = data.targets().get(rows[i], output);
        gains[i] +=
            data.inputs().getWeight(rows[i])
                * (Math.abs(other.get(i, output) - target) - Math.abs(own.get(i, output) - target))
                / units.get(output).scale();
      }
    }
    MeanVarianceAccumulator gain = new MeanVarianceAccumulator(gains);
    return gain.getMean()
        > (rows.length >= LARGE_SAMPLE ? -1 : REQUIRED_STANDARD_ERRORS)
            * gain.getStdDev()
            / Math.sqrt(rows.length);
  }
}
