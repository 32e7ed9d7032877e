package dev.wasserstein.internal.lattice;

import dev.wasserstein.smooth.Estimate;

/** The optimal transport between two smoothed measures at one resolution, in units of σ. */
public interface Solution {
  double distance();

  /** Returns the smoothed source potential at each point of the first measure. */
  double[] firstVariation();

  /** The finest solution of a sequence, with the error that the sequence shows. */
  record Refined(Solution solution, Estimate estimate) {}
}
