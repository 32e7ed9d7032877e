package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;

/**
 * Adds the most violated arc of each target, and for each source the worst that it met on the way.
 * Works for any costs. It reads all costs once, in vectorised loops, and after that only the few
 * that may have become violated.
 *
 * <p>The sources are cut into bands. {@code lowerBounds[band][target]} is at most the least cost
 * minus source potential over the band, so no arc from the band is violated unless the target's
 * potential exceeds it. When the potentials change, a floor sinks by the band's greatest rise. The
 * potentials of neighbours move nearly together, so the lowerBounds stay close to the truth.
 */
public final class RowPricing implements Pricing {
  private static final int BAND = 32;

  /** The most arcs; their lowerBounds take 256 MB. */
  public static final long MAX_ARCS = 1 << 30;

  /** The share of a potential's size that covers the rounding of its rise. */
  private static final double SLACK = 0x1p-50;

  private final Costs costs;
  private final double[][] lowerBounds;
  private final double[][] rows;
  private final double[] least;
  private final int[] candidateTargets;
  private final Best ofSource;
  private final Best ofTarget;
  private double[] previous = {};

  /** For each node of one side, its least reduced cost below zero and the arc's other end. */
  private static final class Best {
    final double[] reduced;
    final int[] partner;

    Best(int size) {
      reduced = new double[size];
      partner = new int[size];
    }

    void offer(int node, int other, double value) {
      if (value < reduced[node]) {
        reduced[node] = value;
        partner[node] = other;
      }
    }

    void clear() {
      Arrays.fill(reduced, 0);
      Arrays.fill(partner, -1);
    }
  }

  RowPricing(Costs costs) {
    this.costs = costs;
    this.lowerBounds = new double[Math.ceilDiv(costs.sources(), BAND)][costs.targets()];
    this.rows = new double[Math.min(BAND, costs.sources())][costs.targets()];
    this.least = new double[costs.targets()];
    this.candidateTargets = new int[costs.targets()];
    this.ofSource = new Best(costs.sources());
    this.ofTarget = new Best(costs.targets());
  }

  @Override
  public void addViolated(double[] sourcePotential, double[] targetPotential, Arcs arcs) {
    ofSource.clear();
    ofTarget.clear();
    for (int from = 0; from < costs.sources(); from += BAND) {
      Parallel.checkInterrupted();
      int to = Math.min(from + BAND, costs.sources());
      double rise = rise(sourcePotential, from, to);
      int[] targets = decreaseBounds(lowerBounds[from / BAND], rise, targetPotential);
      if (targets.length > 0) {
        examine(from, to, targets, sourcePotential, targetPotential);
      }
    }
    previous = sourcePotential;
    collect(arcs);
  }

  private double rise(double[] potential, int from, int to) {
    if (previous.length == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double rise = Double.NEGATIVE_INFINITY;
    for (int source = from; source < to; source++) {
      double rounding = SLACK * (Math.abs(potential[source]) + Math.abs(previous[source]));
      rise = Math.max(rise, potential[source] - previous[source] + rounding);
    }
    return rise;
  }

  /**
   * Lowers a band's lowerBounds, and returns the targets for which it may hold the best arc yet.
   */
  private int[] decreaseBounds(double[] floor, double depth, double[] targetPotential) {
    int count = 0;
    for (int target = 0; target < floor.length; target++) {
      floor[target] -= depth;
      double margin = floor[target] - targetPotential[target] - ofTarget.reduced[target];
      candidateTargets[count] = target;
      // Counts by the sign bit, because a branch here would often be mispredicted.
      count += (int) (Double.doubleToRawLongBits(margin) >>> 63);
    }
    return Arrays.copyOf(candidateTargets, count);
  }

  /** Offers the violated arcs from a band to some targets, and resets their lowerBounds. */
  private void examine(
      int from, int to, int[] targets, double[] sourcePotential, double[] targetPotential) {
    Costs some = targets.length == costs.targets() ? costs : costs.toTargets(targets);
    Arrays.fill(least, 0, targets.length, Double.POSITIVE_INFINITY);
    for (int source = from; source < to; source++) {
      some.row(source, rows[source - from]);
      Vectors.lower(least, rows[source - from], sourcePotential[source], targets.length);
    }
    double[] floor = lowerBounds[from / BAND];
    for (int k = 0; k < targets.length; k++) {
      int target = targets[k];
      floor[target] = least[k];
      if (least[k] - targetPotential[target] < ofTarget.reduced[target]) {
        for (int source = from; source < to; source++) {
          double reduced =
              rows[source - from][k] - sourcePotential[source] - targetPotential[target];
          ofSource.offer(source, target, reduced);
          ofTarget.offer(target, source, reduced);
        }
      }
    }
  }

  private void collect(Arcs arcs) {
    for (int source = 0; source < costs.sources(); source++) {
      int target = ofSource.partner[source];
      if (target >= 0) {
        arcs.add(source, target, costs.between(source, target));
      }
    }
    for (int target = 0; target < costs.targets(); target++) {
      int source = ofTarget.partner[target];
      if (source >= 0 && ofSource.partner[source] != target) {
        arcs.add(source, target, costs.between(source, target));
      }
    }
  }
}
