package dev.wasserstein.internal.nn;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Matrices;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.ejml.data.FMatrixRMaj;

/**
 * Appends sines of each input to the inputs (Gorishniy et al., arXiv:2203.05556), which lets the
 * next layer resolve fine structure along one axis. It is the first layer with derivatives of a
 * network, so it needs no curvature.
 *
 * @param frequencies one row for each sine and one column for each input, in turns for each unit
 * @param phases the same shape, in turns
 */
public record Periodic(FMatrixRMaj frequencies, FMatrixRMaj phases) implements Layer {
  /** Adding and subtracting this rounds a float below 2²² to an integer. */
  private static final float ROUNDING_SHIFT = 0x1.8p23f;

  /** Checks the shapes. */
  public Periodic {
    require(
        frequencies.numRows == phases.numRows && frequencies.numCols == phases.numCols,
        "frequencies and phases differ in shape");
  }

  /** Returns a sine and a cosine for each of {@code count} normal frequencies of each input. */
  public static Periodic createRandom(
      int inputs, int count, double deviation, SplittableRandom random) {
    FMatrixRMaj frequencies =
        Matrices.repeatRows(
            Matrices.normal(count, inputs, deviation, random), 2, 1, new FMatrixRMaj(0, 0));
    FMatrixRMaj phases = frequencies.createLike();
    for (int row = 1; row < phases.numRows; row += 2) {
      Arrays.fill(phases.data, row * inputs, (row + 1) * inputs, 0.25f);
    }
    return new Periodic(frequencies, phases);
  }

  @Override
  public int countOutputs(int inputs) {
    require(
        inputs == frequencies.numCols,
        "frequencies for %d inputs are given %d",
        frequencies.numCols,
        inputs);
    return inputs * (1 + frequencies.numRows);
  }

  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    computeSines(input, 0, output);
    for (int row = 0; row < input.numRows; row++) {
      System.arraycopy(
          input.data, row * input.numCols, output.data, row * output.numCols, input.numCols);
    }
  }

  /** Fills the sines' columns, at phases advanced by {@code turns}. The others get zeros. */
  private void computeSines(FMatrixRMaj input, float turns, FMatrixRMaj output) {
    int inputs = input.numCols;
    output.reshape(input.numRows, inputs * (1 + frequencies.numRows));
    float[] y = output.data;
    for (int row = 0, next = 0; row < input.numRows; row++) {
      Arrays.fill(y, next, next + inputs, 0);
      next += inputs;
      for (int first = 0; first < frequencies.getNumElements(); first += inputs) {
        for (int axis = 0; axis < inputs; axis++) {
          y[next++] =
              input.data[row * inputs + axis] * frequencies.data[first + axis]
                  + phases.data[first + axis]
                  + turns;
        }
      }
    }
    applySine(y, output.getNumElements());
  }

  /** Replaces t by sin(2πt), to 3e-7, in loops that the JIT vectorizes. */
  private static void applySine(float[] t, int size) {
    for (int i = 0; i < size; i++) {
      // A triangle wave with values in [-1/4, 1/4] has the same sine.
      float shifted = t[i] - 0.25f;
      t[i] = 0.25f - Math.abs(shifted - ((shifted + ROUNDING_SHIFT) - ROUNDING_SHIFT));
    }
    for (int i = 0; i < size; i++) {
      float s = t[i] * t[i];
      t[i] *= 6.283185f + s * (-41.341656f + s * (81.601006f + s * (-76.54978f + s * 39.536705f)));
    }
  }

  /** Returns each output's derivative by its own input. */
  private FMatrixRMaj computeSlopes(FMatrixRMaj input) {
    FMatrixRMaj slopes = new FMatrixRMaj(0, 0);
    computeSines(input, 0.25f, slopes);
    for (int row = 0; row < slopes.numRows; row++) {
      int start = row * slopes.numCols + input.numCols;
      Arrays.fill(slopes.data, start - input.numCols, start, 1);
      for (int k = 0; k < frequencies.getNumElements(); k++) {
        slopes.data[start + k] *= (float) Math.TAU * frequencies.data[k];
      }
    }
    return slopes;
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    result.setTo(computeSlopes(input));
    for (int i = 0; i < result.getNumElements(); i++) {
      result.data[i] *= tangent.unsafe_get(i / result.numCols, i % input.numCols);
    }
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    FMatrixRMaj slopes = computeSlopes(input);
    result.reshape(input.numRows, input.numCols);
    result.zero();
    for (int i = 0; i < slopes.getNumElements(); i++) {
      result.data[i / slopes.numCols * input.numCols + i % input.numCols] +=
          slopes.data[i] * cotangent.data[i];
    }
  }
}
