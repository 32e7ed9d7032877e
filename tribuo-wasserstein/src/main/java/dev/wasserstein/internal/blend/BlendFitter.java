package dev.wasserstein.internal.blend;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Unary;
import dev.wasserstein.internal.kernel.KernelSearch;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.HeldOutPredictions;
import dev.wasserstein.internal.training.NetworkConfig;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.internal.util.Vectors;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Fits the kernel closed form and an ensemble of networks, and weighs them by their error on
 * held-out groups. For classes the result is calibrated probabilities.
 */
public final class BlendFitter {
  private static final int FOLD_COUNT = 10;
  private static final int MAX_FOLD_ROWS = 2000;
  private static final int PILOT_COUNT = 2;
  private static final int DEFAULT_MAX_NETWORKS = 16;

  /** The default budget, in examples that pass through a network. */
  private static final double DEFAULT_PASSES = 8e6;

  /** A head with more weights than this counts as several passes. */
  private static final double WEIGHTS_PER_PASS = 1 << 15;

  /** A cloud's atoms cost as much as a small head when there are this many. */
  private static final double ATOMS_PER_PASS = 16;

  /** A part with less weight is left out, which saves its time in training and in prediction. */
  private static final double MIN_WEIGHT = 0.08;

  private static final int WEIGHT_STEPS = 10;

  private final TrainingSet data;
  private final double budget;
  private final SplittableRandom random;
  private final ProgressListener listener;

  /** A function with its held-out predictions. */
  private record Part(Expression function, HeldOutPredictions heldOut) {
    Part map(UnaryOperator<Expression> operation) {
      return new Part(
          operation.apply(function),
          new HeldOutPredictions(heldOut.rows(), Evaluator.apply(operation, heldOut.values())));
    }
  }

  /**
   * Prepares to train.
   *
   * @param budget the work to spend on networks, as a multiple of the default
   */
  public BlendFitter(
      TrainingSet data, double budget, SplittableRandom random, ProgressListener listener) {
    this.data = data;
    this.budget = budget;
    this.random = random;
    this.listener = listener;
  }

  /** Returns the blend. For classes, {@code logitShifts} is added to the calibrated logits. */
  public Fit fit(double... logitShifts) {
    List<DataSplit> folds =
        data.split(Math.max(FOLD_COUNT, data.rows().length / MAX_FOLD_ROWS), random);
    // Leave-out predictions cover a search's own rows only, so large data needs a split.
    boolean isSmall = data.rows().length <= KernelSearch.MAX_ROWS || folds.size() < FOLD_COUNT;
    int[] heldOut =
        isSmall ? new int[0] : Vectors.join(folds.get(0).heldOut(), folds.get(1).heldOut());
    Set<Integer> excluded = IntStream.of(heldOut).boxed().collect(Collectors.toSet());
    TrainingSet rest =
        data.selectRows(IntStream.of(data.rows()).filter(row -> !excluded.contains(row)).toArray());
    KernelSearch search = new KernelSearch(rest, 0, random, listener);
    HeldOutPredictions predictions =
        isSmall
            ? search.predictLeaveOut()
            : HeldOutPredictions.evaluate(search.fit(rest).function(), data.inputs(), heldOut);
    Fit closedForm = search.fit(data);
    Part kernel = calibrate(stretchSmallScores(new Part(closedForm.function(), predictions)));
    Report report =
        Report.EMPTY.withFigure("closed form: held-out error", computeError(kernel.heldOut));
    Part blend = kernel;
    double weight = 0;
    int networkCount = countNetworks();
    if (networkCount >= PILOT_COUNT && data.inputs().countGroups() >= 2 * FOLD_COUNT) {
      NetworkEnsemble ensemble = new NetworkEnsemble(data, folds, random);
      Progress progress = new Progress(listener, "training networks", networkCount + PILOT_COUNT);
      ensemble.start(PILOT_COUNT, this::computeError, progress);
      if (computeWeight(kernel, toPart(ensemble)) > 0) {
        ensemble.grow(networkCount, progress);
      }
      Part networks = toPart(ensemble);
      weight = computeWeight(kernel, networks);
      blend = weight == 0 ? kernel : calibrate(mix(kernel, networks, weight));
      report =
          report
              .withFigure("one network: held-out error", computeError(ensemble.predictHeldOut()))
              .withFigure("networks", ensemble.size())
              .withFigure("cautious", ensemble.isCautious() ? 1 : 0);
    }
    return new Fit(
        data.targets().areClasses()
            ? Calibration.applySoftmax(blend.function.apply(Binary.ADD, logitShifts))
            : blend.function,
        report
            .withFigure("weight of the networks", weight)
            .withFigure("held-out error", computeError(blend.heldOut))
            .append(closedForm.report()));
  }

  /** The count follows from sizes and never from a clock, so one seed gives one model. */
  private int countNetworks() {
    int[] rows = data.rows();
    double atoms =
        data.inputs().layout().countBins() > 0
            ? 0
            : IntStream.of(rows)
                .limit(64)
                .map(row -> Math.min(256, data.inputs().getMeasure(row).size()))
                .average()
                .orElseThrow();
    NetworkConfig config = NetworkConfig.AUTOMATIC.resolve(data, false, 0);
    double headCost =
        Math.max(
            1,
            (config.depth() * config.width() + config.testFunctions())
                * config.width()
                / WEIGHTS_PER_PASS);
    double atomCost =
        atoms * Math.max(1, data.inputs().space().dimension() / 32.0) / ATOMS_PER_PASS;
    double passes = (double) rows.length * config.epochs() * (headCost + atomCost);
    return (int) (budget * Math.clamp(DEFAULT_PASSES / passes, PILOT_COUNT, DEFAULT_MAX_NETWORKS));
  }

  private Part toPart(NetworkEnsemble ensemble) {
    return calibrate(new Part(ensemble.combine(), ensemble.predictHeldOut()));
  }

  /**
   * Least squares estimates a noisy class's probability, whose logit is near its logarithm, but a
   * separable class's margin. arcsinh(score/ε) covers both, and ε is chosen by the held-out error.
   */
  private Part stretchSmallScores(Part part) {
    if (!data.targets().areClasses()) {
      return part;
    }
    return DoubleStream.of(1, 0.2, 0.04)
        .mapToObj(epsilon ->
            part.map(scores ->
                scores
                    .apply(Unary.SQUARE)
                    .apply(Binary.ADD, epsilon * epsilon)
                    .apply(Unary.SQRT)
                    .apply(Binary.ADD, scores)
                    .apply(Unary.LOG)))
        .min(Comparator.comparingDouble(stretched -> computeError(stretched.heldOut)))
        .orElseThrow();
  }

  private Part calibrate(Part part) {
    return data.targets().areClasses()
        ? part.map(Calibration.fit(part.heldOut, data)::apply)
        : part;
  }

  private static Part mix(Part first, Part second, double weight) {
    HeldOutPredictions shared = first.heldOut.intersect(second.heldOut);
    return new Part(
        weight == 1
            ? second.function
            : Expression.sum(
                List.of(first.function, second.function), new double[] {1 - weight, weight}),
        new HeldOutPredictions(
            shared.rows(),
            CommonOps_DDRM.add(
                1 - weight,
                shared.values(),
                weight,
                second.heldOut.intersect(shared).values(),
                null)));
  }

  /**
   * Returns the posterior mean of the networks' weight, under a uniform prior and one draw a group.
   */
  private double computeWeight(Part kernel, Part networks) {
    int[] rows = kernel.heldOut.intersect(networks.heldOut).rows();
    if (rows.length == 0) {
      return 0;
    }
    long groupCount = IntStream.of(rows).map(data.inputs()::getGroup).distinct().count();
    double[] logLikelihoods =
        Parallel.map(
                WEIGHT_STEPS + 1,
                step -> computeError(mix(kernel, networks, (double) step / WEIGHT_STEPS).heldOut))
            .stream()
            .mapToDouble(error ->
                -groupCount
                    * (data.targets().areClasses() ? error : Math.log(error + Double.MIN_NORMAL)))
            .toArray();
    double logTotal = Vectors.logSumExp(logLikelihoods);
    double weight =
        IntStream.rangeClosed(0, WEIGHT_STEPS)
            .mapToDouble(step -> Math.exp(logLikelihoods[step] - logTotal) * step / WEIGHT_STEPS)
            .sum();
    return weight < MIN_WEIGHT ? 0 : weight > 1 - MIN_WEIGHT ? 1 : weight;
  }

  /**
   * Returns the cross-entropy after calibration, or the mean absolute error in standard deviations.
   */
  private double computeError(HeldOutPredictions predictions) {
    if (data.targets().areClasses()) {
      return Calibration.fit(predictions, data).loss();
    }
    List<Link> units = data.fitStandardLinks();
    int[] rows = predictions.rows();
    return IntStream.range(0, rows.length * units.size())
        .mapToDouble(i ->
            data.inputs().getWeight(rows[i / units.size()])
                * Math.abs(
                    predictions.values().get(i)
                        - data.targets().get(rows[i / units.size()], i % units.size()))
                / units.get(i % units.size()).scale())
        .average()
        .orElseThrow();
  }
}
