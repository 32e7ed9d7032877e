package dev.wasserstein.internal.geometry;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;

/** Computes ψ<sup>c</sup>(x), the minimum of c(x, y) − ψ(y) over a set of atoms y. */
public final class CTransform {
  /** With fewer atoms or queries than this, vectorised loops over all pairs beat a tree. */
  private static final int FEW = 1024;

  private CTransform() {}

  public static double[] of(GroundCost ground, Points atoms, double[] potential, Points queries) {
    int few = ground.isVectorized() ? FEW : FEW / 32;
    return atoms.dimension() <= BoundTree.MAX_DIMENSIONS
            && Math.min(atoms.size(), queries.size()) > few
        ? byTree(ground, atoms, potential, queries)
        : byRows(new PointCosts(ground, atoms, queries), potential);
  }

  /** Returns the transform at each target of a potential on the sources. */
  public static double[] byRows(Costs costs, double[] potential) {
    double[] least = new double[costs.targets()];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    double[] row = new double[least.length];
    for (int atom = 0; atom < potential.length && least.length > 0; atom++) {
      Parallel.checkInterrupted();
      costs.row(atom, row);
      Vectors.lower(least, row, potential[atom], least.length);
    }
    return least;
  }

  private static double[] byTree(
      GroundCost ground, Points atoms, double[] potential, Points queries) {
    int[] order = SpatialOrder.of(atoms, Vectors.range(atoms.size()));
    PointCosts costs = new PointCosts(ground, queries, atoms.select(order));
    double[] ordered = Vectors.select(potential, order);
    BoundTree tree = new BoundTree(ground, costs.to());
    tree.setPotential(ordered);
    double[][] axes = queries.inThreeDimensions();
    double[] least = new double[queries.size()];
    int nearest = 0;
    // The answer to one query is a good first guess for its neighbour.
    for (int query : SpatialOrder.of(queries, Vectors.range(least.length))) {
      Parallel.checkInterrupted();
      int better = tree.search(axes, query, costs.between(query, nearest) - ordered[nearest]);
      nearest = better >= 0 ? better : nearest;
      least[query] = costs.between(query, nearest) - ordered[nearest];
    }
    return least;
  }
}
