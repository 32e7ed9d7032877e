package dev.wasserstein.transport;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.simplex.Marginal;
import dev.wasserstein.internal.simplex.MatrixSolver;
import dev.wasserstein.internal.simplex.RowPricing;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;

/**
 * Exact transport for costs of your own, which may be negative and need not be a metric. Immutable
 * and thread-safe.
 *
 * <pre>{@code
 * Transport transport = CostMatrix.of(costs).solve(supplies, demands);
 * }</pre>
 */
public final class CostMatrix {
  private final MatrixSolver solver;
  private final int rowCount;
  private final int columnCount;

  private CostMatrix(double[][] rows) {
    this.solver = new MatrixSolver(rows);
    this.rowCount = rows.length;
    this.columnCount = rows[0].length;
  }

  /**
   * Copies a matrix with a row for each source and a column for each target.
   *
   * @param costs finite costs, or positive infinity to forbid a pair
   * @throws IllegalArgumentException if the matrix is empty or ragged, any other entry is NaN or
   *     beyond ±1e290, or it has over 2<sup>30</sup> entries or 2<sup>20</sup> rows or columns
   */
  public static CostMatrix of(double[][] costs) {
    require(costs.length > 0 && costs[0].length > 0, "the cost matrix is empty");
    int columns = costs[0].length;
    Marginal.checkSize(Math.max(costs.length, columns));
    require(
        (long) costs.length * columns <= RowPricing.MAX_ARCS,
        "%d by %d costs exceed the limit of %d",
        costs.length,
        columns,
        RowPricing.MAX_ARCS);
    double[][] rows = new double[costs.length][];
    Arrays.setAll(rows, row -> checkedCopy(costs[row], row, columns));
    return new CostMatrix(rows);
  }

  private static double[] checkedCopy(double[] costs, int row, int columns) {
    if (costs.length != columns) {
      throw createIllegalArgument(
          "row %d has %d costs, but row 0 has %d", row, costs.length, columns);
    }
    double[] copy = costs.clone();
    for (int column = 0; column < columns; column++) {
      if (!(Math.abs(copy[column]) <= GroundCost.MAX_COST)
          && copy[column] != Double.POSITIVE_INFINITY) {
        throw createIllegalArgument(
            "cost is not finite or too large: %s at row %d, column %d", copy[column], row, column);
      }
    }
    return copy;
  }

  /**
   * Returns an optimal transport between two lists of masses, each divided by its total first. Its
   * {@link Transport#distance} is its cost.
   *
   * @throws IllegalArgumentException if the masses are invalid, or the forbidden pairs leave no
   *     plan
   */
  public Transport solve(double[] sourceMasses, double[] targetMasses) {
    return new Transport(
        solver.solve(
            checkMasses("the source", sourceMasses, rowCount),
            checkMasses("the target", targetMasses, columnCount)));
  }

  private static double[] checkMasses(String side, double[] masses, int size) {
    try {
      return Measure.on(Grid.of(size), masses).givenMasses();
    } catch (IllegalArgumentException e) {
      throw Checks.at(side, e);
    }
  }
}
