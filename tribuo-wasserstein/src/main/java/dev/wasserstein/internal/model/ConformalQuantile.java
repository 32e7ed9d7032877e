package dev.wasserstein.internal.model;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Sorting;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The threshold of split conformal prediction over groups (Lee, Barber and Willett,
 * arXiv:2306.06342). Each group has the same weight, shared among its examples, and one more group
 * stands for the new one.
 */
public final class ConformalQuantile {
  /** Keeps 0.9 × 10 from rounding up past nine. */
  private static final double ROUNDING = 1 - 1e-12;

  /** More calibration examples than this no longer steady the coverage by much. */
  private static final int ENOUGH_EXAMPLES = 4_000;

  private ConformalQuantile() {}

  /** Returns the fewest calibration groups that a level needs. */
  public static int countRequiredGroups(double level) {
    return (int) Math.ceil(Checks.fraction("the level", level) / (1 - level) * ROUNDING);
  }

  /**
   * Returns the value that the score of an example from a new group stays within, with probability
   * {@code level}.
   *
   * @param groups for each score, a number that those of one group share
   */
  public static double compute(double[] scores, int[] groups, double level) {
    Map<Integer, Long> sizes =
        IntStream.of(groups)
            .boxed()
            .collect(Collectors.groupingBy(group -> group, Collectors.counting()));
    require(
        sizes.size() >= countRequiredGroups(level),
        "a level of %s needs at least %d calibration examples with distinct ids and groups, but there are %d",
        level,
        countRequiredGroups(level),
        sizes.size());
    double remaining = level * (sizes.size() + 1) * ROUNDING;
    double threshold = Double.NaN;
    for (int index : Sorting.argsort(scores.length, i -> scores[i])) {
      threshold = remaining > 0 ? scores[index] : threshold;
      remaining -= 1.0 / Objects.requireNonNull(sizes.get(groups[index]));
    }
    return threshold;
  }

  /**
   * Holds out a fifth of the groups, or as many as the level needs.
   *
   * @throws IllegalArgumentException saying how many groups are needed, if there are too few
   */
  public static DataSplit holdOutCalibration(
      InputSet inputs, double level, SplittableRandom random) {
    int groupCount = inputs.countGroups();
    int required = countRequiredGroups(level);
    long requiredInAll = required + Math.max(2, Math.ceilDiv(required, 2L));
    require(
        groupCount >= requiredInAll,
        "a level of %s needs at least %d calibration examples with distinct ids and groups, and %d in all, but there are %d",
        level,
        required,
        requiredInAll,
        groupCount);
    return inputs.holdOutGroups(
        Math.max(required, groupCount / Math.max(5, inputs.size() / ENOUGH_EXAMPLES)), random);
  }
}
