package dev.wasserstein.data;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;

/** Recognizes cumulative curves, such as percent passing, and converts them to bin masses. */
final class CumulativeCurves {
  private static final double TOLERANCE = 0.005;

  private CumulativeCurves() {}

  /**
   * Returns true if all rows are monotone in one direction and either reach one total, or approach
   * 100 or 1 from below. Fewer than three distinct rows count only with the total 100 or 1.
   */
  static boolean areCumulative(List<double[]> rows) {
    if (rows.isEmpty()
        || rows.getFirst().length < 3
        || !(areMonotone(rows, 1) || areMonotone(rows, -1))) {
      return false;
    }
    DoubleSummaryStatistics totals =
        rows.stream().mapToDouble(row -> Math.max(row[0], row[row.length - 1])).summaryStatistics();
    double total = totals.getMax();
    boolean hasSlope =
        rows.stream()
            .anyMatch(row ->
                row[0] != row[row.length - 1]
                    && DoubleStream.of(row).sum() > total * (1 + 4 * TOLERANCE));
    boolean isFraction =
        Math.abs(total - 100) <= 100 * TOLERANCE || Math.abs(total - 1) <= TOLERANCE;
    return hasSlope
        && (isFraction
            ? totals.getMin() >= total / 2
            : totals.getMin() >= total * (1 - TOLERANCE)
                && rows.stream().map(Arrays::hashCode).distinct().limit(3).count() == 3);
  }

  private static boolean areMonotone(List<double[]> rows, int direction) {
    return rows.stream().allMatch(row -> findReversal(row, direction) < 0);
  }

  /** Returns 1 if most rows rise, and -1 if most fall. */
  static int findDirection(List<double[]> rows) {
    return rows.stream().mapToDouble(row -> Math.signum(row[row.length - 1] - row[0])).sum() >= 0
        ? 1
        : -1;
  }

  /** Returns the first bin at which the curve moves against the direction, or -1. */
  static int findReversal(double[] curve, int direction) {
    for (int bin = 1; bin < curve.length; bin++) {
      if (direction * (curve[bin] - curve[bin - 1]) < 0) {
        return bin;
      }
    }
    return -1;
  }

  /** Replaces a monotone curve with its increments. */
  static void difference(double[] curve, int direction) {
    for (int step = 0; step < curve.length - 1; step++) {
      int bin = direction > 0 ? curve.length - 1 - step : step;
      curve[bin] -= curve[bin - direction];
    }
  }
}
