package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Ranking;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The network simplex method with column generation: it pivots on a short list of candidate arcs,
 * asks a {@link Pricing} for arcs of the full problem that violate the potentials, and goes on from
 * the same basis until there are none. There is no cap on iterations, and none is needed: every
 * pivot lowers the cost of the perturbed problem.
 */
public final class NetworkSimplex {
  /** A reduced cost counts as negative below this share of its two potentials' magnitudes. */
  private static final double TOLERANCE = 0x1p-46;

  /** Has room for the longest block, about 1,100 arcs at the limit on points. */
  private static final int INDEX_MASK = (1 << 11) - 1;

  private final Basis basis;
  private final Arcs arcs;
  private final int sources;
  private final int block;
  private final SplittableRandom random = new SplittableRandom(0);
  private int cursor;

  /** Whether pricing found arcs whose violation is within the rounding of the potentials. */
  private boolean stalled;

  /** Starts from a feasible flow, and takes ownership of the candidates. */
  public NetworkSimplex(Costs costs, Flow start, Arcs candidates) {
    this.basis = new Basis(start, costs);
    this.arcs = candidates;
    this.sources = start.sources;
    this.block = 16 + (int) (0.75 * Math.sqrt(start.arcs()));
  }

  /** Pivots until no arc of the full problem has a negative reduced cost. */
  public void solve(Pricing pricing) {
    improve(pricing, 0);
  }

  /** Prices and pivots, up to and including the first round that finds at most {@code few} arcs. */
  void improve(Pricing pricing, int few) {
    optimize();
    int found;
    do {
      int known = arcs.size;
      pricing.addViolated(
          subtractTolerance(sourcePotential()), subtractTolerance(targetPotential()), arcs);
      found = arcs.size - known;
      stalled = found > 0 && optimize() == 0;
    } while (found > few && !stalled);
  }

  /** Takes off twice the tolerance, so that any arc that pricing finds is sure to be pivoted on. */
  private static double[] subtractTolerance(double[] potential) {
    for (int i = 0; i < potential.length; i++) {
      potential[i] -= 2 * TOLERANCE * Math.abs(potential[i]);
    }
    return potential;
  }

  /** Pivots until no candidate has a negative reduced cost; returns the number of pivots. */
  private long optimize() {
    // The best arc of a random sample is a better pivot than the best of one neighbourhood.
    arcs.shuffle(random);
    long pivots = 0;
    while (true) {
      int arc = findEnteringArc();
      if (arc >= 0 && reducedCost(arc) < -basis.drift()) {
        basis.pivot(arcs.source[arc], sources + arcs.target[arc], arcs.cost[arc]);
        if (++pivots % 1024 == 0) {
          Parallel.checkInterrupted();
        }
      } else if (basis.isRefreshed()) {
        return pivots;
      } else {
        basis.refresh();
        // No second look at the candidates: pricing covers them too.
        if (arc < 0) {
          return pivots;
        }
      }
    }
  }

  private double reducedCost(int arc) {
    double[] potential = basis.potential;
    return arcs.cost[arc] - potential[arcs.source[arc]] + potential[sources + arcs.target[arc]];
  }

  /** Returns about the best arc of the next block that has a negative one, or -1. */
  private int findEnteringArc() {
    for (int seen = 0; seen < arcs.size; ) {
      int from = cursor;
      int to = Math.min(from + block, arcs.size);
      cursor = to == arcs.size ? 0 : to;
      seen += to - from;
      int best = bestKey(from, to);
      if (best >= 0) {
        return from + (best & INDEX_MASK);
      }
    }
    return -1;
  }

  /**
   * An arc's key is the leading bits of minus its reduced cost, followed by its place in the block.
   * The greatest key is then found without a branch, which would often be mispredicted.
   */
  private int bestKey(int from, int to) {
    double[] potential = basis.potential;
    int best = -1;
    for (int arc = from; arc < to; arc++) {
      double atSource = potential[arcs.source[arc]];
      double atTarget = potential[sources + arcs.target[arc]];
      double allowance = TOLERANCE * (Math.abs(atSource) + Math.abs(atTarget));
      long bits = Double.doubleToRawLongBits(arcs.cost[arc] - atSource + atTarget + allowance);
      int leading = (int) (bits >> 32) ^ Integer.MIN_VALUE;
      best = Math.max(best, (leading & ~INDEX_MASK) | (arc - from));
    }
    return best;
  }

  /** Returns the candidates outside the basis that have the least reduced costs. */
  Arcs selectCandidateArcs(int most) {
    long[] ranked = new long[arcs.size];
    int count = 0;
    for (int arc = 0; arc < arcs.size; arc++) {
      ranked[count] = Ranking.entry(reducedCost(arc), arc);
      count += basis.contains(arcs.source[arc], sources + arcs.target[arc]) ? 0 : 1;
    }
    int kept = Math.min(most, count);
    Ranking.select(ranked, 0, count, kept);
    Arcs chosen = new Arcs(kept);
    for (int k = 0; k < kept; k++) {
      int arc = Ranking.index(ranked[k]);
      chosen.add(arcs.source[arc], arcs.target[arc], arcs.cost[arc]);
    }
    return chosen;
  }

  /**
   * Returns an upper bound on how far the flow's cost is above the optimum, after {@link #solve}.
   * No arc violates the potentials by more than the tolerance, and the tree's arcs are tight up to
   * the error of a refresh.
   */
  double boundDualityGap() {
    return stalled
        ? Double.POSITIVE_INFINITY
        : 4 * TOLERANCE * basis.absolutePotential() + basis.boundRefreshError();
  }

  public Flow flow() {
    return basis.flow();
  }

  public double[] sourcePotential() {
    return Arrays.copyOf(basis.potential, sources);
  }

  public double[] targetPotential() {
    return Vectors.negate(Arrays.copyOfRange(basis.potential, sources, basis.potential.length));
  }
}
