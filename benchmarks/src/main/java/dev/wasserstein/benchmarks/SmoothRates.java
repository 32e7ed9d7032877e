package dev.wasserstein.benchmarks;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.SmoothWasserstein;
import dev.wasserstein.smooth.SobolevDistance;
import dev.wasserstein.transport.Wasserstein;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/**
 * Measures how fast the distance between two samples of the standard normal law falls with their
 * size. The true distance is zero, so all of it is error.
 */
public final class SmoothRates {
  private static final int[] SIZES = IntStream.rangeClosed(5, 11).map(k -> 1 << k).toArray();
  private static final int REPEATS = 20;

  private SmoothRates() {}

  public static void main(String[] arguments) {
    Table.header("distance", "n = 32", "n = 256", "n = 2,048", "log-log slope");
    row("W₁^σ in 3-D, σ = 1", 3, SmoothWasserstein.of(1, 1)::distance);
    row("W₁ in 3-D", 3, (mu, nu) -> Wasserstein.order(1).solve(mu, nu).distance());
    row("Sobolev in 10-D, σ = 2", 10, SobolevDistance.of(2)::distance);
    row("W₂ in 10-D", 10, (mu, nu) -> Wasserstein.order(2).solve(mu, nu).distance());
  }

  private static void row(
      String name, int dimension, ToDoubleBiFunction<Measure, Measure> distance) {
    double[] means =
        Arrays.stream(SIZES).mapToDouble(size -> mean(size, dimension, distance)).toArray();
    // Least squares on all sizes, whose logarithms are evenly spaced around the middle one.
    int middle = SIZES.length / 2;
    double covariance = 0;
    double variance = 0;
    for (int i = 0; i < SIZES.length; i++) {
      double offset = Math.log((double) SIZES[i] / SIZES[middle]);
      covariance += offset * Math.log(means[i]);
      variance += offset * offset;
    }
    Table.row(
        "%s | %.3f | %.3f | %.3f | %.2f",
        name, means[0], means[middle], means[SIZES.length - 1], covariance / variance);
  }

  private static double mean(
      int size, int dimension, ToDoubleBiFunction<Measure, Measure> distance) {
    return Parallel.map(
            REPEATS,
            repeat -> {
              SplittableRandom random = new SplittableRandom((long) size * REPEATS + repeat);
              return distance.applyAsDouble(
                  Measure.uniform(Law.NORMAL.sample(size, dimension, random)),
                  Measure.uniform(Law.NORMAL.sample(size, dimension, random)));
            })
        .stream()
        .mapToDouble(value -> value)
        .average()
        .orElseThrow();
  }
}
