package dev.wasserstein.internal.geometry;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.stream.Stream;

/** Costs held in a matrix with a row for each source, of which some columns are in use. */
public final class StoredCosts implements Costs {
  /** 32 MB of costs. Each thread may hold that much, so larger matrices are never stored. */
  public static final long MAX_ENTRIES = 1 << 22;

  private final double[][] rows;
  private final int[] columns;

  /** Uses the columns listed in ascending order, and never modifies either array. */
  public StoredCosts(double[][] rows, int[] columns) {
    this.rows = rows;
    this.columns = columns;
  }

  /** Returns the same costs, computed once and stored unless they are too many. */
  public static Costs storeIfSmall(Costs costs) {
    if ((long) costs.sources() * costs.targets() > MAX_ENTRIES) {
      return costs;
    }
    double[][] rows = new double[costs.sources()][];
    for (int source = 0; source < rows.length; source++) {
      Parallel.checkInterrupted();
      rows[source] = new double[costs.targets()];
      costs.row(source, rows[source]);
    }
    return new StoredCosts(rows, Vectors.range(costs.targets()));
  }

  @Override
  public int sources() {
    return rows.length;
  }

  @Override
  public int targets() {
    return columns.length;
  }

  @Override
  public double between(int source, int target) {
    return rows[source][columns[target]];
  }

  @Override
  public void row(int source, double[] row) {
    double[] stored = rows[source];
    if (columns.length == stored.length) {
      System.arraycopy(stored, 0, row, 0, stored.length);
    } else {
      for (int target = 0; target < columns.length; target++) {
        row[target] = stored[columns[target]];
      }
    }
  }

  @Override
  public int findFixedPointScale() {
    return FixedPoint.findScale(
        Stream.of(rows)
            .flatMapToDouble(Arrays::stream)
            .map(Math::abs)
            .filter(cost -> cost > 0)
            .min()
            .orElse(1));
  }

  @Override
  public Costs toTargets(int[] targets) {
    return new StoredCosts(rows, Vectors.select(columns, targets));
  }
}
