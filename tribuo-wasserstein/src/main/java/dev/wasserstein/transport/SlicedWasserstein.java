package dev.wasserstein.transport;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.LineTransport;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/**
 * The sliced Wasserstein distance (Rabin et al., 2011): the p-th root of the mean of
 * W<sub>p</sub><sup>p</sup> between the measures' projections on random lines. It takes near-linear
 * time in any dimension. The same seed gives the same lines. Immutable and thread-safe.
 *
 * <pre>{@code
 * double distance = SlicedWasserstein.of(2).computeDistance(mu, nu);
 * }</pre>
 */
public final class SlicedWasserstein {
  private static final int DEFAULT_DIRECTIONS = 128;
  private static final int MAX_DIRECTIONS = 1 << 20;

  /** The most partial sums of the potential, whatever the number of threads. */
  private static final int MAX_PARTS = 16;

  private final GroundCost ground;
  private final int directionCount;
  private final long seed;

  /**
   * An estimate of the sliced distance.
   *
   * @param cost the distance to the power p
   * @param standardError that of {@code distance}, from the spread over the directions
   * @param sourcePotential the first variation of {@code cost} at each point of the source
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Result(
      double distance, double standardError, double cost, double[] sourcePotential) {}

  private SlicedWasserstein(GroundCost ground, int directionCount, long seed) {
    this.ground = ground;
    this.directionCount = directionCount;
    this.seed = seed;
  }

  /** Returns the distance of order p ≥ 1, from 128 directions. */
  public static SlicedWasserstein of(double p) {
    return new SlicedWasserstein(new GroundCost(p), DEFAULT_DIRECTIONS, 0);
  }

  /** Returns this distance from another number of directions, from 2 to 2<sup>20</sup>. */
  public SlicedWasserstein withDirections(int count) {
    require(
        count >= 2 && count <= MAX_DIRECTIONS,
        "the number of directions must lie between 2 and %d, but is %d",
        MAX_DIRECTIONS,
        count);
    return new SlicedWasserstein(ground, count, seed);
  }

  /** Returns this distance with other random directions. */
  public SlicedWasserstein withSeed(long seed) {
    return new SlicedWasserstein(ground, directionCount, seed);
  }

  /** Returns the distance between two measures, each divided by its total, on all cores. */
  public double computeDistance(Measure source, Measure target) {
    return solve(source, target).distance();
  }

  /** Returns the distance with its standard error and first variation. */
  public Result solve(Measure source, Measure target) {
    Measures.requireComparable(source, target);
    LineTransport lines = new LineTransport(ground, source, target);
    long[] seeds =
        new SplittableRandom(seed).longs(source.dimension() == 1 ? 1 : directionCount).toArray();
    double[] costs = new double[seeds.length];
    int partCount = Math.min(MAX_PARTS, seeds.length);
    double[] potential = new double[source.size()];
    Parallel.map(
            partCount,
            part -> {
              double[] sum = new double[source.size()];
              for (int i = part; i < seeds.length; i += partCount) {
                Parallel.checkInterrupted();
                SplittableRandom random = new SplittableRandom(seeds[i]);
                costs[i] =
                    lines.solve(
                        DoubleStream.generate(random::nextGaussian)
                            .limit(source.dimension())
                            .toArray(),
                        sum);
              }
              return sum;
            })
        .forEach(sum -> Vectors.addScaled(potential, 1.0 / seeds.length, sum));
    double cost = Arrays.stream(costs).average().orElseThrow();
    double distance = Math.pow(cost, 1 / ground.order());
    double relativeVariance =
        cost == 0
            ? 0
            : Arrays.stream(costs).map(each -> Math.pow(each / cost - 1, 2)).sum()
                / Math.max(1, costs.length - 1);
    return new Result(
        distance,
        distance / ground.order() * Math.sqrt(relativeVariance / costs.length),
        cost,
        potential);
  }
}
