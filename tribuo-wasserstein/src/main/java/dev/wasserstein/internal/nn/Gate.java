package dev.wasserstein.internal.nn;

import static dev.wasserstein.internal.util.Checks.require;

import org.ejml.data.FMatrixRMaj;

/**
 * Maps the halves (h, g) of a row to (h·w, w), with the positive weight w = (g/2 + √(g²/4 + 1))².
 * That is exp(g) near zero and never overflows. After integration, a {@link Ratio} gives the
 * weighted mean ∫h·w dμ / ∫w dμ.
 */
public record Gate() implements Layer {
  @Override
  public int countOutputs(int inputs) {
    require(inputs % 2 == 0, "a gate needs an even number of inputs, but has %d", inputs);
    return inputs;
  }

  /** The two halves of one row in arrays of their own, so that loops over them vectorize. */
  private static final class Halves {
    final float[] left;
    final float[] right;

    Halves(FMatrixRMaj matrix) {
      left = new float[matrix.numCols / 2];
      right = new float[left.length];
    }

    Halves load(FMatrixRMaj matrix, int row) {
      System.arraycopy(matrix.data, 2 * row * left.length, left, 0, left.length);
      System.arraycopy(matrix.data, (2 * row + 1) * left.length, right, 0, left.length);
      return this;
    }

    void store(FMatrixRMaj matrix, int row) {
      System.arraycopy(left, 0, matrix.data, 2 * row * left.length, left.length);
      System.arraycopy(right, 0, matrix.data, (2 * row + 1) * left.length, left.length);
    }
  }

  private static float computeRoot(float g) {
    return (float) Math.sqrt(g * g + 4);
  }

  private static float computeWeight(float g, float root) {
    float base = 0.5f * (g + root);
    return base * base;
  }

  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    output.reshape(input.numRows, input.numCols);
    Halves x = new Halves(input);
    float[] h = x.left;
    float[] g = x.right;
    for (int row = 0; row < input.numRows; row++) {
      x.load(input, row);
      for (int k = 0; k < h.length; k++) {
        float weight = computeWeight(g[k], computeRoot(g[k]));
        g[k] = weight;
        h[k] *= weight;
      }
      x.store(output, row);
    }
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    multiplyByJacobian(input, tangent, result, false);
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    multiplyByJacobian(input, cotangent, result, true);
  }

  /** The Jacobian is [[w, h·w′], [0, w′]], with w′ = 2w/√(g² + 4). */
  private static void multiplyByJacobian(
      FMatrixRMaj input, FMatrixRMaj vectors, FMatrixRMaj result, boolean transposed) {
    result.reshape(input.numRows, input.numCols);
    Halves x = new Halves(input);
    Halves v = new Halves(input);
    float[] h = x.left;
    float[] slope = x.right;
    float[] weight = new float[h.length];
    float[] first = v.left;
    float[] second = v.right;
    for (int row = 0; row < input.numRows; row++) {
      x.load(input, row);
      v.load(vectors, row);
      for (int k = 0; k < h.length; k++) {
        float root = computeRoot(slope[k]);
        float value = computeWeight(slope[k], root);
        weight[k] = value;
        slope[k] = 2 * value / root;
      }
      for (int k = 0; k < h.length && transposed; k++) {
        second[k] = slope[k] * (second[k] + h[k] * first[k]);
        first[k] *= weight[k];
      }
      for (int k = 0; k < h.length && !transposed; k++) {
        second[k] *= slope[k];
        first[k] = weight[k] * first[k] + h[k] * second[k];
      }
      v.store(result, row);
    }
  }

  @Override
  public void addCurvature(
      FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj seed, FMatrixRMaj sum) {
    int half = input.numCols / 2;
    for (int start = 0; start < input.getNumElements(); start += input.numCols) {
      for (int h = start, g = start + half; h < start + half; h++, g++) {
        float root = computeRoot(input.data[g]);
        float slope = 2 * computeWeight(input.data[g], root) / root;
        float curvature = slope * (2 - input.data[g] / root) / root;
        sum.data[h] += seed.data[h] * slope * tangent.data[g];
        sum.data[g] +=
            seed.data[h] * slope * tangent.data[h]
                + (seed.data[h] * input.data[h] + seed.data[g]) * curvature * tangent.data[g];
      }
    }
  }
}
