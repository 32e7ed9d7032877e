package dev.wasserstein.internal.training;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.nn.StepConfig;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.internal.util.Sampling;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Shuffled batches, a learning rate that warms up and falls to zero, and early stopping. */
public final class TrainingLoop<M> {
  private static final double WARM_UP_SHARE = 0.03;

  /** The share of all steps over which the weights are averaged. */
  private static final double AVERAGING_WINDOW = 0.02;

  /** The share of all epochs without a new best after which training stops. */
  private static final double EARLY_STOPPING_SHARE = 0.25;

  /** A loss this many times the first step's is no longer a fluctuation. */
  private static final double DIVERGENCE_FACTOR = 1e3;

  private final Objective<M> objective;
  private final NetworkConfig config;
  private final DataSplit split;
  private final int stepsPerEpoch;
  private long stepCount;
  private double firstLoss;

  /** The best model, and the report of the run. */
  public record Result<M>(M model, Report report) {}

  /** Training diverged. Trainers rethrow this as their public exception. */
  public static final class Divergence extends ArithmeticException {
    private static final long serialVersionUID = 1L;

    Divergence(String symptom) {
      super(symptom);
    }
  }

  /** Prepares one run. */
  public TrainingLoop(Objective<M> objective, NetworkConfig config, DataSplit split) {
    this.objective = objective;
    this.config = config;
    this.split = split;
    this.stepsPerEpoch = Math.ceilDiv(split.training().length, config.batchSize());
  }

  /** Returns the last model whose held-out loss is within sampling error of the lowest. */
  public Result<M> run(SplittableRandom random, ProgressListener listener) {
    Progress progress = new Progress(listener, "training", config.epochs());
    double slack = config.cautious() ? Double.MAX_VALUE : 2 / Math.sqrt(split.heldOut().length);
    int maxEpochsWithoutGain = (int) Math.max(10, EARLY_STOPPING_SHARE * config.epochs());
    DoubleStream.Builder trainingLosses = DoubleStream.builder();
    DoubleStream.Builder heldOutLosses = DoubleStream.builder();
    M best = objective.createSnapshot();
    double bestLoss = Double.POSITIVE_INFINITY;
    int bestEpoch = 0;
    int epoch = 0;
    while (epoch < Math.min(config.epochs(), bestEpoch + maxEpochsWithoutGain)
        && bestLoss > objective.tolerance()) {
      epoch++;
      trainingLosses.add(runEpoch(random));
      double loss =
          checkLoss(
              objective.parameters().applyAveraged(() -> objective.computeLoss(split.heldOut())),
              Double.MAX_VALUE);
      heldOutLosses.add(loss);
      if (loss <= (1 + slack) * bestLoss) {
        best = objective.parameters().applyAveraged(objective::createSnapshot);
        bestLoss = Math.min(bestLoss, loss);
        bestEpoch = epoch;
      }
      progress.step();
    }
    return new Result<>(
        best,
        config
            .toReport()
            .withFigure("best epoch", bestEpoch)
            .withCurve("epoch", IntStream.rangeClosed(1, epoch).asDoubleStream().toArray())
            .withCurve("training loss", trainingLosses.build().toArray())
            .withCurve("held-out loss", heldOutLosses.build().toArray()));
  }

  private double runEpoch(SplittableRandom random) {
    int[] order = Sampling.shuffled(split.training(), random);
    double sum = 0;
    for (long batch = 0; batch < stepsPerEpoch; batch++) {
      int[] samples =
          Arrays.copyOfRange(
              order,
              (int) (batch * order.length / stepsPerEpoch),
              (int) ((batch + 1) * order.length / stepsPerEpoch));
      double loss;
      try {
        loss =
            checkLoss(
                objective.step(samples, configureNextStep(), random.nextLong()), Double.MAX_VALUE);
      } catch (ArithmeticException e) {
        throw e instanceof Divergence
            ? e
            : new Divergence("a gradient is not finite (" + e.getMessage() + ")");
      }
      firstLoss = stepCount == 1 ? loss : firstLoss;
      sum += loss;
    }
    return checkLoss(sum / stepsPerEpoch, DIVERGENCE_FACTOR * Math.max(1, firstLoss));
  }

  private StepConfig configureNextStep() {
    double total = (double) config.epochs() * stepsPerEpoch;
    double done = ++stepCount / total;
    double rate =
        config.learningRate()
            * Math.min(done / WARM_UP_SHARE, (1 + 1 / total - done) / (1 - WARM_UP_SHARE));
    double window = Math.min(AVERAGING_WINDOW * total, 0.2 * stepCount);
    return new StepConfig(rate, config.weightDecay(), !config.cautious(), 1 / Math.max(1, window));
  }

  private double checkLoss(double loss, double bound) {
    if (Double.isNaN(loss) || loss > bound) {
      throw new Divergence("the loss is " + loss + " after " + stepCount + " steps");
    }
    return loss;
  }
}
