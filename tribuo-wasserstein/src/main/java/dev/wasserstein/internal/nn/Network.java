package dev.wasserstein.internal.nn;

import dev.wasserstein.internal.compute.Workspace;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * Layers applied in order to rows of {@code inputs} values. {@link NetworkWorkspace} differentiates
 * them.
 */
public record Network(int inputs, List<Layer> layers) {
  /** Keeps the size of the values about steady from one hidden layer to the next. */
  private static final double HIDDEN_GAIN = 1.5;

  /** Checks that the layers fit each other. */
  public Network {
    layers = List.copyOf(layers);
    computeWidths(inputs, layers);
  }

  /** Returns the network without layers. */
  public static Network identity(int inputs) {
    return new Network(inputs, List.of());
  }

  /**
   * Returns this network followed by random dense layers of the given widths, each with its
   * activation.
   */
  public Network appendHidden(int[] widths, SplittableRandom random) {
    Network network = this;
    for (int width : widths) {
      network =
          network.append(
              Dense.createRandom(network.countOutputs(), width, HIDDEN_GAIN, random),
              Activation.SILU);
    }
    return network;
  }

  private static int[] computeWidths(int inputs, List<Layer> layers) {
    int[] widths = new int[layers.size() + 1];
    widths[0] = inputs;
    for (int i = 0; i < layers.size(); i++) {
      widths[i + 1] = layers.get(i).countOutputs(widths[i]);
    }
    return widths;
  }

  /** Returns this network followed by more layers. */
  public Network append(Layer... more) {
    return new Network(inputs, Stream.concat(layers.stream(), Stream.of(more)).toList());
  }

  /** Returns this network's mean over the jitter's offsets. */
  public Network convolve(Jitter jitter) {
    return identity(inputs)
        .append(jitter)
        .append(layers.toArray(Layer[]::new))
        .append(new Average(jitter.copies()));
  }

  public int countOutputs() {
    return computeWidths(inputs, layers)[layers.size()];
  }

  /** Returns the most values that one row has at any layer. */
  public int findMaxWidth() {
    int width = IntStream.of(computeWidths(inputs, layers)).max().orElseThrow();
    return !layers.isEmpty() && layers.getFirst() instanceof Jitter jitter
        ? width * jitter.copies()
        : width;
  }

  /** Returns the weights and the bias of each dense layer in turn, for training to modify. */
  public List<Parameter> listParameters() {
    return layers.stream()
        .flatMap(layer ->
            layer instanceof Dense(FMatrixRMaj weights, FMatrixRMaj bias)
                ? Stream.of(new Parameter(weights, false), new Parameter(bias, true))
                : Stream.empty())
        .toList();
  }

  /** Returns a copy that later training does not touch. */
  public Network copy() {
    return new Network(
        inputs,
        layers.stream()
            .map(layer ->
                layer instanceof Dense dense
                    ? new Dense(dense.weights().copy(), dense.bias().copy())
                    : layer)
            .toList());
  }

  /** Returns the outputs in a buffer of the workspace, and keeps nothing for derivatives. */
  public FMatrixRMaj infer(FMatrixRMaj input, Workspace workspace) {
    FMatrixRMaj values = input;
    for (int i = 0; i < layers.size(); i++) {
      FMatrixRMaj output =
          i > 0 && layers.get(i) instanceof Activation ? values : workspace.selectBuffer(values);
      layers.get(i).forward(values, output);
      values = output;
    }
    return values;
  }

  /** Returns the outputs as a new matrix. */
  public FMatrixRMaj infer(FMatrixRMaj input) {
    try (Workspace workspace = Workspace.acquire()) {
      return infer(input, workspace).copy();
    }
  }
}
