package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.util.Ranking;
import java.util.Arrays;

/**
 * A basic feasible flow of a perturbed problem: its arcs form a spanning tree of the sources and
 * targets, and each carries a positive mass.
 */
public final class Flow {
  final int sources;
  final int targets;
  final int[] source;
  final int[] target;
  final Masses mass;

  /** Builds a flow from arcs that each use up what is left at one of their ends. */
  static final class Builder {
    private final Flow flow;
    private final Masses supply;
    private final Masses demand;
    private int arcs;

    Builder(Masses supplies, Masses demands) {
      flow = new Flow(supplies.size(), demands.size());
      supply = supplies.copy();
      demand = demands.copy();
    }

    /** Adds an arc with as much mass as both ends have left. */
    void saturate(int source, int target) {
      flow.source[arcs] = source;
      flow.target[arcs] = target;
      flow.mass.takeShared(arcs++, supply, source, demand, target);
    }

    boolean isSpent(int source) {
      return supply.isZero(source);
    }

    boolean isFull(int target) {
      return demand.isZero(target);
    }

    Flow build() {
      return flow;
    }
  }

  /** Makes room for the arcs, which the caller fills in. */
  Flow(int sources, int targets) {
    this(
        sources,
        targets,
        new int[sources + targets - 1],
        new int[sources + targets - 1],
        new Masses(sources + targets - 1));
  }

  private Flow(int sources, int targets, int[] source, int[] target, Masses mass) {
    this.sources = sources;
    this.targets = targets;
    this.source = source;
    this.target = target;
    this.mass = mass;
  }

  /** Returns the flow that keeps both sides in order, by the north-west corner rule. */
  public static Flow monotone(Masses supplies, Masses demands) {
    Builder flow = new Builder(supplies, demands);
    for (int source = 0, target = 0; source < supplies.size(); ) {
      flow.saturate(source, target);
      source += flow.isSpent(source) ? 1 : 0;
      target += flow.isFull(target) ? 1 : 0;
    }
    return flow.build();
  }

  /** Returns a view with sources and targets exchanged. */
  Flow reversed() {
    return new Flow(targets, sources, target, source, mass);
  }

  /**
   * Returns this flow with each source k replaced by the atoms 2k and 2k + 1 that were merged into
   * it. The first of them takes the arcs on which it has the greatest advantage, until its mass is
   * spent. That divides one arc in two, so the result is again a spanning tree.
   */
  Flow splitSources(Masses supplies, Costs costs) {
    int[] end = new int[sources + 1];
    for (int from : source) {
      end[from + 1]++;
    }
    for (int from = 0; from < sources; from++) {
      end[from + 1] += end[from];
    }
    long[] ranked = new long[arcs()];
    for (int arc = 0; arc < arcs(); arc++) {
      int first = 2 * source[arc];
      int second = Math.min(first + 1, supplies.size() - 1);
      double costDifference =
          costs.between(first, target[arc]) - costs.between(second, target[arc]);
      ranked[end[source[arc]]++] = Ranking.entry(costDifference, arc);
    }
    Flow split = new Flow(supplies.size(), targets);
    Masses supply = supplies.copy();
    Masses rest = mass.copy();
    int filled = 0;
    int next = 0;
    for (int from = 0; from < sources; from++) {
      Arrays.sort(ranked, next, end[from]);
      for (int atom = 2 * from; next < end[from]; filled++) {
        int arc = Ranking.index(ranked[next]);
        split.source[filled] = atom;
        split.target[filled] = target[arc];
        split.mass.takeShared(filled, supply, atom, rest, arc);
        atom += supply.isZero(atom) ? 1 : 0;
        next += rest.isZero(arc) ? 1 : 0;
      }
    }
    return split;
  }

  int arcs() {
    return source.length;
  }
}
