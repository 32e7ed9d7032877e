package dev.wasserstein.internal.training;

import dev.wasserstein.internal.nn.ParameterSet;
import dev.wasserstein.internal.nn.StepConfig;

/**
 * What a {@link TrainingLoop} minimizes: a mean over samples, such as rows or pairs of rows.
 *
 * @param <M> the model that results
 */
public interface Objective<M> {
  /** Returns the parameters of the model. */
  ParameterSet parameters();

  /** Returns the model at the present parameters, which later training does not touch. */
  M createSnapshot();

  /** Returns the held-out loss at which training stops. */
  default double tolerance() {
    return Double.NEGATIVE_INFINITY;
  }

  /** Trains on one batch, and returns its loss before the step. */
  double step(int[] samples, StepConfig step, long seed);

  /** Returns the loss on some samples without training. */
  double computeLoss(int[] samples);
}
