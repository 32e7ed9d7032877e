package dev.wasserstein.internal.table;

import java.util.Arrays;

/** Running statistics of each column of a range of rows. NaN is a missing value. */
final class ColumnStatistics {
  /** What a summary row can hold. */
  enum Statistic {
    SUM,
    MEAN,
    DEVIATION,
    POPULATION_DEVIATION,
    VARIANCE,
    STANDARD_ERROR,
    MINIMUM,
    MAXIMUM,
    COUNT
  }

  // The state of a column is contiguous. Sums are of differences from the column's first value.
  private static final int COUNT = 0;
  private static final int ORIGIN = 1;
  private static final int SUM = 2;
  private static final int SQUARES = 3;
  private static final int MINIMUM = 4;
  private static final int MAXIMUM = 5;
  private static final int STRIDE = 6;

  private final double[] state;
  private long rowCount;

  ColumnStatistics(int columnCount) {
    state = new double[STRIDE * columnCount];
  }

  void clear() {
    Arrays.fill(state, 0);
    rowCount = 0;
  }

  void add(double[] row) {
    rowCount++;
    for (int base = 0, column = 0; base < state.length; base += STRIDE, column++) {
      double value = row[column];
      if (Double.isFinite(value)) {
        if (state[base + COUNT]++ == 0) {
          state[base + ORIGIN] = value;
          state[base + MINIMUM] = value;
          state[base + MAXIMUM] = value;
        }
        double difference = value - state[base + ORIGIN];
        state[base + SUM] += difference;
        state[base + SQUARES] += difference * difference;
        if (value < state[base + MINIMUM]) {
          state[base + MINIMUM] = value;
        }
        if (value > state[base + MAXIMUM]) {
          state[base + MAXIMUM] = value;
        }
      }
    }
  }

  long rowCount() {
    return rowCount;
  }

  double compute(Statistic statistic, int column) {
    int base = STRIDE * column;
    double count = state[base + COUNT];
    return switch (statistic) {
      case SUM -> state[base + SUM] + count * state[base + ORIGIN];
      case MEAN -> state[base + SUM] / count + state[base + ORIGIN];
      case DEVIATION -> Math.sqrt(sumSquares(base) / (count - 1));
      case POPULATION_DEVIATION -> Math.sqrt(sumSquares(base) / count);
      case VARIANCE -> sumSquares(base) / (count - 1);
      case STANDARD_ERROR -> Math.sqrt(sumSquares(base) / (count - 1) / count);
      case MINIMUM -> state[base + MINIMUM];
      case MAXIMUM -> state[base + MAXIMUM];
      case COUNT -> count;
    };
  }

  private double sumSquares(int base) {
    return Math.max(
        0, state[base + SQUARES] - state[base + SUM] * state[base + SUM] / state[base + COUNT]);
  }
}
