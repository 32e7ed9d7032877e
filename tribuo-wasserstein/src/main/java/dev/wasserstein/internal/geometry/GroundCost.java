package dev.wasserstein.internal.geometry;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Euclidean distance to the power {@code order}. Immutable. */
public final class GroundCost {
  /** Leaves room to add a cost for each atom without overflow. */
  public static final double MAX_COST = 1e290;

  private final double order;

  /** Absent at the orders 1 and 2, which need none. */
  private final @Nullable Power power;

  public GroundCost(double order) {
    this.order = Checks.atLeast("the order p", order, 1);
    this.power = isVectorized() ? null : new Power(order / 2);
  }

  public double order() {
    return order;
  }

  /** Returns the cost of a move from its squared length. */
  public double ofSquared(double squared) {
    if (order == 2) {
      return squared;
    }
    return power == null ? Math.sqrt(squared) : power.of(squared);
  }

  /** Tells whether a loop over costs runs on vector instructions, as a general power does not. */
  public boolean isVectorized() {
    return order == 1 || order == 2;
  }

  /** Returns an upper bound on the costs, and throws if they are undefined or too large to add. */
  public double check(Points sources, Points targets) {
    require(
        sources.dimension() == targets.dimension(),
        "dimensions differ: the source has %d and the target has %d",
        sources.dimension(),
        targets.dimension());
    double squared = 0;
    for (int axis = 0; axis < sources.dimension(); axis++) {
      double least = sources.axes[axis][0];
      double most = least;
      for (Points points : List.of(sources, targets)) {
        for (double coordinate : points.axes[axis]) {
          least = coordinate < least ? coordinate : least;
          most = coordinate > most ? coordinate : most;
        }
      }
      squared += (most - least) * (most - least);
    }
    require(
        ofSquared(squared) <= MAX_COST,
        "the points lie too far apart for order %s: costs would exceed %s, so rescale them",
        order,
        MAX_COST);
    return ofSquared(squared);
  }

  /** Turns the first {@code count} squared lengths into costs, in place. */
  public void ofSquared(double[] values, int count) {
    if (order == 1) {
      for (int j = 0; j < count; j++) {
        values[j] = Math.sqrt(values[j]);
      }
    } else if (power != null) {
      for (int j = 0; j < count; j++) {
        values[j] = power.of(values[j]);
      }
    }
  }
}
