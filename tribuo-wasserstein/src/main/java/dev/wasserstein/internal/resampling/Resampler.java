package dev.wasserstein.internal.resampling;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.sobolev.SquaredDistances;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.random.RandomGenerator;
import org.ejml.data.DMatrixRMaj;

/**
 * Evaluates statistics on an observed split, at index zero, and on {@code resamples} random ones.
 * Each resample has a seed of its own, so the order of the work cannot change it.
 */
public record Resampler(int resamples, long seed, ProgressListener listener) {
  private static final String TASK = "resampling";

  /** Holds the weights of one batch of resamples to 64 MB. */
  private static final int WEIGHTS_AT_ONCE = 1 << 23;

  /** The observed split, and the way to draw another. */
  public record Scheme(Pool pool, Split observed, Function<RandomGenerator, Split> draw) {}

  /** Returns the smoothed Wasserstein distance of each split. */
  public double[] distances(Scheme scheme, ToDoubleBiFunction<Measure, Measure> distance) {
    IntFunction<Split> splits = splits(scheme);
    double[] values = new double[resamples + 1];
    Progress progress = new Progress(listener, TASK, values.length);
    Parallel.forEach(
        values.length,
        i -> {
          values[i] = splits.apply(i).computeDistance(distance, scheme.pool());
          progress.step();
        });
    return values;
  }

  /** Returns, for each of the forms, its value on the difference of each split's weights. */
  public double[][] forms(Scheme scheme, List<SquaredDistances> forms) {
    IntFunction<Split> splits = splits(scheme);
    Pool pool = scheme.pool();
    int count = resamples + 1;
    int batch = Math.max(1, WEIGHTS_AT_ONCE / Math.max(pool.size(), pool.groups().size()));
    double[][] values = new double[forms.size()][count];
    Progress progress = new Progress(listener, TASK, (resamples / batch + 1L) * forms.size());
    for (int from = 0; from < count; from += batch) {
      int first = from;
      DMatrixRMaj weights = new DMatrixRMaj(Math.min(batch, count - from), pool.size());
      Parallel.forEach(
          weights.numRows,
          i -> splits.apply(first + i).subtractInto(weights.data, i * pool.size()));
      DMatrixRMaj groupWeights = pool.groupWeights(weights);
      for (int form = 0; form < forms.size(); form++) {
        System.arraycopy(forms.get(form).of(groupWeights), 0, values[form], from, weights.numRows);
        progress.step();
      }
    }
    return values;
  }

  private IntFunction<Split> splits(Scheme scheme) {
    long[] seeds = new SplittableRandom(seed).longs(resamples).toArray();
    return i ->
        i == 0 ? scheme.observed() : scheme.draw().apply(new SplittableRandom(seeds[i - 1]));
  }
}
