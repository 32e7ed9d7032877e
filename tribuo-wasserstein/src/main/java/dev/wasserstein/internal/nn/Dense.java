package dev.wasserstein.internal.nn;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import java.util.SplittableRandom;
import org.ejml.data.FMatrixRMaj;

/**
 * The affine map x·weights + bias. Training modifies both in place.
 *
 * @param weights one row for each input
 * @param bias a single row
 */
public record Dense(FMatrixRMaj weights, FMatrixRMaj bias) implements Layer {
  /** Checks the shapes. */
  public Dense {
    require(
        bias.numRows == 1 && bias.numCols == weights.numCols,
        "a bias of %dx%d does not fit %d outputs",
        bias.numRows,
        bias.numCols,
        weights.numCols);
  }

  /** Returns the layer with these weights and a bias of zero. */
  public static Dense of(FMatrixRMaj weights) {
    return new Dense(weights, new FMatrixRMaj(1, weights.numCols));
  }

  /** Returns a layer without bias whose outputs have about {@code gain} times the inputs' size. */
  public static Dense createRandom(int inputs, int outputs, double gain, SplittableRandom random) {
    return of(Matrices.normal(inputs, outputs, gain / Math.sqrt(inputs), random));
  }

  @Override
  public int countOutputs(int inputs) {
    if (inputs != weights.numRows) {
      throw createIllegalArgument("a layer for %d inputs is given %d", weights.numRows, inputs);
    }
    return weights.numCols;
  }

  /** The product accumulates onto the bias, so adding that takes no pass of its own. */
  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    output.reshape(input.numRows, weights.numCols);
    for (int row = 0; row < output.numRows; row++) {
      Matrices.copyRows(bias, output, row);
    }
    Gemm.NN.accumulate(input, weights, output);
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    Gemm.NN.multiply(tangent, weights, result);
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    Gemm.NT.multiply(cotangent, weights, result);
  }
}
