package dev.wasserstein.internal.cylinder;

import dev.wasserstein.measure.Measure;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/** The functions φ₁, …, φₙ of a point that a network integrates. Thread-safe. */
public sealed interface TestFunctions permits LearnableFunctions, CTransforms {
  /** Returns the number of functions. */
  int count();

  /** Returns the number of bins of the histograms that they take, or zero for clouds. */
  default int countBins() {
    return 0;
  }

  /**
   * Returns the integrals, one row for each input, possibly in a buffer of the block's workspace.
   */
  FMatrixRMaj integrate(InputBlock block);

  /** Returns the integrals as a new matrix, one row for each measure. */
  default FMatrixRMaj integrate(List<Measure> measures) {
    try (InputBlock block = InputBlock.of(measures, countBins())) {
      return integrate(block).copy();
    }
  }

  /** Returns Σ weights[k]·φₖ at each point of the measure. */
  double[] combine(Measure measure, float[] weights);

  /** Returns the gradient of Σ weights[k]·φₖ at each point of the measure. */
  double[][] gradient(Measure measure, float[] weights);
}
