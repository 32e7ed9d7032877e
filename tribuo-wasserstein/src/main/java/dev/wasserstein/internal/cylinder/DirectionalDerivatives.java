package dev.wasserstein.internal.cylinder;

import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * The derivatives of learnable test functions at samples. Pushed through a head, they give the
 * derivative of the cylinder function there. Not thread-safe.
 */
public interface DirectionalDerivatives {
  /** Returns each function's derivative in the coordinates' own units, one row for each sample. */
  FMatrixRMaj evaluate(List<DerivativeSample> samples);

  /**
   * Adds to {@code gradients} the derivative, by the functions' parameters, of the inner product of
   * {@code cotangent} with the last result.
   */
  void addGradient(FMatrixRMaj cotangent, List<FMatrixRMaj> gradients);
}
