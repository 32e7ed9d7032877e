package dev.wasserstein.internal.nn;

import dev.wasserstein.internal.util.Checks;
import org.ejml.data.FMatrixRMaj;

/**
 * The maximum of each of {@code groups} equal runs of the inputs. At a positive temperature τ it is
 * τ·log mean exp(·/τ), which is smooth and, unlike log-sum-exp, never above the maximum. Only the
 * hard maximum is trained, so no curvature is needed.
 */
public record Maximum(int groups, float temperature) implements Layer {
  /** Terms this many temperatures below the maximum are under a float's precision. */
  private static final float NEGLIGIBLE = 30;

  /** Checks the arguments. */
  public Maximum {
    Checks.atLeast("the number of groups", groups, 1);
    Checks.atLeast("the temperature", temperature, 0.0);
  }

  @Override
  public int countOutputs(int inputs) {
    Checks.require(inputs % groups == 0, "%d inputs do not make %d equal groups", inputs, groups);
    return groups;
  }

  @Override
  public void forward(FMatrixRMaj input, FMatrixRMaj output) {
    float[] x = input.data;
    int run = input.numCols / groups;
    output.reshape(input.numRows, groups);
    for (int group = 0; group < output.getNumElements(); group++) {
      int from = group * run;
      float largest = findMaximum(x, from, from + run);
      output.data[group] = temperature == 0 ? largest : computeLogMeanExp(x, from, run, largest);
    }
  }

  private static float findMaximum(float[] x, int from, int to) {
    float largest = x[from];
    for (int i = from; i < to; i++) {
      if (x[i] > largest) {
        largest = x[i];
      }
    }
    return largest;
  }

  private float computeLogMeanExp(float[] x, int from, int run, float largest) {
    double sum = 0;
    for (int i = from; i < from + run; i++) {
      float exponent = (x[i] - largest) / temperature;
      sum += exponent > -NEGLIGIBLE ? Math.exp(exponent) : 0;
    }
    return (float) (largest + temperature * Math.log(sum / run));
  }

  @Override
  public void computeJvp(FMatrixRMaj input, FMatrixRMaj tangent, FMatrixRMaj result) {
    result.reshape(tangent.numRows, groups);
    result.zero();
    forEachSlope(input, (index, group, slope) -> result.data[group] += slope * tangent.data[index]);
  }

  @Override
  public void computeVjp(FMatrixRMaj input, FMatrixRMaj cotangent, FMatrixRMaj result) {
    result.reshape(cotangent.numRows, input.numCols);
    result.zero();
    forEachSlope(
        input, (index, group, slope) -> result.data[index] = slope * cotangent.data[group]);
  }

  private interface Slope {
    void accept(int index, int group, float slope);
  }

  private void forEachSlope(FMatrixRMaj input, Slope action) {
    FMatrixRMaj output = new FMatrixRMaj(0, 0);
    forward(input, output);
    float[] x = input.data;
    int run = input.numCols / groups;
    for (int group = 0; group < output.getNumElements(); group++) {
      float value = output.data[group];
      for (int i = group * run; i < (group + 1) * run; i++) {
        if (temperature > 0) {
          action.accept(i, group, (float) Math.exp((x[i] - value) / temperature) / run);
        } else if (x[i] == value) {
          action.accept(i, group, 1);
          break;
        }
      }
    }
  }
}
