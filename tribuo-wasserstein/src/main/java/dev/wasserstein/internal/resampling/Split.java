package dev.wasserstein.internal.resampling;

import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.function.ToDoubleBiFunction;
import java.util.random.RandomGenerator;
import org.hipparchus.util.MathArrays;

/** Two samples, as weights that each sum to one on the observations of a {@link Pool}. */
public final class Split {
  private final double[] first;
  private final double[] second;

  public Split(double[] first, double[] second) {
    this.first = first;
    this.second = second;
  }

  /** Returns the split with the given weights on the leading and on the trailing observations. */
  public static Split consecutive(double[] leading, double[] trailing) {
    return new Split(
        Arrays.copyOf(leading, leading.length + trailing.length),
        MathArrays.concatenate(new double[leading.length], trailing));
  }

  /** Returns the split that leaves the first {@code skipped} observations out of both samples. */
  public static Split trailing(int skipped, double[] first, double[] second) {
    double[] none = new double[skipped];
    return new Split(MathArrays.concatenate(none, first), MathArrays.concatenate(none, second));
  }

  /** Returns a uniformly random partition into samples of two sizes. */
  public static Split permuted(int firstSize, int secondSize, RandomGenerator random) {
    int size = firstSize + secondSize;
    Split split = new Split(new double[size], new double[size]);
    int wanted = firstSize;
    for (int i = 0; i < size; i++) {
      // Selection sampling, without a branch that the processor would mispredict half the time.
      int chosen = (random.nextInt(size - i) - wanted) >>> 31;
      wanted -= chosen;
      split.first[i] = (double) chosen / firstSize;
      split.second[i] = (double) (1 - chosen) / secondSize;
    }
    return split;
  }

  /** Returns equal weights. */
  public static double[] even(int size) {
    double[] weights = new double[size];
    Arrays.fill(weights, 1.0 / size);
    return weights;
  }

  /** Returns the frequencies of {@code draws} equally likely choices among {@code size}. */
  public static double[] drawn(int draws, int size, RandomGenerator random) {
    double[] weights = new double[size];
    for (int draw = 0; draw < draws; draw++) {
      weights[random.nextInt(size)] += 1.0 / draws;
    }
    return weights;
  }

  /** Returns the frequencies of {@code draws} choices with the given cumulative probabilities. */
  public static double[] drawn(int draws, double[] cumulative, RandomGenerator random) {
    double[] weights = new double[cumulative.length];
    for (int draw = 0; draw < draws; draw++) {
      double level = random.nextDouble(cumulative[cumulative.length - 1]);
      int found = Arrays.binarySearch(cumulative, level);
      weights[found < 0 ? -found - 1 : found] += 1.0 / draws;
    }
    return weights;
  }

  double computeDistance(ToDoubleBiFunction<Measure, Measure> distance, Pool pool) {
    return distance.applyAsDouble(pool.mix(first), pool.mix(second));
  }

  /** Writes the first weights minus the second into {@code target}. */
  void subtractInto(double[] target, int offset) {
    for (int i = 0; i < first.length; i++) {
      target[offset + i] = first[i] - second[i];
    }
  }
}
