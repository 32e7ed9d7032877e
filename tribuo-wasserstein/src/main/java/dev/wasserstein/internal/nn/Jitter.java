package dev.wasserstein.internal.nn;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Checks;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * Replaces each point by one copy for each row of {@code offsets}, moved by that row. With an
 * {@link Average} after the layers that follow, it convolves them with the offsets' distribution.
 */
public record Jitter(FMatrixRMaj offsets) implements Layer {
  private static final int PAIRS = 8;

  /** Returns opposite pairs of Gaussian offsets, scaled to exactly the given deviations. */
  public static Jitter gaussian(double[] deviations, SplittableRandom random) {
    FMatrixRMaj offsets = new FMatrixRMaj(2 * PAIRS, deviations.length);
    for (int axis = 0; axis < deviations.length; axis++) {
      double[] draws = IntStream.range(0, PAIRS).mapToDouble(i -> random.nextGaussian()).toArray();
      double size =
          Math.sqrt(IntStream.range(0, PAIRS).mapToDouble(i -> draws[i] * draws[i]).sum() / PAIRS);
      for (int pair = 0; pair < PAIRS; pair++) {
        float offset = (float) (draws[pair] * deviations[axis] / size);
        offsets.set(2 * pair, axis, offset);
        offsets.set(2 * pair + 1, axis, -offset);
      }
    }
    return new Jitter(offsets);
  }

  /** Returns the number of copies of each point. */
  public int copies() {
    return offsets.numRows;
  }

  @Override
  public int countOutputs(int inputs) {
    Checks.require(
        inputs == offsets.numCols,
        "offsets in %d dimensions are given %d",
        offsets.numCols,
        inputs);
    return inputs;
  }

  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    float[] moved = Matrices.repeatRows(input, copies(), 1, output).data;
    int period = offsets.getNumElements();
    for (int i = 0; i < output.getNumElements(); i++) {
      moved[i] += offsets.data[i % period];
    }
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    Matrices.repeatRows(tangent, copies(), 1, result);
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    Matrices.sumRuns(cotangent, copies(), 1, result);
  }
}
