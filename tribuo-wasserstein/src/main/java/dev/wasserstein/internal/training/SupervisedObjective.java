package dev.wasserstein.internal.training;

import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.nn.ParameterSet;
import dev.wasserstein.internal.nn.StepConfig;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * The mean over rows of loss(F, y) + γ·loss(gradient error) + λ·(∫|DF|² dμ + κ·F²).
 *
 * <p>The terms with derivatives take one random output and sample for each row. That is unbiased,
 * and its gradient by every parameter is exact.
 */
public final class SupervisedObjective implements Objective<Expression> {
  private static final int ROWS_PER_CHECK = 1024;

  private final InputSet inputs;
  private final Learner learner;
  private final LossFunction loss;
  private final Weights weights;
  private final List<Link> links;

  /** By output and row: the encoded label in standard units, or an empty array. */
  private final List<List<float[]>> labels;

  /** γ, λ, and whether κ is 1 or 0. */
  public record Weights(double labels, double energy, boolean penalizesValue) {
    /** The default weight of gradient labels beside values. */
    public static final double DEFAULT_LABELS = 0.3;
  }

  /** Encodes the gradient labels, if they have weight. */
  public SupervisedObjective(
      TrainingSet data, Learner learner, LossFunction loss, Weights weights) {
    this.inputs = data.inputs();
    this.learner = learner;
    this.loss = loss;
    this.weights = weights;
    this.links = data.fitStandardLinks();
    this.labels =
        IntStream.range(
                0, weights.labels > 0 && data.targets().hasGradientLabels() ? links.size() : 0)
            .mapToObj(output ->
                Parallel.map(
                    inputs.size(),
                    row -> {
                      GradientLabel label = data.targets().findGradientLabel(row, output);
                      return label == null
                          ? new float[0]
                          : learner
                              .encoder()
                              .encodeLabel(label.firstVariation(), 1 / links.get(output).scale());
                    }))
            .toList();
  }

  @Override
  public ParameterSet parameters() {
    return learner.parameters();
  }

  @Override
  public Expression createSnapshot() {
    return loss.applyLink(learner.createSnapshot());
  }

  @Override
  public double step(int[] rows, StepConfig step, long seed) {
    List<Learner.Shard> shards = learner.partitionBatch(rows, seed);
    double[] parts = differentiate(shards, rows.length);
    learner.update(shards, step);
    return parts[0];
  }

  /** Fills the shards' gradients. Returns the loss on the values, and the rest of the objective. */
  public double[] differentiate(List<Learner.Shard> shards, int rowCount) {
    double[] sum = new double[2];
    Parallel.map(shards.size(), i -> differentiate(shards.get(i), 1.0 / rowCount))
        .forEach(part -> Vectors.addScaled(sum, 1, part));
    return sum;
  }

  @Override
  public double computeLoss(int[] rows) {
    double sum = 0;
    for (int from = 0; from < rows.length; from += ROWS_PER_CHECK) {
      List<Learner.Shard> shards =
          learner.partitionBatch(
              Arrays.copyOfRange(rows, from, Math.min(rows.length, from + ROWS_PER_CHECK)), from);
      IntFunction<Double> score =
          i -> {
            FMatrixRMaj values = shards.get(i).forward();
            return computeValueLoss(
                shards.get(i).rows, values, 1.0 / rows.length, values.createLike());
          };
      sum += Parallel.map(shards.size(), score).stream().mapToDouble(Double::doubleValue).sum();
    }
    return sum;
  }

  private double[] differentiate(Learner.Shard shard, double share) {
    FMatrixRMaj values = shard.forward();
    FMatrixRMaj byValues = values.createLike();
    double valueLoss = computeValueLoss(shard.rows, values, share, byValues);
    double rest =
        weights.penalizesValue ? computeValuePenalty(shard.rows, values, share, byValues) : 0;
    FMatrixRMaj bySamples = null;
    if (!labels.isEmpty() || weights.energy > 0) {
      int[] outputs = shard.random.ints(shard.rows.length, 0, links.size()).toArray();
      FMatrixRMaj seed = values.createLike();
      IntStream.range(0, outputs.length).forEach(i -> seed.set(i, outputs[i], 1));
      FMatrixRMaj byIntegrals = shard.computeVjp(seed);
      double[] factors = new double[outputs.length];
      rest += labels.isEmpty() ? 0 : computeLabelLoss(shard, outputs, byIntegrals, share, factors);
      FMatrixRMaj tangent =
          labels.isEmpty() ? byIntegrals.createLike() : shard.batch().computeLabelTangent(factors);
      if (weights.energy > 0) {
        FMatrixRMaj samples = shard.sampleDerivatives();
        double[] slopes = Matrices.rowProducts(byIntegrals, samples);
        for (int i = 0; i < slopes.length; i++) {
          factors[i] = 2 * share * getPenaltyWeight(shard.rows[i], outputs[i]) * slopes[i];
          rest += factors[i] * slopes[i] / 2;
        }
        CommonOps_FDRM.addEquals(tangent, Matrices.scaleRows(samples.copy(), i -> factors[i]));
        bySamples = Matrices.scaleRows(byIntegrals.copy(), i -> factors[i]);
      }
      shard.computeJvp(tangent);
    }
    shard.backward(byValues, bySamples);
    return new double[] {valueLoss, rest};
  }

  private double computeValueLoss(
      int[] rows, FMatrixRMaj values, double share, FMatrixRMaj byValues) {
    double sum = 0;
    for (int i = 0; i < rows.length; i++) {
      sum += loss.evaluate(values, i, rows[i], share * inputs.getWeight(rows[i]), byValues);
    }
    return sum;
  }

  private double computeValuePenalty(
      int[] rows, FMatrixRMaj values, double share, FMatrixRMaj byValues) {
    double sum = 0;
    for (int i = 0; i < rows.length; i++) {
      for (int output = 0; output < links.size(); output++) {
        double value = values.get(i, output) - links.get(output).standardize(0);
        double weight = share * getPenaltyWeight(rows[i], output) / links.size();
        sum += weight * value * value;
        byValues.add(i, output, (float) (2 * weight * value));
      }
    }
    return sum;
  }

  /** Writes the derivative by each squared error into {@code factors}. */
  private double computeLabelLoss(
      Learner.Shard shard, int[] outputs, FMatrixRMaj byIntegrals, double share, double[] factors) {
    double[] squares =
        shard
            .batch()
            .computeLabelErrors(
                byIntegrals,
                i -> {
                  float[] label = labels.get(outputs[i]).get(shard.rows[i]);
                  return label.length == 0 ? null : label;
                });
    double sum = 0;
    for (int i = 0; i < squares.length; i++) {
      double weight =
          share
              * weights.labels
              * inputs.getWeight(shard.rows[i])
              * loss.getErrorWeight(shard.rows[i], outputs[i]);
      double error = Math.sqrt(squares[i]);
      sum += weight * (loss.isSquared() ? squares[i] : error);
      factors[i] = loss.isSquared() ? weight : error > 0 ? weight / (2 * error) : 0;
    }
    return sum;
  }

  /** Returns λ in standard units. */
  private double getPenaltyWeight(int row, int output) {
    return inputs.getWeight(row) * weights.energy * loss.getPenaltyScale(output);
  }
}
