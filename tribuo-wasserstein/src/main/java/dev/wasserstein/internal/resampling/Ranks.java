package dev.wasserstein.internal.resampling;

import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.smooth.TestResult;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * For each split, with the observed one first, the number of splits whose statistic at one σ is at
 * least as large. Ranks make different σ comparable even where a few points dominate a statistic,
 * which means and standard deviations do not.
 */
public final class Ranks {
  /** Equal splits can differ by rounding, and must count as ties. */
  private static final double TIE = 1e-12;

  private final double sigma;
  private final int[] ranks;

  /** Statistics that differ by no more than {@code rounding} are ties too. */
  public Ranks(double sigma, double[] statistics, double rounding) {
    this.sigma = sigma;
    this.ranks = new int[statistics.length];
    int[] descending = Sorting.argsort(ranks.length, i -> -statistics[i]);
    int reaching = 0;
    for (int split : descending) {
      double least = statistics[split] - TIE * Math.abs(statistics[split]) - rounding;
      while (reaching < ranks.length && statistics[descending[reaching]] >= least) {
        reaching++;
      }
      ranks[split] = reaching;
    }
  }

  /**
   * Returns the test whose statistic is a split's best rank over all σ, then its second best, and
   * so on. All splits are treated alike, so the choice of σ does not change the level.
   */
  public static TestResult test(List<Ranks> scales) {
    Ranks best = scales.stream().min(Comparator.comparingInt(s -> s.ranks[0])).orElseThrow();
    int[] observed = bestFirst(scales, 0);
    long reaching =
        IntStream.range(0, best.ranks.length)
            .filter(split -> Arrays.compare(bestFirst(scales, split), observed) <= 0)
            .count();
    return new TestResult((double) reaching / best.ranks.length, best.sigma);
  }

  private static int[] bestFirst(List<Ranks> scales, int split) {
    return scales.stream().mapToInt(scale -> scale.ranks[split]).sorted().toArray();
  }
}
