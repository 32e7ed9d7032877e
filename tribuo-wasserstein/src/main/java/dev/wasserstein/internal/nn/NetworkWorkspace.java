package dev.wasserstein.internal.nn;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import java.util.List;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * Runs a network f on a batch and differentiates it, reusing its buffers. Not thread-safe; a
 * returned matrix holds until the same method is called again.
 *
 * <p>Every objective here depends on f and on its Jacobian J. To first order it is ⟨cotangent, f⟩ +
 * ⟨seed, J·tangent⟩, and {@link #backward} differentiates exactly that. Call {@link #forward};
 * then, if the Jacobian takes part, both {@link #computeJvp} and {@link #computeVjp} in either
 * order; then {@link #backward}.
 */
public final class NetworkWorkspace {
  private final List<Layer> layers;

  /** Entry i of each chain belongs to the input of layer i, and the last to the output. */
  private final FMatrixRMaj[] values;

  private final FMatrixRMaj[] tangents;
  private final FMatrixRMaj[] seeds;
  private final FMatrixRMaj[] cotangents;
  private boolean hasTangent;

  /** Prepares to run a network. */
  public NetworkWorkspace(Network network) {
    this.layers = network.layers();
    this.values = createChain();
    this.tangents = createChain();
    this.seeds = createChain();
    this.cotangents = createChain();
  }

  private FMatrixRMaj[] createChain() {
    return Stream.generate(() -> new FMatrixRMaj(0, 0))
        .limit(layers.size() + 1)
        .toArray(FMatrixRMaj[]::new);
  }

  /** Returns f at each row of the input. */
  public FMatrixRMaj forward(FMatrixRMaj input) {
    hasTangent = false;
    values[0] = input;
    for (int i = 0; i < layers.size(); i++) {
      layers.get(i).forward(values[i], values[i + 1]);
    }
    return values[layers.size()];
  }

  /** Returns J·tangent: the derivative of each row along its row of {@code tangent}. */
  public FMatrixRMaj computeJvp(FMatrixRMaj tangent) {
    hasTangent = true;
    tangents[0] = tangent;
    for (int i = 0; i < layers.size(); i++) {
      layers.get(i).computeJvp(values[i], tangents[i], tangents[i + 1]);
    }
    return tangents[layers.size()];
  }

  /** Returns Jᵀ·seed: the gradient by the input of each row's outputs, weighted by its seed. */
  public FMatrixRMaj computeVjp(FMatrixRMaj seed) {
    seeds[layers.size()] = seed;
    for (int i = layers.size() - 1; i >= 0; i--) {
      layers.get(i).computeVjp(values[i], seeds[i + 1], seeds[i]);
    }
    return seeds[0];
  }

  /**
   * Differentiates the objective, summed over the rows.
   *
   * @param gradients overwritten, in the order of {@link Network#listParameters}
   * @param byInput whether the derivative by the input is needed
   * @return that derivative, if it is needed
   */
  public FMatrixRMaj backward(FMatrixRMaj cotangent, List<FMatrixRMaj> gradients, boolean byInput) {
    cotangents[layers.size()] = cotangent;
    for (int i = layers.size() - 1, next = gradients.size(); i >= 0; i--) {
      Layer layer = layers.get(i);
      if (layer instanceof Dense) {
        Matrices.sumRows(cotangents[i + 1], gradients.get(--next));
        FMatrixRMaj byWeights =
            Gemm.TN.multiply(values[i], cotangents[i + 1], gradients.get(--next));
        if (hasTangent) {
          Gemm.TN.accumulate(tangents[i], seeds[i + 1], byWeights);
        }
      }
      if (next == 0 && !byInput) {
        break;
      }
      layer.computeVjp(values[i], cotangents[i + 1], cotangents[i]);
      if (hasTangent) {
        layer.addCurvature(values[i], tangents[i], seeds[i + 1], cotangents[i]);
      }
    }
    return cotangents[0];
  }
}
