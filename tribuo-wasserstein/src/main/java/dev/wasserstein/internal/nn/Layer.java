package dev.wasserstein.internal.nn;

import org.ejml.data.FMatrixRMaj;

/**
 * One map in a {@link Network}, applied to each row of a matrix. J is its Jacobian at the rows of
 * {@code input}. Each method reshapes and overwrites its last argument unless it says otherwise.
 */
public sealed interface Layer
    permits Dense, Activation, Maximum, Jitter, Average, Periodic, Gate, Ratio {
  /** Returns the number of outputs, and rejects a number of inputs that does not fit. */
  int countOutputs(int inputs);

  /** Computes the outputs. For an {@link Activation}, both arguments may be one matrix. */
  void forward(FMatrixRMaj input, FMatrixRMaj output);

  /** Computes J·tangent. */
  void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result);

  /** Computes Jᵀ·cotangent. */
  void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result);

  /** Adds to {@code sum} the derivative of ⟨seed, J·tangent⟩ by the input. */
  default void addCurvature(
      FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj seed, FMatrixRMaj sum) {}
}
