package dev.wasserstein.internal.training;

import dev.wasserstein.internal.cylinder.Expression;
import org.ejml.data.FMatrixRMaj;

/** How a network's outputs are scored against the targets, and how they become predictions. */
public interface LossFunction {
  /**
   * Returns {@code weight} times the loss of row {@code index} of a batch, and writes its gradient.
   */
  double evaluate(FMatrixRMaj outputs, int index, int row, double weight, FMatrixRMaj gradient);

  /** Returns the predictions, given the network's outputs. */
  Expression applyLink(Expression outputs);

  /**
   * Returns true if errors count squared, and false if by their size. Gradient labels follow suit.
   */
  default boolean isSquared() {
    return false;
  }

  /** Returns the factor on one output's error at a row. */
  default double getErrorWeight(int row, int output) {
    return 1;
  }

  /**
   * Returns what turns a penalty on a squared output from the data's units into those of the loss.
   */
  default double getPenaltyScale(int output) {
    return 1;
  }
}
