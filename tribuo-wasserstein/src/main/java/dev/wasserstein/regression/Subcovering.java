package dev.wasserstein.regression;

import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Wasserstein;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The probability that a new measure lies within a given distance of at least one of n training
 * measures: (3.11) of Fornasier, Heid and Sodini, with each ball's probability taken from a sample.
 * By Jensen's inequality the estimate errs low on average, the more so the further n exceeds the
 * sample's size. Immutable.
 */
public final class Subcovering {
  /** Row i holds the distances to the measures before it. */
  private final List<double[]> distances;

  Subcovering(List<Measure> sample, Wasserstein wasserstein) {
    Checks.atLeast("the number of examples", sample.size(), 2);
    this.distances =
        Parallel.map(
            sample.size(),
            i ->
                sample.subList(0, i).stream()
                    .mapToDouble(other -> wasserstein.solve(sample.get(i), other).distance())
                    .toArray());
  }

  /** Returns the estimate for open balls of the given radius around {@code centres} measures. */
  public double probability(double radius, int centres) {
    Checks.positive("the radius", radius);
    Checks.atLeast("the number of centres", centres, 1);
    return 1
        - IntStream.range(0, distances.size())
            .mapToDouble(i -> Math.pow(1 - ballProbability(i, radius), centres))
            .average()
            .orElseThrow();
  }

  private double ballProbability(int centre, double radius) {
    long inside =
        IntStream.range(0, distances.size())
            .filter(i ->
                i != centre && distances.get(Math.max(i, centre))[Math.min(i, centre)] < radius)
            .count();
    return inside / (distances.size() - 1.0);
  }
}
