package dev.wasserstein.internal.kernel;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.basis.CloudFunctions;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.cylinder.Unary;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.training.Targets;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.hipparchus.util.MathArrays;

/**
 * Fits a score that is above 1 for inputs far from the training data: a soft distance to the
 * nearest training input, in a few principal components and the distance from their span. For
 * histograms it is joined by the mass in seldom used bins.
 */
public final class NoveltyScorer {
  /** More components mostly add the noise within one kind of input. */
  private static final int COMPONENT_COUNT = 48;

  private static final int MAX_HELD_OUT_ROWS = 4000;

  /** The score is (Σ distance⁻ᵏ)^(−1/k), for k = 2 to this power. */
  private static final int SQUARINGS = 4;

  /** Keeps the powers of a distance finite. */
  private static final double MAX_DISTANCE = 1e15;

  /** In the χ² integral, every bin counts as holding at least this share of an even mass. */
  private static final double MIN_MASS = 0.01;

  /** Keeps rounding from counting as novelty, where a score does not vary on the held-out rows. */
  private static final double MIN_THRESHOLD = 1e-3;

  private NoveltyScorer() {}

  /** Returns the score, scaled on held-out groups so that a share {@code falseAlarms} exceeds 1. */
  public static Fit fit(InputSet inputs, double falseAlarms, SplittableRandom random) {
    DataSplit split =
        inputs
            .split(Math.max(5, inputs.rows().length / MAX_HELD_OUT_ROWS), _ -> 0, random)
            .getFirst();
    int[] rows = Sampling.subset(split.training(), KernelSolver.MAX_CENTRES, random);
    Features features = embed(inputs.selectRows(split.training()), rows, random);
    require(features.computeSpread() > 0, "the training measures are all the same");
    Expression powers =
        Expression.of(new Leaf.Constant(new double[] {1}))
            .apply(
                Binary.DIVIDE,
                features
                    .expression()
                    .clamp(MAX_DISTANCE)
                    .apply(new Operator.Distances(features.values())));
    for (int squaring = 0; squaring < SQUARINGS; squaring++) {
      powers = powers.apply(Unary.SQUARE);
    }
    Expression score =
        powers
            .sumColumns(1)
            .apply(Unary.LOG)
            .apply(Binary.MULTIPLY, -1.0 / (1 << SQUARINGS))
            .apply(Unary.EXP);
    int heldOutCount = split.heldOut().length;
    int rank = (int) Math.min(heldOutCount, Math.ceil((1 - falseAlarms) * (heldOutCount + 1)));
    UnaryOperator<Expression> calibrate =
        raw ->
            raw.apply(
                Binary.DIVIDE,
                Math.max(
                    MIN_THRESHOLD,
                    Arrays.stream(inputs.evaluate(raw, split.heldOut()).data)
                        .sorted()
                        .toArray()[rank - 1]));
    if (inputs.layout().countBins() > 0) {
      score =
          calibrate.apply(score).apply(Binary.MAX, calibrate.apply(measureRarity(inputs, rows)));
    }
    return new Fit(
        calibrate.apply(score),
        Report.EMPTY.withFigure("false alarm rate", 1 - rank / (heldOutCount + 1.0)));
  }

  /**
   * Returns the excess of the χ² integral ∫1/m dμ, with m the mean histogram. A histogram that is
   * spread wider than any in training is near all of them, yet has mass where they seldom do.
   */
  private static Expression measureRarity(InputSet inputs, int[] rows) {
    int binCount = inputs.layout().countBins();
    double[] mean = new double[binCount];
    IntStream.of(rows)
        .forEach(
            row -> Vectors.addScaled(mean, 1.0 / rows.length, inputs.getMeasure(row).masses()));
    double[] rarity = Arrays.stream(mean).map(mass -> 1 / (binCount * mass + MIN_MASS)).toArray();
    return Expression.of(new Leaf.Masses(binCount))
        .multiply(DMatrixRMaj.wrap(binCount, 1, rarity))
        .apply(Binary.SUBTRACT, MathArrays.linearCombination(mean, rarity));
  }

  /** Nothing is clamped here, because an extreme input is what the score is for. */
  private static Features embed(InputSet inputs, int[] rows, SplittableRandom random) {
    int binCount = inputs.layout().countBins();
    Features source =
        binCount == 0
            ? describeClouds(inputs, rows, random)
            : binCount <= HistogramFeatures.MAX_DENSE_BINS
                ? HistogramFeatures.takeRoots(HistogramFeatures.readMasses(inputs, rows))
                : HistogramFeatures.integrateSmoothFunctions(
                    new TrainingSet(inputs, Targets.NONE), rows, false, random);
    Features centred = source.normalize();
    DMatrixRMaj axes =
        centred.findPrincipalAxes(Math.min(COMPONENT_COUNT, Math.max(1, rows.length / 4)));
    Features features =
        centred.map(all -> {
          Expression components = all.multiply(axes);
          Expression remainder =
              all.apply(Unary.SQUARE)
                  .sumColumns(1)
                  .apply(Binary.SUBTRACT, components.apply(Unary.SQUARE).sumColumns(1));
          return Expression.concat(
              List.of(components, remainder.apply(Binary.ADD, 1e-8).apply(Unary.SQRT)));
        });
    int covariateCount = inputs.space().covariateCount();
    return covariateCount == 0
        ? features
        : Features.concat(
            "",
            features,
            Features.evaluate(
                    "",
                    inputs
                        .fitCovariateScaler(false)
                        .standardize(Expression.of(new Leaf.Covariates(covariateCount))),
                    inputs,
                    rows)
                .scale(0.25 / Math.sqrt(covariateCount + 3)));
  }

  private static Features describeClouds(InputSet inputs, int[] rows, SplittableRandom random) {
    Scaler scaler = CloudFunctions.fitScaler(inputs);
    Expression point =
        Scaler.of(scaler.centre(), scaler.scale())
            .standardize(Expression.of(new Leaf.Coordinates(scaler.dimension())))
            .clamp(1e4);
    CloudFeatures features = new CloudFeatures(inputs, rows);
    return Features.concat(
        "",
        features.computeMoments(point).normalize(),
        features.integrateFourierFeatures(point, random).normalize());
  }
}
