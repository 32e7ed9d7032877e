package dev.wasserstein.regression;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.basis.Blur;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.NetworkConfig;
import dev.wasserstein.internal.training.NetworkFitter;
import dev.wasserstein.internal.training.TrainingSet;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * What the two trainers that learn by gradient descent share: the shape of the network, the
 * schedule and early stopping. An option left at zero is chosen from the data.
 *
 * <p>Part of the training data, in whole groups, is held out. After each epoch the running average
 * of the weights is scored on it, and the best is returned. The model's report has the curves
 * {@code epoch}, {@code training loss} and {@code held-out loss}, a figure for each resolved
 * option, {@code best epoch}, and {@code cautious}, which is 1 if the {@link Fitting} was. If
 * training diverges, it throws {@link DivergenceException}.
 */
public abstract sealed class DescentTrainer extends CylinderTrainer
    permits NetworkTrainer, AdversarialTrainer {

  @Config(description = "The number of test functions. 0 chooses it from the data.")
  private int testFunctions;

  @Config(
      description =
          "For clouds: the hidden width of the network of a point. 0 chooses it from the data.")
  private int pointWidth;

  @Config(
      description =
          "The number of hidden layers in the head. 0 makes the model linear; -1 chooses it from the data.")
  private int depth = -1;

  @Config(description = "The width of each hidden layer. 0 chooses it from the data.")
  private int width;

  @Config(description = "The most passes over the data. 0 chooses it from the data.")
  private int epochs;

  @Config(description = "The examples in one step. 0 chooses it from the data.")
  private int batchSize;

  @Config(description = "The peak learning rate. 0 chooses it for the kind of network.")
  private double learningRate;

  @Config(
      description =
          "The share of a weight removed for each unit of learning rate. -1 chooses it from the data.")
  private double weightDecay = -1;

  @Config(description = "Regularization mode: selects the optimizer, whitening and weight decay.")
  private Fitting fitting = Fitting.AUTOMATIC;

  @Config(
      description =
          "The deviation of the Gaussian that smooths each measure, in the coordinates' unit.")
  private double smoothing;

  DescentTrainer() {}

  DescentTrainer(MeasureSpace space) {
    super(space);
  }

  @Override
  public void postConfig() {
    Blur.check(space(), getOptions().smoothing());
  }

  /** Returns the options, checked and not yet resolved. */
  final NetworkConfig getOptions() {
    return new NetworkConfig(
        testFunctions,
        pointWidth,
        depth,
        width,
        epochs,
        batchSize,
        learningRate,
        weightDecay,
        smoothing,
        false);
  }

  /** Trains in the ways that {@link Fitting} allows. */
  final Fit fitDense(
      TrainingSet data,
      NetworkFitter.Setup setup,
      SplittableRandom random,
      ProgressListener listener) {
    boolean allowsCautious =
        fitting == Fitting.CAUTIOUS
            || (fitting == Fitting.AUTOMATIC && NetworkFitter.suitsCautiousRun(data));
    return new NetworkFitter(data, setup, random, listener)
        .fit(fitting != Fitting.CAUTIOUS, allowsCautious);
  }

  /**
   * The options of both trainers that learn by gradient descent.
   *
   * @param <T> the trainer
   * @param <B> this builder's own type
   */
  public abstract static class DescentOptions<
          T extends DescentTrainer, B extends DescentOptions<T, B>>
      extends Options<T, B> {
    DescentOptions(Supplier<T> defaults) {
      super(defaults);
    }

    /** Sets the most test functions. */
    public B testFunctions(int count) {
      return set((DescentTrainer trainer) -> trainer.testFunctions = count);
    }

    /**
     * Sets the number of hidden layers in the head. The default is 3 or 4; 0 makes the model
     * linear.
     */
    public B depth(int depth) {
      return set((DescentTrainer trainer) -> trainer.depth = depth);
    }

    /** Sets the width of the hidden layer of the network of a cloud's point. */
    public B pointWidth(int width) {
      return set((DescentTrainer trainer) -> trainer.pointWidth = width);
    }

    /** Sets the width of each hidden layer of the head. */
    public B width(int width) {
      return set((DescentTrainer trainer) -> trainer.width = width);
    }

    /** Sets the most passes over the data. The learning rate falls to zero over that many. */
    public B epochs(int epochs) {
      return set((DescentTrainer trainer) -> trainer.epochs = epochs);
    }

    /** Sets the number of examples in one step. */
    public B batchSize(int batchSize) {
      return set((DescentTrainer trainer) -> trainer.batchSize = batchSize);
    }

    /**
     * Smooths each measure by a Gaussian of this deviation, in the unit of the coordinates. That
     * helps where a measure is seen only through a few samples. The default is none.
     */
    public B smoothing(double sigma) {
      return set((DescentTrainer trainer) -> trainer.smoothing = sigma);
    }

    /** Sets the regularization mode. */
    public B fitting(Fitting fitting) {
      return set((DescentTrainer trainer) -> trainer.fitting = fitting);
    }

    /** Sets the peak learning rate. */
    public B learningRate(double learningRate) {
      return set((DescentTrainer trainer) -> trainer.learningRate = learningRate);
    }

    /** Sets the share of each weight that is removed for each unit of learning rate. */
    public B weightDecay(double weightDecay) {
      return set((DescentTrainer trainer) -> trainer.weightDecay = weightDecay);
    }
  }
}
