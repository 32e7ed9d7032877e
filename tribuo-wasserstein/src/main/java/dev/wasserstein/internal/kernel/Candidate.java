package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.util.Parallel;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import org.ejml.data.DMatrixRMaj;

/** One kernel ridge regression, with its leave-out residuals on a sample and their mean size. */
record Candidate(
    Features features, Kernel kernel, double ridge, DMatrixRMaj residuals, double error) {
  private static final double MIN_EXPONENT = -9;
  private static final double MAX_EXPONENT = 2;

  /**
   * Finds the ridge by a pattern search over its logarithm.
   *
   * @param steps in decades, the largest first
   */
  static Candidate tune(
      RidgeProblem problem,
      Features features,
      Kernel kernel,
      DMatrixRMaj distances,
      double initialRidge,
      double... steps) {
    DMatrixRMaj matrix = kernel.computeMatrix(distances);
    Map<Double, Candidate> tried = new HashMap<>();
    DoubleFunction<Candidate> evaluate =
        exponent ->
            tried.computeIfAbsent(
                Math.clamp(exponent, MIN_EXPONENT, MAX_EXPONENT),
                clamped -> {
                  Parallel.checkInterrupted();
                  double ridge = Math.pow(10, clamped);
                  DMatrixRMaj residuals = problem.computeLeaveOutResiduals(matrix, ridge);
                  return new Candidate(
                      features, kernel, ridge, residuals, problem.computeError(residuals));
                });
    double best = Math.rint(2 * Math.log10(initialRidge)) / 2;
    for (double size : steps) {
      for (double step : new double[] {-size, size}) {
        // A gain within the noise of cross-validation is not worth another factorization.
        while (evaluate.apply(best + step).error < (1 - 1e-3) * evaluate.apply(best).error) {
          best += step;
        }
      }
    }
    return evaluate.apply(best);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%s on %s, ridge %.1e", kernel, features.name(), ridge);
  }
}
