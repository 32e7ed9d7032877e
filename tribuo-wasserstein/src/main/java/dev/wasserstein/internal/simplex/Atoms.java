package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.geometry.SpatialOrder;

/** Points of positive mass in {@link SpatialOrder}: one side of one level of a problem. */
public record Atoms(Points points, Masses masses) {

  int size() {
    return masses.size();
  }

  /** Returns the next coarser level, where each pair of neighbours is one atom at their centre. */
  Atoms merged() {
    Masses sums = new Masses((size() + 1) / 2);
    double[][] centres = new double[points.dimension()][sums.size()];
    for (int pair = 0; pair < sums.size(); pair++) {
      int first = 2 * pair;
      int last = Math.min(first + 1, size() - 1);
      for (int atom = first; atom <= last; atom++) {
        sums.add(pair, masses, atom);
      }
      double share = masses.value(last) / sums.value(pair);
      for (int axis = 0; axis < centres.length; axis++) {
        double[] along = points.axes[axis];
        centres[axis][pair] = along[first] + share * (along[last] - along[first]);
      }
    }
    return new Atoms(new Points(centres), sums);
  }
}
