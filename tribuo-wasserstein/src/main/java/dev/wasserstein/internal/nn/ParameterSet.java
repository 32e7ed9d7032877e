package dev.wasserstein.internal.nn;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sorting;
import java.util.List;
import java.util.function.Supplier;
import org.ejml.data.FMatrixRMaj;

/** Parameters in training, each with its optimizer and a running average. Not thread-safe. */
public final class ParameterSet {
  private final List<Parameter> parameters;
  private final List<FMatrixRMaj> averages;
  private final List<Optimizer> optimizers;
  private final int[] largestFirst;

  /** Prepares to modify the parameters; see {@link Optimizer} for the size. */
  public ParameterSet(List<Parameter> parameters, int maxPreconditionedSize) {
    this.parameters = List.copyOf(parameters);
    this.averages = parameters.stream().map(parameter -> parameter.values().copy()).toList();
    this.optimizers =
        parameters.stream()
            .map(parameter -> new Optimizer(parameter.values(), maxPreconditionedSize))
            .toList();
    this.largestFirst =
        Sorting.argsort(parameters.size(), i -> -parameters.get(i).values().getNumElements());
  }

  public List<Parameter> parameters() {
    return parameters;
  }

  /** Returns a matrix of zeros for each parameter. */
  public List<FMatrixRMaj> createGradients() {
    return averages.stream().map(FMatrixRMaj::createLike).toList();
  }

  /** Returns one parameter's gradient, summed in order into the first shard's. Call once. */
  public static FMatrixRMaj sumGradients(List<List<FMatrixRMaj>> shardGradients, int parameter) {
    FMatrixRMaj sum = shardGradients.getFirst().get(parameter);
    for (List<FMatrixRMaj> gradients : shardGradients.subList(1, shardGradients.size())) {
      Matrices.addScaled(sum.data, 1, gradients.get(parameter).data, sum.getNumElements());
    }
    return sum;
  }

  /**
   * Takes one step against the sum of the shards' gradients.
   *
   * @throws ArithmeticException if a gradient is not finite
   */
  public void update(List<List<FMatrixRMaj>> shardGradients, StepConfig step) {
    Parallel.forEach(
        parameters.size(),
        rank -> {
          int index = largestFirst[rank];
          Parameter parameter = parameters.get(index);
          optimizers
              .get(index)
              .step(
                  sumGradients(shardGradients, index),
                  step.learningRate(),
                  parameter.isBias() ? 0 : step.weightDecay(),
                  step.preconditioned());
          float weight = (float) step.averagingWeight();
          Matrices.blend(averages.get(index), 1 - weight, weight, parameter.values());
        });
  }

  /** Runs {@code work} with the averages in place of the parameters. */
  public <T> T applyAveraged(Supplier<T> work) {
    swapAverages();
    T result = work.get();
    swapAverages();
    return result;
  }

  private void swapAverages() {
    for (int i = 0; i < parameters.size(); i++) {
      float[] current = parameters.get(i).values().data;
      parameters.get(i).values().data = averages.get(i).data;
      averages.get(i).data = current;
    }
  }
}
