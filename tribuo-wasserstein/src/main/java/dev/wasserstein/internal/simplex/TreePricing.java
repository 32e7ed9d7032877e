package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.BoundTree;
import dev.wasserstein.internal.geometry.PointCosts;
import dev.wasserstein.internal.util.Parallel;

/**
 * Adds the most violated arc of each source or, every other time, of each target. Either search
 * covers all arcs, and taking turns needs fewer rounds than staying on one side.
 */
public final class TreePricing implements Pricing {
  private final PointCosts costs;
  private final BoundTree sources;
  private final BoundTree targets;
  private boolean fromSources;

  public TreePricing(PointCosts costs) {
    this.costs = costs;
    this.sources = new BoundTree(costs.ground(), costs.from());
    this.targets = new BoundTree(costs.ground(), costs.to());
  }

  @Override
  public void addViolated(double[] sourcePotential, double[] targetPotential, Arcs arcs) {
    fromSources = !fromSources;
    BoundTree tree = fromSources ? targets : sources;
    tree.setPotential(fromSources ? targetPotential : sourcePotential);
    double[][] queries = (fromSources ? costs.from() : costs.to()).inThreeDimensions();
    double[] ceilings = fromSources ? sourcePotential : targetPotential;
    for (int query = 0; query < ceilings.length; query++) {
      Parallel.checkInterrupted();
      int found = tree.search(queries, query, ceilings[query]);
      if (found >= 0) {
        int source = fromSources ? query : found;
        int target = fromSources ? found : query;
        arcs.add(source, target, costs.between(source, target));
      }
    }
  }
}
