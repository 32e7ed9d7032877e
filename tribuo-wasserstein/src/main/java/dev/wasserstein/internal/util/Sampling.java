package dev.wasserstein.internal.util;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.tribuo.util.Util;

/** Random orders and subsets of indices. The arrays passed in are not modified. */
public final class Sampling {
  private Sampling() {}

  /** Returns the indices in random order. */
  public static int[] shuffled(int[] indices, SplittableRandom random) {
    int[] order = indices.clone();
    Util.randpermInPlace(order, random);
    return order;
  }

  /** Returns at most {@code limit} of the indices, without repeats and in random order. */
  public static int[] subset(int[] indices, long limit, SplittableRandom random) {
    return Arrays.copyOf(shuffled(indices, random), (int) Math.min(limit, indices.length));
  }
}
