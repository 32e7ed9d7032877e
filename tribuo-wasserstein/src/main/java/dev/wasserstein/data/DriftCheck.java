package dev.wasserstein.data;

import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.smooth.SmoothInference;
import dev.wasserstein.smooth.TestResult;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.tribuo.Dataset;
import org.tribuo.Example;

/**
 * Tests whether the examples that a model serves come from the distribution that it was trained on.
 * Immutable and thread-safe.
 *
 * <pre>{@code
 * boolean drifted = DriftCheck.of(space).test(training, serving).rejects(0.05);
 * }</pre>
 *
 * <p>It compares the two mean measures, and resamples whole examples: the atoms of one example
 * depend on each other, so treating them as a pooled sample would raise false alarms. Examples with
 * the same id or {@linkplain Groups group} depend on each other too, so one of each group is drawn.
 * Weights and outputs play no part. Covariates get a test of their own, and the smaller p-value is
 * doubled (Bonferroni). A change that leaves the mean measure as it was goes unseen.
 */
public final class DriftCheck {
  /** Totals that were normalized in single precision still differ by this much. */
  private static final double LOG_TOTAL_RESOLUTION = 1e-6;

  private final MeasureSpace space;
  private final SmoothInference inference;

  private DriftCheck(MeasureSpace space, SmoothInference inference) {
    this.space = space;
    this.inference = inference;
  }

  /** Returns the check that uses {@link SmoothInference#standard()}. */
  public static DriftCheck of(MeasureSpace space) {
    return of(space, SmoothInference.standard());
  }

  /** Returns the check with a chosen distance, seed or number of resamples. */
  public static DriftCheck of(MeasureSpace space, SmoothInference inference) {
    return new DriftCheck(space, inference);
  }

  /**
   * Tests two data sets.
   *
   * @throws IllegalArgumentException if one has fewer than two groups, or an example is not a
   *     measure of the space
   */
  public TestResult test(Dataset<?> training, Dataset<?> serving) {
    List<Input> first = drawInputs("training", training);
    List<Input> second = drawInputs("serving", serving);
    TestResult measures =
        inference.twoSampleTest(
            first.stream().map(Input::measure).toList(),
            second.stream().map(Input::measure).toList());
    if (space.covariateCount() == 0) {
      return measures;
    }
    double[][] ranks = rankCovariates(Stream.concat(first.stream(), second.stream()).toList());
    TestResult covariates =
        inference
            .withStandardDistance()
            .twoSampleTest(
                Arrays.copyOf(ranks, first.size()),
                Arrays.copyOfRange(ranks, first.size(), ranks.length));
    TestResult clearer = covariates.pValue() < measures.pValue() ? covariates : measures;
    return new TestResult(Math.min(1, 2 * clearer.pValue()), clearer.sigma());
  }

  /**
   * A group's mean would vary less than a single example, so groups of unequal sizes would not be
   * exchangeable.
   */
  private List<Input> drawInputs(String role, Dataset<?> data) {
    List<? extends Example<?>> examples = data.getData();
    List<Input> inputs =
        Parallel.map(
            examples.size(),
            i ->
                Checks.at(
                    role + " example",
                    i,
                    () ->
                        new Input(
                            space.measure(examples.get(i)), space.covariates(examples.get(i)))));
    Groups groups = Groups.ofMetadata(examples);
    Checks.atLeast(
        "the number of " + role + " examples with distinct ids and groups", groups.count(), 2);
    Map<Integer, Input> drawn = new TreeMap<>();
    for (int index : Sampling.shuffled(Vectors.range(inputs.size()), new SplittableRandom(0))) {
      drawn.putIfAbsent(groups.findFirstExample(index), inputs.get(index));
    }
    return List.copyOf(drawn.values());
  }

  /** Pooled ranks have no unit, and no outlier dominates them. */
  private double[][] rankCovariates(List<Input> inputs) {
    double[][] ranks = new double[inputs.size()][space.covariateCount()];
    for (int column = 0; column < space.covariateCount(); column++) {
      int index = column;
      double resolution = column == space.covariateNames().size() ? LOG_TOTAL_RESOLUTION : 0;
      double[] values = inputs.stream().mapToDouble(input -> input.covariates()[index]).toArray();
      double[] sorted = Arrays.stream(values).sorted().toArray();
      for (int row = 0; row < values.length; row++) {
        ranks[row][column] = Sorting.countBelow(sorted, values[row] - resolution);
      }
    }
    return ranks;
  }
}
