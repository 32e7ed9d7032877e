package dev.wasserstein.internal.training;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.CylinderNetwork;
import dev.wasserstein.internal.cylinder.DirectionalDerivatives;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.NetworkWorkspace;
import dev.wasserstein.internal.nn.ParameterSet;
import dev.wasserstein.internal.nn.StepConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * A cylinder network in training. A batch is cut into shards by its size alone, and their gradients
 * are summed in order, so the result does not depend on the threads.
 */
public final class Learner {
  /** A matrix product packs the weights on every call, which takes this many rows to amortize. */
  private static final int ROWS_PER_SHARD = 256;

  /**
   * Rotating a side longer than this and than the head is wide, as periodic features are, would
   * dominate a step.
   */
  private static final int MIN_PRECONDITIONED_SIZE = 128;

  private final InputSet inputs;
  private final Encoder encoder;
  private final Network head;
  private final ParameterSet parameters;
  private final List<Shard> shards = new ArrayList<>();

  /** Takes ownership of the encoder's and the head's parameters. */
  public Learner(InputSet inputs, Encoder encoder, Network head) {
    this.inputs = inputs;
    this.encoder = encoder;
    this.head = head;
    this.parameters =
        new ParameterSet(
            Stream.concat(encoder.listParameters().stream(), head.listParameters().stream())
                .toList(),
            Math.max(MIN_PRECONDITIONED_SIZE, head.findMaxWidth()));
  }

  public Encoder encoder() {
    return encoder;
  }

  public ParameterSet parameters() {
    return parameters;
  }

  /** Assigns the rows to shards. Learners that get the same rows and seed draw the same samples. */
  public List<Shard> partitionBatch(int[] rows, long seed) {
    int count =
        Math.min(
            rows.length,
            Math.max(encoder.countMinShards(), Math.ceilDiv(rows.length, ROWS_PER_SHARD)));
    SplittableRandom random = new SplittableRandom(seed);
    for (int i = 0; i < count; i++) {
      getShard(i)
          .assign(
              Arrays.copyOfRange(
                  rows,
                  (int) ((long) i * rows.length / count),
                  (int) ((i + 1L) * rows.length / count)),
              random.split());
    }
    return List.copyOf(shards.subList(0, count));
  }

  /** Returns a shard, which is created on first use. */
  public Shard getShard(int index) {
    while (shards.size() <= index) {
      shards.add(new Shard());
    }
    return shards.get(index);
  }

  /** Takes one step against the gradients that the shards hold. */
  void update(List<Shard> used, StepConfig step) {
    parameters.update(used.stream().map(Shard::gradients).toList(), step);
  }

  /** Returns the network at the present parameters, which later training does not touch. */
  public Expression createSnapshot() {
    return new CylinderNetwork(
            encoder.listParameters().isEmpty() ? encoder.functions() : encoder.functions().copy(),
            inputs.covariateScaler(),
            head.copy())
        .toExpression();
  }

  /** One thread's share of a batch. {@link NetworkWorkspace} gives the order of calls. */
  public final class Shard {
    private final NetworkWorkspace workspace = new NetworkWorkspace(head);
    private final Encoder.Batch batch = encoder.createBatch();
    private final DirectionalDerivatives derivatives = encoder.functions().createDerivatives();
    private final List<FMatrixRMaj> gradients = parameters.createGradients();
    int[] rows = {};
    SplittableRandom random = new SplittableRandom(0);

    /** Sets the rows of the next step, and the source of its random draws. */
    public void assign(int[] assigned, SplittableRandom source) {
      rows = assigned;
      random = source;
    }

    public Encoder.Batch batch() {
      return batch;
    }

    public List<FMatrixRMaj> gradients() {
      return gradients;
    }

    /** Returns the head's outputs. */
    public FMatrixRMaj forward() {
      return workspace.forward(
          inputs.appendCovariates(batch.integrate(rows, random.split()), rows));
    }

    /** Returns the outputs' derivatives along a change of the integrals. */
    public FMatrixRMaj computeJvp(FMatrixRMaj tangent) {
      return workspace.computeJvp(Matrices.withColumns(tangent, head.inputs()));
    }

    /** Returns the weighted outputs' gradient by the integrals. */
    public FMatrixRMaj computeVjp(FMatrixRMaj seed) {
      return Matrices.withColumns(workspace.computeVjp(seed), encoder.functions().count());
    }

    /** Returns the test functions' derivatives at one random sample for each row. */
    FMatrixRMaj sampleDerivatives() {
      return derivatives.evaluate(
          IntStream.of(rows).mapToObj(row -> encoder.drawSample(row, random)).toList());
    }

    /** Fills the gradients, given the objective's derivatives by the outputs and by the samples. */
    public void backward(FMatrixRMaj byOutputs, @Nullable FMatrixRMaj bySamples) {
      int own = encoder.listParameters().size();
      FMatrixRMaj byInputs =
          workspace.backward(byOutputs, gradients.subList(own, gradients.size()), own > 0);
      if (own > 0) {
        batch.backward(
            Matrices.withColumns(byInputs, encoder.functions().count()), gradients.subList(0, own));
      }
      if (own > 0 && bySamples != null) {
        derivatives.addGradient(bySamples, gradients.subList(0, own));
      }
    }
  }
}
