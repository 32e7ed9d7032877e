package dev.wasserstein.internal.util;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Sorting and searching on primitive keys. */
public final class Sorting {
  /** Insertion sort finishes each bucket, which is slow for longer ones. */
  private static final int MAX_BUCKET_SIZE = 64;

  private Sorting() {}

  /** Returns the indices below {@code count} by ascending key. Equal keys keep their order. */
  public static int[] argsort(int count, IntToDoubleFunction key) {
    double[] keys = new double[count];
    Arrays.setAll(keys, key);
    double[] sorted = keys.clone();
    Arrays.sort(sorted);
    int[] tieCounts = new int[count];
    int[] order = new int[count];
    for (int index = 0; index < count; index++) {
      int rank = countBelow(sorted, keys[index]);
      order[rank + tieCounts[rank]++] = index;
    }
    return order;
  }

  /** Returns how many values of an ascending array are below {@code key}. */
  public static int countBelow(double[] sorted, double key) {
    int low = 0;
    for (int high = sorted.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (Double.compare(sorted[middle], key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Returns {@link #argsort} of finite keys, in linear time if they are spread over their range.
   */
  public static int[] argsortByBuckets(double[] keys) {
    double min = keys[0];
    double max = min;
    for (double key : keys) {
      min = key < min ? key : min;
      max = key > max ? key : max;
    }
    double scale = (keys.length - 1) / Math.max(max - min, 1e-290);
    int[] buckets = new int[keys.length];
    int[] ends = new int[keys.length + 1];
    for (int index = 0; index < keys.length; index++) {
      buckets[index] = (int) ((keys[index] - min) * scale);
      ends[buckets[index] + 1]++;
    }
    for (int bucket = 0; bucket < keys.length; bucket++) {
      if (ends[bucket + 1] > MAX_BUCKET_SIZE) {
        return argsort(keys.length, index -> keys[index]);
      }
      ends[bucket + 1] += ends[bucket];
    }
    int[] order = new int[keys.length];
    for (int index = 0; index < keys.length; index++) {
      order[ends[buckets[index]]++] = index;
    }
    for (int rank = 1; rank < order.length; rank++) {
      int index = order[rank];
      int slot = rank;
      for (; slot > 0 && keys[order[slot - 1]] > keys[index]; slot--) {
        order[slot] = order[slot - 1];
      }
      order[slot] = index;
    }
    return order;
  }
}
