package dev.wasserstein.internal.search;

import dev.wasserstein.internal.cylinder.CylinderNetwork;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.NetworkWorkspace;
import dev.wasserstein.internal.nn.ParameterSet;
import dev.wasserstein.internal.nn.StepConfig;
import dev.wasserstein.internal.training.Encoder;
import dev.wasserstein.internal.training.Objective;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * The mean over pairs of the relative error of the distance, plus the error of both first
 * variations. A batch is cut into shards by its size alone, so the result does not depend on the
 * threads.
 */
final class PairObjective implements Objective<PairFunction> {
  /**
   * The mean distance in units of the scale, at which the outputs of the networks are near unit
   * size.
   */
  static final double MEAN_DISTANCE = 16;

  /**
   * The weight of first variations beside values. A cloud's have sampling noise, and a large weight
   * shrinks the estimates.
   */
  private static final double HISTOGRAM_LABEL_WEIGHT = 3;

  private static final double CLOUD_LABEL_WEIGHT = 0.5;

  /** A shorter distance gets the weight of this one. */
  private static final double MIN_WEIGHTED_DISTANCE = 0.05 * MEAN_DISTANCE;

  private static final int MIN_PRECONDITIONED_SIZE = 128;

  /**
   * A solved pair of rows: its distance and its encoded first variations, in units of the scale.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Sample(
      PairSampler.RowPair rows, double distance, float[] firstLabel, float[] secondLabel) {}

  private final List<Sample> samples;
  private final Encoder encoder;
  private final Network embedding;
  private final PairHead head;
  private final double scale;
  private final ParameterSet parameters;
  private final int pairsPerShard;
  private final double labelWeight;
  private final List<Shard> shards = new ArrayList<>();

  /** Takes ownership of the parameters of the encoder, the embedding and the head. */
  PairObjective(
      List<Sample> samples, Encoder encoder, Network embedding, PairHead head, double scale) {
    this.samples = samples;
    this.encoder = encoder;
    this.embedding = embedding;
    this.head = head;
    this.scale = scale;
    this.parameters =
        new ParameterSet(
            Stream.of(
                    encoder.listParameters(),
                    embedding.listParameters(),
                    head.network().listParameters())
                .flatMap(List::stream)
                .toList(),
            Math.max(MIN_PRECONDITIONED_SIZE, embedding.findMaxWidth()));
    boolean isClouds = encoder.functions().countBins() == 0;
    this.labelWeight = (isClouds ? CLOUD_LABEL_WEIGHT : HISTOGRAM_LABEL_WEIGHT) / MEAN_DISTANCE;
    // A cloud takes a row for each atom.
    this.pairsPerShard = isClouds ? 32 : 256;
  }

  @Override
  public ParameterSet parameters() {
    return parameters;
  }

  @Override
  public PairFunction createSnapshot() {
    return new PairFunction(
        new CylinderNetwork(encoder.functions().copy(), Scaler.NONE, embedding.copy())
            .toExpression(),
        new PairHead(head.network().copy(), head.outputCount()),
        scale);
  }

  @Override
  public double step(int[] batch, StepConfig step, long seed) {
    int count = Math.ceilDiv(batch.length, pairsPerShard);
    double loss = differentiate(batch, seed)[0];
    parameters.update(IntStream.range(0, count).mapToObj(this::getGradients).toList(), step);
    return loss;
  }

  List<FMatrixRMaj> getGradients(int shard) {
    return getShard(shard).gradients;
  }

  /**
   * Fills the shards' gradients. Returns the loss on the values, and that on the first variations.
   */
  double[] differentiate(int[] batch, long seed) {
    int count = Math.ceilDiv(batch.length, pairsPerShard);
    getShard(count - 1);
    double[] sum = new double[2];
    Parallel.map(
            count,
            shard ->
                shards
                    .get(shard)
                    .differentiate(
                        Arrays.copyOfRange(
                            batch,
                            (int) ((long) shard * batch.length / count),
                            (int) ((shard + 1L) * batch.length / count)),
                        1.0 / batch.length,
                        seed + shard))
        .forEach(part -> Vectors.addScaled(sum, 1, part));
    return sum;
  }

  private Shard getShard(int index) {
    while (shards.size() <= index) {
      shards.add(new Shard());
    }
    return shards.get(index);
  }

  @Override
  public double computeLoss(int[] indices) {
    double sum = 0;
    for (int from = 0; from < indices.length; from += pairsPerShard) {
      Parallel.checkInterrupted();
      int[] batch =
          Arrays.copyOfRange(indices, from, Math.min(indices.length, from + pairsPerShard));
      double[] distances = getShard(0).forward(batch, from);
      for (int i = 0; i < batch.length; i++) {
        sum += getWeight(batch[i]) * Math.abs(distances[i] - samples.get(batch[i]).distance);
      }
    }
    return sum / indices.length;
  }

  private double getWeight(int sample) {
    return 1 / Math.max(MIN_WEIGHTED_DISTANCE, samples.get(sample).distance);
  }

  private final class Shard {
    private final Encoder.Batch integrals = encoder.createBatch();
    private final NetworkWorkspace workspace = new NetworkWorkspace(embedding);
    private final PairHead.Derivatives derivatives = new PairHead.Derivatives(head);
    private final List<FMatrixRMaj> gradients = parameters.createGradients();

    double[] forward(int[] batch, long seed) {
      int[] rows =
          IntStream.of(batch)
              .mapToObj(i -> samples.get(i).rows)
              .flatMapToInt(pair -> IntStream.of(pair.first(), pair.second()))
              .toArray();
      return derivatives.forward(
          workspace.forward(integrals.integrate(rows, new SplittableRandom(seed))));
    }

    double[] differentiate(int[] batch, double share, long seed) {
      double[] distances = forward(batch, seed);
      double[] squaredErrors =
          integrals.computeLabelErrors(
              workspace.computeVjp(derivatives.computeGradient()),
              row ->
                  row % 2 == 0
                      ? samples.get(batch[row / 2]).firstLabel
                      : samples.get(batch[row / 2]).secondLabel);
      double[] losses = new double[2];
      double[] byDistances = new double[batch.length];
      double[] bySquaredErrors = new double[squaredErrors.length];
      for (int pair = 0; pair < batch.length; pair++) {
        double weight = share * getWeight(batch[pair]);
        double residual = distances[pair] - samples.get(batch[pair]).distance;
        losses[0] += weight * Math.abs(residual);
        byDistances[pair] = weight * Math.signum(residual);
        double error = Math.sqrt(squaredErrors[2 * pair] + squaredErrors[2 * pair + 1]);
        losses[1] += share * labelWeight * error;
        Arrays.fill(
            bySquaredErrors,
            2 * pair,
            2 * pair + 2,
            error > 0 ? share * labelWeight / (2 * error) : 0);
      }
      int embeddingStart = encoder.listParameters().size();
      int headStart = embeddingStart + embedding.listParameters().size();
      FMatrixRMaj byEmbeddings =
          derivatives.backward(
              byDistances,
              workspace.computeJvp(integrals.computeLabelTangent(bySquaredErrors)),
              gradients.subList(headStart, gradients.size()));
      integrals.backward(
          workspace.backward(
              byEmbeddings, gradients.subList(embeddingStart, headStart), embeddingStart > 0),
          gradients.subList(0, embeddingStart));
      return losses;
    }
  }
}
