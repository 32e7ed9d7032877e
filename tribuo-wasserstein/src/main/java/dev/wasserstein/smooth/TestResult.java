package dev.wasserstein.smooth;

import dev.wasserstein.internal.util.Checks;

/**
 * The outcome of a test of the hypothesis that two distributions are equal.
 *
 * @param pValue the share of all statistics, the observed one included, that reach the observed
 *     one; never below 1/(resamples + 1)
 * @param sigma the σ at which the samples differ most clearly, a hint at the difference's scale;
 *     infinite where the means alone show it best
 */
public record TestResult(double pValue, double sigma) {
  /** Returns whether the test rejects equality at a level such as 0.05. */
  public boolean rejects(double level) {
    return pValue <= Checks.fraction("the level", level);
  }
}
