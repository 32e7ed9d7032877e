package dev.wasserstein.internal.search;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.basis.CloudFunctions;
import dev.wasserstein.internal.basis.HistogramBasis;
import dev.wasserstein.internal.basis.Subspace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.PointNetwork;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.nn.Activation;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.training.AtomTable;
import dev.wasserstein.internal.training.BasisEncoder;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.Encoder;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.NetworkConfig;
import dev.wasserstein.internal.training.PointEncoder;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.training.Targets;
import dev.wasserstein.internal.training.TrainingLoop;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Transport;
import dev.wasserstein.transport.Wasserstein;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One run of training of a {@link PairFunction}: samples pairs, solves them, and fits values and
 * first variations.
 */
public final class PairFitter {
  private static final int MIN_MEASURES = 20;
  private static final int DEFAULT_MAX_PAIRS = 200_000;
  private static final int DEFAULT_PAIRS_PER_MEASURE = 50;
  private static final int MAX_HELD_OUT_PAIRS = 2_000;
  private static final int MAX_HELD_OUT_MEASURES = 1_000;

  /** The most floats in the labels of all pairs. */
  private static final long MAX_LABEL_VALUES = 1 << 28;

  private static final double MIN_SINGULAR_VALUE_RATIO = 1e-4;
  private static final double POINT_GAIN = 2;
  private static final int MAX_HISTOGRAM_FUNCTIONS = 256;
  private static final int DEPTH = 2;
  private static final double WEIGHT_DECAY = 0.02;

  /** The options of a run. A count of 0 is chosen from the data. */
  public record Options(double order, boolean isEuclidean, int pairCount, int epochs, int width) {}

  /** A solved pair, with the first variation of W<sub>p</sub> in each argument. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Solution(double distance, double[] first, double[] second) {}

  private final InputSet inputs;
  private final Options options;
  private final SplittableRandom random;
  private final ProgressListener listener;
  private final Wasserstein solver;
  private final boolean isClouds;

  /** Prepares a run. */
  public PairFitter(InputSet inputs, Options options, long seed, ProgressListener listener) {
    this.inputs = inputs;
    this.options = options;
    this.random = new SplittableRandom(seed);
    this.listener = listener;
    this.solver = Wasserstein.order(options.order);
    this.isClouds = inputs.layout().countBins() == 0;
  }

  /** Trains, and measures the errors on pairs of measures that no training pair contains. */
  public TrainingLoop.Result<PairFunction> fit() {
    int distinctCount = inputs.countGroups();
    require(
        distinctCount >= MIN_MEASURES,
        "training needs at least %d distinct measures, but there are %d",
        MIN_MEASURES,
        distinctCount);
    DataSplit rows =
        inputs.holdOutGroups(Math.clamp(distinctCount / 10, 4, MAX_HELD_OUT_MEASURES), random);
    List<PairSampler.RowPair> training =
        PairSampler.sample(
            inputs, rows.training(), options.order, resolvePairCount(rows.training()), random);
    List<PairSampler.RowPair> heldOut =
        PairSampler.sample(
            inputs,
            rows.heldOut(),
            options.order,
            Math.clamp(training.size() / 10, 10, MAX_HELD_OUT_PAIRS),
            random);
    List<PairSampler.RowPair> pairs = Stream.concat(training.stream(), heldOut.stream()).toList();
    NetworkConfig config = resolveConfig(training.size());
    Subspace.Cut cut = new Subspace.Cut(config.testFunctions(), MIN_SINGULAR_VALUE_RATIO, 0.5);

    // The first pairs give the scale and the basis, so that all later labels are encoded at once.
    Progress progress = new Progress(listener, "exact transport", pairs.size());
    int pilotCount =
        Math.min(
            training.size(),
            inputs
                .space()
                .support()
                .map(support -> HistogramBasis.countSampledRows(support, cut) / 2)
                .orElse(MAX_HELD_OUT_PAIRS));
    List<Solution> pilot = Parallel.map(pilotCount, i -> solve(pairs.get(i), progress));
    double scale =
        pilot.stream().mapToDouble(Solution::distance).average().orElseThrow()
            / PairObjective.MEAN_DISTANCE;
    require(scale > 0, "the %d sampled pairs of measures all have distance 0", pilotCount);
    Encoder encoder =
        isClouds
            ? createPointEncoder(rows.training(), config)
            : createBasisEncoder(pairs, pilot, cut);
    List<PairObjective.Sample> samples =
        Parallel.map(
            pairs.size(),
            i -> {
              Solution solution = i < pilotCount ? pilot.get(i) : solve(pairs.get(i), progress);
              return new PairObjective.Sample(
                  pairs.get(i),
                  solution.distance / scale,
                  encoder.encodeLabel(solution.first, 1 / scale),
                  encoder.encodeLabel(solution.second, 1 / scale));
            });

    return train(samples, training.size(), encoder, config, scale);
  }

  /** The samples from {@code trainingCount} on are held out. */
  private TrainingLoop.Result<PairFunction> train(
      List<PairObjective.Sample> samples,
      int trainingCount,
      Encoder encoder,
      NetworkConfig config,
      double scale) {
    PairHead head = createHead(config.width());
    Network hidden =
        Network.identity(encoder.functions().count())
            .appendHidden(
                IntStream.range(0, config.depth()).map(_ -> config.width()).toArray(), random);
    Network embedding =
        hidden.append(Dense.createRandom(hidden.countOutputs(), head.countInputs(), 1, random));
    int[] heldOutIndices = IntStream.range(trainingCount, samples.size()).toArray();
    TrainingLoop.Result<PairFunction> result =
        new TrainingLoop<>(
                new PairObjective(samples, encoder, embedding, head, scale),
                config,
                new DataSplit(Vectors.range(trainingCount), heldOutIndices))
            .run(random, listener);
    List<PairObjective.Sample> scored = samples.subList(trainingCount, samples.size());
    return new TrainingLoop.Result<>(
        result.model(),
        Report.EMPTY
            .withFigure("held-out error", computeRelativeError(result.model(), scored, false))
            .withFigure(
                "held-out error of near pairs", computeRelativeError(result.model(), scored, true))
            .withFigure("training pairs", trainingCount)
            .withFigure("held-out pairs", scored.size())
            .append(result.report()));
  }

  private int resolvePairCount(int[] rows) {
    double labelSize =
        isClouds
            ? IntStream.of(rows).map(row -> inputs.getMeasure(row).size()).average().orElseThrow()
            : MAX_HISTOGRAM_FUNCTIONS;
    long maxCount = (long) (MAX_LABEL_VALUES / (2 * labelSize));
    require(
        options.pairCount <= maxCount,
        "pairCount (%d) exceeds the limit of %d, at which the potentials take 1 GiB",
        options.pairCount,
        maxCount);
    return options.pairCount > 0
        ? options.pairCount
        : (int)
            Math.min(
                Math.min(maxCount, DEFAULT_MAX_PAIRS - MAX_HELD_OUT_PAIRS),
                (long) DEFAULT_PAIRS_PER_MEASURE * rows.length);
  }

  private NetworkConfig resolveConfig(int pairCount) {
    int width =
        options.width > 0
            ? options.width
            : pairCount < 2_000 ? 64 : pairCount < 20_000 || isClouds ? 128 : 256;
    int functionCount = isClouds ? width : Math.clamp(3 * width / 4, 1, MAX_HISTOGRAM_FUNCTIONS);
    int epochs =
        options.epochs > 0
            ? options.epochs
            : (int) Math.clamp((isClouds ? 2_000 : 12_500) / Math.sqrt(pairCount), 4, 100);
    int batchSize =
        Math.clamp(
            Integer.highestOneBit((int) ((isClouds ? 1 : 3) * Math.sqrt(pairCount))), 32, 1024);
    double learningRate = Math.min(0.007, 1.28 / width);
    return new NetworkConfig(
        functionCount,
        Math.ceilDiv(width, 4),
        DEPTH,
        width,
        epochs,
        batchSize,
        learningRate,
        WEIGHT_DECAY,
        0,
        false);
  }

  /**
   * Both potentials are c-transforms over the other side's atoms, so that empty bins get the
   * one-sided derivative.
   */
  private Solution solve(PairSampler.RowPair pair, Progress progress) {
    Measure first = inputs.getMeasure(pair.first());
    Measure second = inputs.getMeasure(pair.second());
    try {
      Transport transport = solver.solve(first, second);
      double[] secondPotential =
          isClouds
              ? transport.targetPotential()
              : solver.cTransform(first, transport.sourcePotential(), second.support());
      double slope =
          transport.cost() > 0 ? transport.distance() / transport.cost() / options.order : 0;
      progress.step();
      return new Solution(
          transport.distance(),
          centre(transport.sourcePotential(), first, slope),
          centre(secondPotential, second, slope));
    } catch (IllegalArgumentException e) {
      throw Checks.at("measures " + pair.first() + " and " + pair.second(), e);
    }
  }

  private static double[] centre(double[] potential, Measure measure, double factor) {
    double mean = measure.integrate(potential);
    Arrays.setAll(potential, point -> factor * (potential[point] - mean));
    return potential;
  }

  private Encoder createBasisEncoder(
      List<PairSampler.RowPair> pairs, List<Solution> pilot, Subspace.Cut cut) {
    int[] rows =
        pairs.stream()
            .limit(pilot.size())
            .flatMapToInt(pair -> IntStream.of(pair.first(), pair.second()))
            .toArray();
    List<double[]> labels =
        pilot.stream().flatMap(solution -> Stream.of(solution.first, solution.second)).toList();
    return new BasisEncoder(
        new TrainingSet(inputs, Targets.NONE),
        HistogramBasis.fit(inputs.getMeasures(rows), labels, cut, random),
        random);
  }

  private Encoder createPointEncoder(int[] rows, NetworkConfig config) {
    Scaler scaler = CloudFunctions.fitScaler(inputs.selectRows(rows));
    int dimension = scaler.dimension();
    int width = Math.max(config.pointWidth(), 2 * dimension);
    Network network =
        Network.identity(dimension)
            .append(
                new Dense(
                    Matrices.normal(dimension, width, POINT_GAIN / Math.sqrt(dimension), random),
                    Matrices.normal(1, width, POINT_GAIN, random)),
                Activation.SILU)
            .appendHidden(new int[] {config.testFunctions()}, random);
    return new PointEncoder(
        new TrainingSet(inputs, Targets.NONE),
        new AtomTable(inputs, scaler),
        new PointNetwork(scaler, network));
  }

  private PairHead createHead(int width) {
    if (options.isEuclidean) {
      return new PairHead(Network.identity(0), width);
    }
    int outputCount = Math.ceilDiv(width, 2);
    Network hidden =
        Network.identity(3 * outputCount / 2)
            .append(Activation.SILU)
            .appendHidden(new int[] {width}, random);
    return new PairHead(
        hidden.append(Dense.createRandom(hidden.countOutputs(), outputCount, 1, random)),
        outputCount);
  }

  /** Returns NaN if there is no such pair of positive distance. */
  private double computeRelativeError(
      PairFunction function, List<PairObjective.Sample> samples, boolean isNear) {
    List<PairObjective.Sample> chosen =
        samples.stream()
            .filter(sample -> sample.rows().isNear() == isNear && sample.distance() > 0)
            .toList();
    double[] estimates =
        function.evaluatePairs(
            inputs.getMeasures(chosen.stream().mapToInt(sample -> sample.rows().first()).toArray()),
            inputs.getMeasures(
                chosen.stream().mapToInt(sample -> sample.rows().second()).toArray()));
    return IntStream.range(0, estimates.length)
        .mapToDouble(i -> Math.abs(estimates[i] / function.scale() / chosen.get(i).distance() - 1))
        .average()
        .orElse(Double.NaN);
  }
}
