package dev.wasserstein.internal.sobolev;

import org.ejml.data.DMatrixRMaj;

/** The squared Sobolev distance, in some unit, between many weightings of the same atoms. */
public sealed interface SquaredDistances permits QuadraticForms, MeanGaps {
  /** The rounding error of a sum of kernel values of size one. */
  double ROUNDING = 1e-14;

  /** Returns a value for each row of differences of weights, which has a column for each group. */
  double[] of(DMatrixRMaj weights);

  /** Returns a size below which differences between values are rounding errors. */
  double rounding();

  double sigma();
}
