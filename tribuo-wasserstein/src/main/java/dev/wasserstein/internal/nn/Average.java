package dev.wasserstein.internal.nn;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Checks;
import org.ejml.data.FMatrixRMaj;

/** The mean over the copies that a {@link Jitter} made of each point. */
public record Average(int copies) implements Layer {
  /** Checks the argument. */
  public Average {
    Checks.atLeast("the number of copies", copies, 1);
  }

  @Override
  public int countOutputs(int inputs) {
    return inputs;
  }

  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    computeJvp(input, input, output);
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    Matrices.sumRuns(tangent, copies, 1f / copies, result);
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    Matrices.repeatRows(cotangent, copies, 1f / copies, result);
  }
}
