package dev.wasserstein.internal.entropic;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** Runs the iterations of one entropic problem within a shared budget, and fails past it. */
public final class Convergence {
  private final int maxIterations;
  private final Progress progress;
  private int iterations;

  public Convergence(int maxIterations, ProgressListener listener, String task) {
    this.maxIterations = maxIterations;
    this.progress = new Progress(listener, task, maxIterations);
  }

  /** Repeats an iteration, which returns its error, until that is within the tolerance. */
  public void repeat(double tolerance, DoubleSupplier iteration) {
    repeat(tolerance, Integer.MAX_VALUE, iteration);
  }

  /**
   * Returns false, before the tolerance is reached, if the error takes over {@code stallLimit}
   * iterations to fall by a tenth.
   */
  boolean repeat(double tolerance, int stallLimit, DoubleSupplier iteration) {
    double error = Double.POSITIVE_INFINITY;
    double milestone = error;
    for (int stalled = 0; !(error <= tolerance); stalled++) {
      if (iterations == maxIterations || Double.isNaN(error)) {
        throw new ArithmeticException(
            String.format(
                Locale.ROOT,
                "Sinkhorn's iteration did not converge: the marginals' error is %.3g after %d iterations; increase epsilon, tolerance (%s) or maxIterations (%d)",
                error,
                iterations,
                tolerance,
                maxIterations));
      }
      if (stalled == stallLimit) {
        return false;
      }
      Parallel.checkInterrupted();
      error = iteration.getAsDouble();
      if (error < 0.9 * milestone) {
        milestone = error;
        stalled = 0;
      }
      iterations++;
      progress.step();
    }
    return true;
  }

  int iterations() {
    return iterations;
  }
}
