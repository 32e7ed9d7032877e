package dev.wasserstein.internal.search;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.compute.Workspace;
import dev.wasserstein.internal.cylinder.NetworkCodec;
import dev.wasserstein.internal.cylinder.Unary;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.NetworkWorkspace;
import dev.wasserstein.internal.protos.LayerProto;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/**
 * The distance between two embeddings (a, b, c) and (a′, b′, c′): the norm of g(a + b′) − g(a′ + b)
 * + c − c′, for a network g. Swapping the arguments negates that vector, so the distance is
 * symmetric, and zero on equal embeddings. A network without inputs leaves the Euclidean distance
 * of c and c′. In every matrix of embeddings, rows 2i and 2i + 1 form pair i.
 *
 * @param outputCount the width of c
 */
public record PairHead(Network network, int outputCount) {
  /** Checks that the parts fit. */
  public PairHead {
    require(
        outputCount > 0 && network.countOutputs() == (network.inputs() == 0 ? 0 : outputCount),
        "a pair network with %d outputs does not fit %d columns",
        network.countOutputs(),
        outputCount);
  }

  /** Returns the head for embeddings of the given width, from the network's saved layers. */
  public static PairHead read(List<LayerProto> layers, int embeddingWidth) {
    int outputCount =
        layers.isEmpty() ? embeddingWidth : layers.getLast().getDense().getWeights().getColumns();
    return new PairHead(NetworkCodec.read((embeddingWidth - outputCount) / 2, layers), outputCount);
  }

  public boolean isEuclidean() {
    return network.inputs() == 0;
  }

  /** Returns the width of an embedding. */
  public int countInputs() {
    return 2 * network.inputs() + outputCount;
  }

  /** Returns the distance of each pair. */
  public double[] evaluate(FMatrixRMaj embeddings) {
    try (Workspace workspace = Workspace.acquire()) {
      return computeNorms(
          subtractPairs(embeddings, network.infer(mixPairs(embeddings), workspace)));
    }
  }

  /** Returns the network's inputs: a + b′, then a′ + b. */
  private FMatrixRMaj mixPairs(FMatrixRMaj embeddings) {
    int width = network.inputs();
    FMatrixRMaj mixed = new FMatrixRMaj(embeddings.numRows, width);
    float[] source = embeddings.data;
    float[] target = mixed.data;
    for (int row = 0; row < mixed.numRows; row++) {
      int own = row * embeddings.numCols;
      int other = (row ^ 1) * embeddings.numCols + width;
      for (int k = 0; k < width; k++) {
        target[row * width + k] = source[own + k] + source[other + k];
      }
    }
    return mixed;
  }

  /** Returns one row for each pair: the vector whose norm is the distance. */
  private FMatrixRMaj subtractPairs(FMatrixRMaj embeddings, FMatrixRMaj outputs) {
    FMatrixRMaj differences = new FMatrixRMaj(embeddings.numRows / 2, outputCount);
    for (int pair = 0; pair < differences.numRows; pair++) {
      int first = (2 * pair + 1) * embeddings.numCols - outputCount;
      int offset = pair * outputCount;
      for (int k = 0; k < outputCount; k++) {
        differences.data[offset + k] =
            embeddings.data[first + k] - embeddings.data[first + embeddings.numCols + k];
      }
      for (int k = 0; k < outputs.numCols; k++) {
        differences.data[offset + k] +=
            outputs.data[2 * offset + k] - outputs.data[2 * offset + outputCount + k];
      }
    }
    return differences;
  }

  private static double[] computeNorms(FMatrixRMaj rows) {
    double[] norms = Matrices.rowProducts(rows, rows);
    Unary.SQRT.applyInPlace(norms);
    return norms;
  }

  /** The transpose of {@link #subtractPairs} in either argument: each row, then its negative. */
  private static FMatrixRMaj spreadPairs(FMatrixRMaj byDifferences) {
    return Matrices.scaleRows(
        Matrices.repeatRows(byDifferences, 2, 1, new FMatrixRMaj(0, 0)),
        row -> row % 2 == 0 ? 1 : -1);
  }

  /** Returns the derivative by the embeddings, from those by the network's inputs and by c. */
  private FMatrixRMaj joinCotangents(FMatrixRMaj byMixed, FMatrixRMaj byOutputs) {
    int width = network.inputs();
    FMatrixRMaj joined = new FMatrixRMaj(byOutputs.numRows, countInputs());
    for (int row = 0; row < joined.numRows; row++) {
      System.arraycopy(byMixed.data, row * width, joined.data, row * joined.numCols, width);
      System.arraycopy(
          byMixed.data, (row ^ 1) * width, joined.data, row * joined.numCols + width, width);
      System.arraycopy(
          byOutputs.data,
          row * outputCount,
          joined.data,
          row * joined.numCols + 2 * width,
          outputCount);
    }
    return joined;
  }

  /**
   * Differentiates a head, as {@link NetworkWorkspace} does a network. Call the methods in their
   * order here. Not thread-safe.
   */
  public static final class Derivatives {
    private final PairHead head;
    private final NetworkWorkspace workspace;
    private double[] distances = {};

    /** The unit vector of each pair, or zero at distance zero. */
    private FMatrixRMaj directions = new FMatrixRMaj(0, 0);

    /** Prepares the buffers. */
    public Derivatives(PairHead head) {
      this.head = head;
      this.workspace = new NetworkWorkspace(head.network);
    }

    /** Returns the distance of each pair. */
    public double[] forward(FMatrixRMaj embeddings) {
      directions = head.subtractPairs(embeddings, workspace.forward(head.mixPairs(embeddings)));
      distances = computeNorms(directions);
      divideByDistances(directions);
      return distances;
    }

    private FMatrixRMaj divideByDistances(FMatrixRMaj rows) {
      return Matrices.scaleRows(rows, pair -> distances[pair] > 0 ? 1 / distances[pair] : 0);
    }

    /** Returns the gradient of each pair's distance by its two embeddings. */
    public FMatrixRMaj computeGradient() {
      FMatrixRMaj seed = spreadPairs(directions);
      return head.joinCotangents(workspace.computeVjp(seed), seed);
    }

    /**
     * Differentiates ⟨cotangent, distances⟩ + ⟨tangent, gradient⟩, and returns its derivative by
     * the embeddings.
     *
     * @param gradients overwritten with the derivatives by the network's parameters
     */
    FMatrixRMaj backward(double[] cotangent, FMatrixRMaj tangent, List<FMatrixRMaj> gradients) {
      // The Hessian of the norm is (I − uuᵀ)/distance, for the unit vector u.
      FMatrixRMaj byDifferences =
          divideByDistances(
              head.subtractPairs(tangent, workspace.computeJvp(head.mixPairs(tangent))));
      double[] components = Matrices.rowProducts(byDifferences, directions);
      Matrices.blend(
          byDifferences,
          1,
          1,
          Matrices.scaleRows(directions, pair -> cotangent[pair] - components[pair]));
      FMatrixRMaj byOutputs = spreadPairs(byDifferences);
      return head.joinCotangents(workspace.backward(byOutputs, gradients, true), byOutputs);
    }
  }
}
