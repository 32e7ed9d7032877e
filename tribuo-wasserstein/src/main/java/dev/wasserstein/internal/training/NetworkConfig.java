package dev.wasserstein.internal.training;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;

/**
 * Every setting of one run of network training. As a trainer's options, a setting is 0, or -1 for
 * {@code depth} and {@code weightDecay}, where {@link #resolve} is to choose it from the data.
 *
 * @param pointWidth the width of the hidden layer of the network of a cloud's point
 * @param cautious selects Adam, unwhitened integrals, and a weight decay that suits few examples
 */
public record NetworkConfig(
    int testFunctions,
    int pointWidth,
    int depth,
    int width,
    int epochs,
    int batchSize,
    double learningRate,
    double weightDecay,
    double smoothing,
    boolean cautious) {
  /** The options that leave every setting to the data. */
  public static final NetworkConfig AUTOMATIC =
      new NetworkConfig(0, 0, -1, 0, 0, 0, 0, -1, 0, false);

  private static final int MAX_WIDTH = 4096;
  private static final int MAX_DEPTH = 32;

  /** Divided by the number of examples, as a fixed prior on the weights would be. */
  private static final double CAUTIOUS_DECAY = 300;

  /** Checks the settings. */
  public NetworkConfig {
    Checks.atLeast("the number of test functions", testFunctions, 0);
    Checks.atLeast("pointWidth", pointWidth, 0);
    Checks.atLeast("the depth", depth, -1);
    Checks.atLeast("the width", width, 0);
    Checks.atLeast("the number of epochs", epochs, 0);
    Checks.atLeast("the batch size", batchSize, 0);
    Checks.atLeast("the learning rate", learningRate, 0.0);
    Checks.atLeast("the weight decay", weightDecay == -1 ? 0 : weightDecay, 0.0);
    require(
        Math.max(testFunctions, Math.max(width, pointWidth)) <= MAX_WIDTH && depth <= MAX_DEPTH,
        "a network can have at most %d test functions, %d units a layer and %d layers",
        MAX_WIDTH,
        MAX_WIDTH,
        MAX_DEPTH);
  }

  /** Returns these options with other values for the three that the paper's networks set. */
  public NetworkConfig withDefaults(
      int defaultTestFunctions, double defaultRate, double defaultDecay) {
    return new NetworkConfig(
        testFunctions > 0 ? testFunctions : defaultTestFunctions,
        pointWidth,
        depth,
        width,
        epochs,
        batchSize,
        learningRate > 0 ? learningRate : defaultRate,
        weightDecay >= 0 ? weightDecay : defaultDecay,
        smoothing,
        cautious);
  }

  /**
   * Returns the settings for one run.
   *
   * @param integralCount the number of test functions that the data gave, or 0 before they are
   *     fitted
   */
  public NetworkConfig resolve(TrainingSet data, boolean isCautious, int integralCount) {
    int size = data.rows().length;
    boolean labelled = data.targets().hasGradientLabels();
    boolean clouds = data.inputs().layout().countBins() == 0;
    // A gradient label is worth about ten values.
    long effectiveSize = size * (labelled ? 10L : 1);
    int dataWidth =
        width > 0 ? width : effectiveSize < 500 ? 64 : effectiveSize < 10_000 ? 128 : 192;
    int functions =
        integralCount > 0
            ? integralCount
            : testFunctions > 0 ? testFunctions : clouds ? dataWidth / 4 : 128;
    // Few inputs leave little for a wide layer to learn, and it would slow every prediction.
    int usefulWidth =
        clouds
            ? dataWidth / 2
            : Math.max(
                128,
                Integer.highestOneBit(4 * (functions + data.inputs().space().covariateCount())));
    double minEpochs = labelled ? Math.clamp(5.4e6 / size, 10, 90) : 10;
    return new NetworkConfig(
        functions,
        pointWidth > 0 ? pointWidth : dataWidth / 2,
        depth >= 0 ? depth : 3,
        width > 0 ? width : Math.min(dataWidth, usefulWidth),
        epochs > 0 ? epochs : (int) Math.clamp(7_000 / Math.sqrt(size), minEpochs, 400),
        batchSize > 0
            ? batchSize
            : Math.clamp(Integer.highestOneBit((int) (3 * Math.sqrt(size))), 32, 1024),
        learningRate > 0
            ? learningRate
            : (labelled || (clouds && !isCautious)
                ? Math.min(0.015, 3.84 / dataWidth)
                : Math.min(0.01, 1.28 / dataWidth)),
        weightDecay >= 0
            ? weightDecay
            : isCautious ? Math.min(5, CAUTIOUS_DECAY / size) : labelled ? 0.02 : 0.1,
        smoothing,
        isCautious);
  }

  /** Returns this network's shape with the schedule of other settings. */
  public NetworkConfig withScheduleOf(NetworkConfig other) {
    return new NetworkConfig(
        testFunctions,
        pointWidth,
        depth,
        width,
        other.epochs,
        other.batchSize,
        other.learningRate,
        other.weightDecay,
        smoothing,
        cautious);
  }

  Report toReport() {
    return Report.EMPTY
        .withFigure("test functions", testFunctions)
        .withFigure("depth", depth)
        .withFigure("width", width)
        .withFigure("epochs", epochs)
        .withFigure("batch size", batchSize)
        .withFigure("learning rate", learningRate)
        .withFigure("weight decay", weightDecay)
        .withFigure("cautious", cautious ? 1 : 0);
  }
}
