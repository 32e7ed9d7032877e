package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;

/**
 * Finds an optimal basis where both sides have equally many atoms of equal mass. Almost all simplex
 * pivots move no mass there, and on small problems the Hungarian method is several times faster. It
 * matches one source after another along a shortest path of reduced costs.
 */
final class Assignment {
  /** The method takes cubic time at worst, so larger problems are left to the simplex method. */
  private static final int MAX_ATOMS = 256;

  private final Costs costs;
  private final double[] price;
  private final double[] row;
  private final double[] distance;
  private final int[] owner;
  private final int[] partner;
  private final int[] reachedFrom;

  /** The targets, with those that the current search has settled at the front, in order. */
  private final int[] queue;

  private Assignment(Costs costs, double[] price) {
    this.costs = costs;
    this.price = price.clone();
    this.row = new double[price.length];
    this.distance = new double[price.length];
    this.owner = new int[price.length];
    this.partner = new int[price.length];
    this.reachedFrom = new int[price.length];
    this.queue = Vectors.range(price.length);
    Arrays.fill(owner, -1);
  }

  static boolean isApplicable(Masses supplies, Masses demands) {
    return supplies.size() == demands.size()
        && supplies.size() <= MAX_ATOMS
        && supplies.isUniform()
        && demands.isUniform();
  }

  /** Returns the basis, from any first guess at the target potential. */
  static Flow solve(Costs costs, double[] price, Masses supplies, Masses demands) {
    Assignment assignment = new Assignment(costs, price);
    for (int source = price.length - 1; source >= 0; source--) {
      assignment.match(source);
    }
    return assignment.basis(supplies, demands);
  }

  private void match(int source) {
    int last = search(source, -1);
    int target = queue[last];
    for (int k = 0; k < last; k++) {
      price[queue[k]] += distance[queue[k]] - distance[target];
    }
    for (int from = -1; from != source; ) {
      from = reachedFrom[target];
      int released = partner[from];
      partner[from] = target;
      owner[target] = from;
      target = released;
    }
  }

  /**
   * Runs Dijkstra's method from a source until it settles a free target, or all targets. Settles
   * {@code first} first unless that is -1. Returns the place in the queue of the last one settled.
   */
  private int search(int root, int first) {
    Arrays.fill(distance, Double.POSITIVE_INFINITY);
    if (first >= 0) {
      distance[first] = Double.NEGATIVE_INFINITY;
      reachedFrom[first] = root;
    }
    int source = root;
    double offset = 0;
    for (int settled = 0; ; settled++) {
      int nearest = relax(source, offset, settled);
      int target = queue[nearest];
      queue[nearest] = queue[settled];
      queue[settled] = target;
      source = owner[target];
      if (source < 0 || settled == queue.length - 1) {
        return settled;
      }
      offset =
          source == root ? 0 : distance[target] - costs.between(source, target) + price[target];
    }
  }

  /** Shortens paths through one source, and returns the place of the nearest unsettled target. */
  private int relax(int source, double offset, int settled) {
    costs.row(source, row);
    int nearest = settled;
    double least = Double.POSITIVE_INFINITY;
    for (int k = settled; k < queue.length; k++) {
      int target = queue[k];
      double through = row[target] - price[target] + offset;
      if (through < distance[target]) {
        distance[target] = through;
        reachedFrom[target] = source;
      }
      if (distance[target] < least) {
        least = distance[target];
        nearest = k;
      }
    }
    return nearest;
  }

  /**
   * The perturbation flows from the first source to every target, so the optimal basis is the
   * matching together with the shortest paths from that source. Its leaves are saturated first.
   */
  private Flow basis(Masses supplies, Masses demands) {
    Flow.Builder flow = new Flow.Builder(supplies, demands);
    for (int k = search(0, partner[0]); k >= 0; k--) {
      int target = queue[k];
      if (k > 0) {
        flow.saturate(owner[target], target);
      }
      flow.saturate(reachedFrom[target], target);
    }
    return flow.build();
  }
}
