package dev.wasserstein.internal.search;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Draws distinct pairs of rows: random ones, and near ones by the sketches of an index. */
final class PairSampler {
  /** Near pairs come from pools of this many rows, so the cost is linear in the number of pairs. */
  private static final int POOL_SIZE = 4096;

  private static final double NEAR_SHARE = 0.3;
  private static final int MIN_NEAR_RANKS = 3;

  /** Two rows, the lower first. */
  record RowPair(int first, int second, boolean isNear) {}

  private PairSampler() {}

  /**
   * Returns at most {@code count} pairs in random order; fewer if the rows have few distinct pairs.
   */
  static List<RowPair> sample(
      InputSet inputs, int[] rows, double order, int count, SplittableRandom random) {
    Map<List<Integer>, RowPair> pairs = new LinkedHashMap<>();
    int maxPasses = Math.min(2 * Math.ceilDiv(count, rows.length), 2 * rows.length);
    for (int pass = 0; pass < maxPasses && pairs.size() < count; pass++) {
      int[] shuffled = Sampling.shuffled(rows, random);
      int poolCount = Math.ceilDiv(rows.length, POOL_SIZE);
      for (long pool = 0; pool < poolCount && pairs.size() < count; pool++) {
        int[] members =
            Arrays.copyOfRange(
                shuffled,
                (int) (pool * rows.length / poolCount),
                (int) ((pool + 1) * rows.length / poolCount));
        for (RowPair pair :
            pairMembers(
                inputs, members, order, MIN_NEAR_RANKS + pass / poolCount, random.nextLong())) {
          pairs.putIfAbsent(List.of(pair.first, pair.second), pair);
        }
      }
    }
    return pairs.values().stream().limit(count).toList();
  }

  /** Pairs each member with a random other one, or with one of its {@code rankCount} nearest. */
  private static List<RowPair> pairMembers(
      InputSet inputs, int[] members, double order, int rankCount, long seed) {
    List<Measure> measures = inputs.getMeasures(members);
    ItemSet pool =
        ItemSet.createEmpty(order, measures.getFirst().support())
            .addAll(measures, ProgressListener.NONE);
    return Parallel.map(
        members.length,
        member -> {
          SplittableRandom random = new SplittableRandom(seed + member);
          boolean isNear = random.nextDouble() < NEAR_SHARE;
          int partner = (member + random.nextInt(1, members.length)) % members.length;
          if (isNear) {
            double[] bounds = pool.computeBounds(pool.get(member));
            bounds[member] = Double.NaN;
            List<BranchAndBound.Entry> nearest = BranchAndBound.selectLowest(bounds, rankCount);
            partner = nearest.get(random.nextInt(nearest.size())).item();
          }
          return new RowPair(
              Math.min(members[member], members[partner]),
              Math.max(members[member], members[partner]),
              isNear);
        });
  }
}
