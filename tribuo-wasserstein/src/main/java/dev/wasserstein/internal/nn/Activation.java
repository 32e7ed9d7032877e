package dev.wasserstein.internal.nn;

import org.ejml.data.FMatrixRMaj;

/** A function of each entry. The loop bodies are small, or the JIT would not vectorize them. */
public enum Activation implements Layer {
  /** x·sigmoid(x), which ONNX Runtime fuses into one kernel. */
  SILU {
    @Override
    void apply(float[] x, float[] y, int size) {
      for (int i = 0; i < size; i++) {
        y[i] = x[i] * computeSigmoid(x[i]);
      }
    }

    @Override
    void multiplyBySlope(float[] x, float[] in, float[] out, int size) {
      for (int i = 0; i < size; i++) {
        float s = computeSigmoid(x[i]);
        out[i] = in[i] * s * (1 + x[i] * (1 - s));
      }
    }

    @Override
    public void addCurvature(
        FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj seed, FMatrixRMaj sum) {
      float[] x = input.data;
      float[] in = tangent.data;
      float[] weight = seed.data;
      float[] out = sum.data;
      int size = input.getNumElements();
      for (int i = 0; i < size; i++) {
        float s = computeSigmoid(x[i]);
        out[i] += in[i] * weight[i] * s * (1 - s) * (2 + x[i] * (1 - 2 * s));
      }
    }
  },

  /** x·(1 + t)/2 with t = x/√(x² + 4), which is analytic. It is never trained through. */
  SMOOTH {
    @Override
    void apply(float[] x, float[] y, int size) {
      for (int i = 0; i < size; i++) {
        y[i] = x[i] * (0.5f + 0.5f * (x[i] / (float) Math.sqrt(x[i] * x[i] + 4)));
      }
    }

    @Override
    void multiplyBySlope(float[] x, float[] in, float[] out, int size) {
      for (int i = 0; i < size; i++) {
        float t = x[i] / (float) Math.sqrt(x[i] * x[i] + 4);
        out[i] = in[i] * (0.5f + t * (1 - 0.5f * t * t));
      }
    }
  },

  /** The positive part. */
  RELU {
    @Override
    void apply(float[] x, float[] y, int size) {
      for (int i = 0; i < size; i++) {
        y[i] = 0.5f * (x[i] + Math.abs(x[i]));
      }
    }

    @Override
    void multiplyBySlope(float[] x, float[] in, float[] out, int size) {
      for (int i = 0; i < size; i++) {
        out[i] = x[i] > 0 ? in[i] : 0;
      }
    }
  },

  /** The square. It is never trained through. */
  SQUARE {
    @Override
    void apply(float[] x, float[] y, int size) {
      for (int i = 0; i < size; i++) {
        y[i] = x[i] * x[i];
      }
    }

    @Override
    void multiplyBySlope(float[] x, float[] in, float[] out, int size) {
      for (int i = 0; i < size; i++) {
        out[i] = 2 * x[i] * in[i];
      }
    }
  };

  abstract void apply(float[] x, float[] y, int size);

  abstract void multiplyBySlope(float[] x, float[] in, float[] out, int size);

  @Override
  public int countOutputs(int inputs) {
    return inputs;
  }

  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    output.reshape(input.numRows, input.numCols);
    apply(input.data, output.data, input.getNumElements());
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    result.reshape(input.numRows, input.numCols);
    multiplyBySlope(input.data, tangent.data, result.data, input.getNumElements());
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    computeJvp(input, cotangent, result);
  }

  /** A minimax rational function, within 2e-7 of 1/(1 + exp(−x)). The JIT cannot vectorize exp. */
  private static float computeSigmoid(float argument) {
    float x = Math.min(16f, Math.max(-16f, argument));
    float u = x * x;
    return 0.5f
        + x
            * (0.24999984f + u * (0.008071024f + u * (4.5919143e-5f + u * 4.418046e-8f)))
            / (1 + u * (0.11561684f + u * (0.0014852386f + u * (3.7035643e-6f + u * 9.4681e-10f))));
  }
}
