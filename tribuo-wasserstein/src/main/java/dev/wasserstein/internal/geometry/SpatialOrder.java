package dev.wasserstein.internal.geometry;

import dev.wasserstein.internal.util.Ranking;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;

/**
 * Orders points so that every aligned run of 2<sup>k</sup> of them is a cell of a k-d tree. The
 * order is then the whole hierarchy: neighbours 2i and 2i + 1 merge into point i of the next
 * coarser level. On a line it is the exact order of the coordinates.
 */
public final class SpatialOrder {
  private SpatialOrder() {}

  /** Returns the given indices of points, rearranged. */
  public static int[] of(Points points, int[] indices) {
    if (points.dimension() == 1) {
      return Vectors.select(
          indices, Sorting.argsort(indices.length, k -> points.axes[0][indices[k]]));
    }
    long[] entries = new long[indices.length];
    Arrays.setAll(entries, k -> indices[k]);
    divide(points, entries, 0, entries.length);
    int[] order = new int[indices.length];
    Arrays.setAll(order, k -> Ranking.index(entries[k]));
    return order;
  }

  private static void divide(Points points, long[] entries, int from, int to) {
    if (to - from <= 2) {
      return;
    }
    double[] widest = points.axes[0];
    double greatestSpread = -1;
    for (double[] axis : points.axes) {
      double spread = spread(axis, entries, from, to);
      if (spread > greatestSpread) {
        greatestSpread = spread;
        widest = axis;
      }
    }
    double origin = widest[Ranking.index(entries[from])];
    for (int k = from; k < to; k++) {
      int index = Ranking.index(entries[k]);
      entries[k] = Ranking.entry(widest[index] - origin, index);
    }
    int cut = from + Integer.highestOneBit(to - from - 1);
    Ranking.select(entries, from, to, cut);
    divide(points, entries, from, cut);
    divide(points, entries, cut, to);
  }

  /** Returns the sum of squared deviations from the mean. */
  private static double spread(double[] axis, long[] entries, int from, int to) {
    double origin = axis[Ranking.index(entries[from])];
    double sum = 0;
    double squares = 0;
    for (int k = from + 1; k < to; k++) {
      double offset = axis[Ranking.index(entries[k])] - origin;
      sum += offset;
      squares += offset * offset;
    }
    return squares - sum * sum / (to - from);
  }
}
