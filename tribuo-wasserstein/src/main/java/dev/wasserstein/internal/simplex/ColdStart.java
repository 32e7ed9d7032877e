package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Ranking;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;

/**
 * Solves a problem that has no useful coarser version: a small one, one in high dimension, or one
 * given by a matrix. A few passes over the costs guess the target potential, and the guess picks
 * the first basis and the first candidates.
 */
public final class ColdStart {
  private static final int CANDIDATES_PER_SOURCE = 6;

  private ColdStart() {}

  public static NetworkSimplex solve(Costs costs, Masses supplies, Masses demands) {
    double[] price = guessPotential(costs, supplies);
    NetworkSimplex simplex =
        Assignment.isApplicable(supplies, demands)
            ? new NetworkSimplex(
                costs, Assignment.solve(costs, price, supplies, demands), new Arcs(0))
            : new NetworkSimplex(
                costs, greedy(costs, price, supplies, demands), candidates(costs, price));
    simplex.solve(new RowPricing(costs));
    return simplex;
  }

  /** Returns the mean cost of each target, c-transformed twice. */
  private static double[] guessPotential(Costs costs, Masses supplies) {
    double[] row = new double[costs.targets()];
    double[] mean = new double[row.length];
    for (int source = 0; source < costs.sources(); source++) {
      Parallel.checkInterrupted();
      costs.row(source, row);
      double mass = supplies.value(source);
      for (int target = 0; target < row.length; target++) {
        mean[target] += mass * row[target];
      }
    }
    double[] price = new double[row.length];
    Arrays.fill(price, Double.POSITIVE_INFINITY);
    for (int source = 0; source < costs.sources(); source++) {
      Parallel.checkInterrupted();
      costs.row(source, row);
      int cheapest = cheapest(row, mean, 0, row.length);
      Vectors.lower(price, row, row[cheapest] - mean[cheapest], row.length);
    }
    return price;
  }

  /** Takes each source's cheapest arc from each of a few groups of targets. */
  private static Arcs candidates(Costs costs, double[] price) {
    Arcs arcs = new Arcs(CANDIDATES_PER_SOURCE * (costs.sources() + costs.targets()));
    int group = Math.ceilDiv(price.length, CANDIDATES_PER_SOURCE);
    double[] row = new double[price.length];
    for (int source = 0; source < costs.sources(); source++) {
      Parallel.checkInterrupted();
      costs.row(source, row);
      for (int from = 0; from < row.length; from += group) {
        int target = cheapest(row, price, from, Math.min(from + group, row.length));
        arcs.add(source, target, row[target]);
      }
    }
    return arcs;
  }

  private static int cheapest(double[] row, double[] price, int from, int to) {
    long best = Long.MAX_VALUE;
    for (int target = from; target < to; target++) {
      best = Math.min(best, Ranking.entry(row[target] - price[target], target));
    }
    return Ranking.index(best);
  }

  /** Sends each source in turn to its cheapest targets that have room. */
  private static Flow greedy(Costs costs, double[] price, Masses supplies, Masses demands) {
    Flow.Builder flow = new Flow.Builder(supplies, demands);
    int[] open = Vectors.range(price.length);
    int count = open.length;
    long[] ranked = new long[count];
    double[] row = new double[count];
    for (int source = 0; source < supplies.size(); source++) {
      Parallel.checkInterrupted();
      costs.row(source, row);
      int kept = 0;
      for (int k = 0; k < count; k++) {
        open[kept] = open[k];
        ranked[kept] = Ranking.entry(row[open[k]] - price[open[k]], open[k]);
        kept += flow.isFull(open[k]) ? 0 : 1;
      }
      count = kept;
      // Sorts only as far as the source reaches, in stretches of doubling length.
      for (int next = 0, sorted = 0; !flow.isSpent(source); next++) {
        if (next == sorted) {
          sorted = Math.min(count, 2 * sorted + 2);
          Ranking.select(ranked, next, count, sorted);
          Arrays.sort(ranked, next, sorted);
        }
        flow.saturate(source, Ranking.index(ranked[next]));
      }
    }
    return flow.build();
  }
}
