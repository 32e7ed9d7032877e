package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.BoundTree;
import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.PointCosts;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.geometry.Power;
import dev.wasserstein.internal.geometry.StoredCosts;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;

/**
 * Solves a problem between points from the solution of a coarser one, in which neighbouring atoms
 * are merged. The coarse plan, split among the atoms, is the first basis, and the arcs beneath it
 * and beneath its runners-up are the first candidates. Pricing then repairs what the coarse level
 * could not see, so the result is exact whatever the start.
 */
final class Multiscale {
  /** In higher dimensions neighbours lie so far apart that merging them tells little. */
  private static final int MAX_DIMENSIONS = 5;

  private static final int COARSEST = 24;

  /** Up to this size an {@link Assignment} is solved faster than it is coarsened. */
  private static final int COARSEST_ASSIGNMENT = 64;

  /** A coarse level is only a start, so it ends once a round finds this few arcs for each node. */
  private static final double COARSE_ARCS_PER_NODE = 0.4;

  /** How many coarse arcs for each node hand down candidates, besides those of the plan. */
  private static final double CANDIDATE_ARCS_PER_NODE = 0.75;

  /** Past this many arcs, one vectorised pass over all of them costs more than searching trees. */
  private static final long MAX_ARCS_BY_ROWS = 1 << 26;

  /** The same for a general order, where each cost takes a {@link Power}. */
  private static final long MAX_POWERS_BY_ROWS = StoredCosts.MAX_ENTRIES;

  private Multiscale() {}

  /** Tells whether a problem is solved from a coarser one, and so needs its atoms in order. */
  static boolean coarsens(Points sources, Points targets) {
    return sources.dimension() <= MAX_DIMENSIONS
        && Math.max(sources.size(), targets.size()) > COARSEST;
  }

  static NetworkSimplex solve(GroundCost ground, Atoms sources, Atoms targets) {
    return solve(ground, sources, targets, 0);
  }

  private static NetworkSimplex solve(
      GroundCost ground, Atoms sources, Atoms targets, double roughness) {
    PointCosts points = new PointCosts(ground, sources.points(), targets.points());
    if (!coarsens(sources.points(), targets.points())
        || (sources.size() <= COARSEST_ASSIGNMENT
            && Assignment.isApplicable(sources.masses(), targets.masses()))) {
      return ColdStart.solve(StoredCosts.storeIfSmall(points), sources.masses(), targets.masses());
    }
    // A side with far fewer atoms waits until the other has come down to its size.
    Atoms fewerSources = 2 * sources.size() > targets.size() ? sources.merged() : sources;
    Atoms fewerTargets = 2 * targets.size() > sources.size() ? targets.merged() : targets;
    NetworkSimplex above = solve(ground, fewerSources, fewerTargets, COARSE_ARCS_PER_NODE);
    Flow coarse = above.flow();
    Flow half = split(ground, coarse, sources, fewerTargets);
    Flow start = split(ground, half.reversed(), targets, sources).reversed();

    long arcs = (long) sources.size() * targets.size();
    boolean byTrees =
        sources.points().dimension() <= BoundTree.MAX_DIMENSIONS
            && arcs > (ground.isVectorized() ? MAX_ARCS_BY_ROWS : MAX_POWERS_BY_ROWS);
    Costs costs = byTrees || ground.isVectorized() ? points : StoredCosts.storeIfSmall(points);
    Arcs candidates =
        refineArcs(
            coarse,
            above.selectCandidateArcs((int) (CANDIDATE_ARCS_PER_NODE * coarse.arcs())),
            costs);
    NetworkSimplex simplex = new NetworkSimplex(costs, start, candidates);
    Pricing pricing = byTrees ? new TreePricing(points) : new RowPricing(costs);
    // A tree's round searches from one side only, so it finds half as many.
    simplex.improve(pricing, (int) (roughness * start.arcs() / (byTrees ? 2 : 1)));
    return simplex;
  }

  private static Flow split(GroundCost ground, Flow flow, Atoms sources, Atoms targets) {
    if (flow.sources == sources.size()) {
      return flow;
    }
    Costs costs = new PointCosts(ground, sources.points(), targets.points());
    return flow.splitSources(sources.masses(), costs);
  }

  private static Arcs refineArcs(Flow coarse, Arcs candidateArcs, Costs costs) {
    int sourceWidth = coarse.sources < costs.sources() ? 2 : 1;
    int targetWidth = coarse.targets < costs.targets() ? 2 : 1;
    Arcs arcs = new Arcs(6 * (costs.sources() + costs.targets()));
    int[] from =
        Vectors.join(coarse.source, Arrays.copyOf(candidateArcs.source, candidateArcs.size));
    int[] to = Vectors.join(coarse.target, Arrays.copyOf(candidateArcs.target, candidateArcs.size));
    for (int arc = 0; arc < from.length; arc++) {
      int firstSource = from[arc] * sourceWidth;
      int firstTarget = to[arc] * targetWidth;
      int sourceEnd = Math.min(firstSource + sourceWidth, costs.sources());
      int targetEnd = Math.min(firstTarget + targetWidth, costs.targets());
      for (int source = firstSource; source < sourceEnd; source++) {
        for (int target = firstTarget; target < targetEnd; target++) {
          arcs.add(source, target, costs.between(source, target));
        }
      }
    }
    return arcs;
  }
}
