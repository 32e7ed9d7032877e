package dev.wasserstein.internal.nn;

import static dev.wasserstein.internal.util.Checks.require;

import org.ejml.data.FMatrixRMaj;

/**
 * Divides the first {@code count} inputs by the next {@code count}, which completes the weighted
 * pooling of a {@link Gate}. Any further inputs follow the quotients unchanged.
 */
public record Ratio(int count) implements Layer {
  @Override
  public int countOutputs(int inputs) {
    require(count > 0 && inputs >= 2L * count, "%d inputs do not give %d ratios", inputs, count);
    return inputs - count;
  }

  /** Reshapes {@code output}, and copies the inputs that are passed on. */
  private void copyRemainder(FMatrixRMaj input, FMatrixRMaj output, int outputColumns) {
    output.reshape(input.numRows, outputColumns);
    int remainder = Math.min(input.numCols, outputColumns) - count;
    for (int end = 1; end <= input.numRows && remainder > 0; end++) {
      System.arraycopy(
          input.data,
          end * input.numCols - remainder,
          output.data,
          end * outputColumns - remainder,
          remainder);
    }
  }

  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    copyRemainder(input, output, input.numCols - count);
    for (int row = 0; row < input.numRows; row++) {
      for (int k = 0; k < count; k++) {
        output.unsafe_set(row, k, input.unsafe_get(row, k) / input.unsafe_get(row, count + k));
      }
    }
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    copyRemainder(tangent, result, input.numCols - count);
    for (int row = 0; row < input.numRows; row++) {
      for (int k = 0; k < count; k++) {
        float denominator = input.unsafe_get(row, count + k);
        float quotient = input.unsafe_get(row, k) / denominator;
        result.unsafe_set(
            row,
            k,
            (tangent.unsafe_get(row, k) - quotient * tangent.unsafe_get(row, count + k))
                / denominator);
      }
    }
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    copyRemainder(cotangent, result, input.numCols);
    for (int row = 0; row < input.numRows; row++) {
      for (int k = 0; k < count; k++) {
        float reciprocal = 1 / input.unsafe_get(row, count + k);
        float byNumerator = cotangent.unsafe_get(row, k) * reciprocal;
        result.unsafe_set(row, k, byNumerator);
        result.unsafe_set(row, count + k, -byNumerator * input.unsafe_get(row, k) * reciprocal);
      }
    }
  }

  @Override
  public void addCurvature(
      FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj seed, FMatrixRMaj sum) {
    for (int row = 0; row < input.numRows; row++) {
      for (int k = 0; k < count; k++) {
        float denominator = input.unsafe_get(row, count + k);
        float factor = seed.unsafe_get(row, k) / (denominator * denominator);
        float change = tangent.unsafe_get(row, count + k);
        sum.add(row, k, -factor * change);
        sum.add(
            row,
            count + k,
            factor
                * (2 * input.unsafe_get(row, k) / denominator * change
                    - tangent.unsafe_get(row, k)));
      }
    }
  }
}
