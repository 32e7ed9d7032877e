package dev.wasserstein.internal.model;

import com.oracle.labs.mlrg.olcut.util.Pair;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.cylinder.Linearization;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;
import org.tribuo.CategoricalInfo;
import org.tribuo.FeatureMap;
import org.tribuo.RealInfo;
import org.tribuo.VariableInfo;

/**
 * Attributes a prediction to a histogram's bins or a cloud's axes, to first order: the derivative
 * times the input's displacement from the mean training input.
 *
 * @param meanInput each bin's mean mass, or each axis's mean coordinate; empty if it is unknown
 * @param importance the mean size of each attribution over training inputs, output after output
 */
@SuppressWarnings("ArrayRecordComponent")
public record Explainer(double[] meanInput, double[] importance) {
  private static final int MEAN_SAMPLE_SIZE = 1024;
  private static final int IMPORTANCE_SAMPLE_SIZE = 64;

  /** The most atoms, over all sampled clouds and outputs, whose gradient is computed. */
  private static final int MAX_ATOMS = 1 << 16;

  /** Measures a function on a sample of its training inputs. */
  public static Explainer fit(Predictor predictor, InputSet inputs, SplittableRandom random) {
    int[] rows = Sampling.subset(inputs.rows(), MEAN_SAMPLE_SIZE, random);
    boolean clouds = predictor.layout().countBins() == 0;
    double[] mean =
        new double[clouds ? predictor.space().dimension() : predictor.layout().countBins()];
    IntStream.of(rows)
        .mapToObj(inputs::getMeasure)
        .forEach(measure ->
            Vectors.addScaled(mean, 1.0 / rows.length, clouds ? measure.mean() : measure.masses()));
    int outputs = predictor.outputNames().size();
    long work = (long) outputs * (clouds ? inputs.getMeasure(rows[0]).size() : 1);
    int sampleSize = Math.clamp(MAX_ATOMS / work, 1, Math.min(rows.length, IMPORTANCE_SAMPLE_SIZE));
    Explainer explainer = new Explainer(mean, new double[outputs * mean.length]);
    for (int i = 0; i < sampleSize; i++) {
      Input input = inputs.getInput(rows[i]);
      double[] scores =
          MathArrays.concatenate(
              Parallel.map(outputs, output -> explainer.attribute(predictor, input, output))
                  .toArray(double[][]::new));
      Vectors.addScaled(
          explainer.importance, 1.0 / sampleSize, Arrays.stream(scores).map(Math::abs).toArray());
    }
    return explainer;
  }

  /**
   * Returns the explainer of a format 1 model, whose feature map holds all that is known of the
   * mean.
   */
  static Explainer migrate(double[] importance, Layout layout, FeatureMap features) {
    if (layout.countBins() == 0) {
      return new Explainer(new double[0], importance);
    }
    double[] totals =
        layout.listMeasureFeatures(features).stream()
            .map(features::get)
            .mapToDouble(Explainer::sumValues)
            .toArray();
    return new Explainer(MathArrays.normalizeArray(totals, 1), importance);
  }

  private static double sumValues(@Nullable VariableInfo info) {
    RealInfo real =
        info instanceof CategoricalInfo categorical
            ? categorical.generateRealInfo()
            : (RealInfo) info;
    return real == null ? 0 : real.getMean() * real.getCount();
  }

  private double[] attribute(Predictor predictor, Input input, int output) {
    Measure measure = input.measure();
    Linearization tangent = predictor.linearize(input, output);
    if (predictor.layout().countBins() > 0) {
      return MathArrays.ebeMultiply(
          tangent.computeFirstVariation(), Vectors.subtract(measure.masses(), meanInput));
    }
    double[][] gradient = tangent.computeCloudGradient();
    double[] centre = meanInput.length > 0 ? meanInput : measure.mean();
    double[] scores = new double[measure.dimension()];
    for (int atom = 0; atom < gradient.length; atom++) {
      Vectors.addScaled(
          scores,
          measure.mass(atom),
          MathArrays.ebeMultiply(
              gradient[atom], Vectors.subtract(measure.support().point(atom), centre)));
    }
    return scores;
  }

  /** Returns each output's attributions for one input, the largest in size first. */
  public Map<String, List<Pair<String, Double>>> explain(
      Predictor predictor, FeatureMap features, Input input) {
    return rank(predictor, features, -1, output -> attribute(predictor, input, output));
  }

  /**
   * Returns each output's {@code count} most important bins or axes, or all if that is negative.
   */
  public Map<String, List<Pair<String, Double>>> rankImportance(
      Predictor predictor, FeatureMap features, int count) {
    int size = importance.length / predictor.outputNames().size();
    return size == 0
        ? Map.of()
        : rank(
            predictor,
            features,
            count,
            output -> Arrays.copyOfRange(importance, output * size, (output + 1) * size));
  }

  private static Map<String, List<Pair<String, Double>>> rank(
      Predictor predictor, FeatureMap features, int count, IntFunction<double[]> scoresOfOutput) {
    List<String> names = predictor.layout().listInputNames(features);
    Map<String, List<Pair<String, Double>>> ranked = new HashMap<>();
    for (int output = 0; output < predictor.outputNames().size(); output++) {
      double[] scores = scoresOfOutput.apply(output);
      ranked.put(
          predictor.outputNames().get(output),
          IntStream.of(Sorting.argsort(scores.length, i -> -Math.abs(scores[i])))
              .limit(count < 0 ? scores.length : count)
              .mapToObj(i -> new Pair<>(names.get(i), scores[i]))
              .toList());
    }
    return ranked;
  }
}
