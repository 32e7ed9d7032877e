package dev.wasserstein.internal.layout;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.table.ColumnNames;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Infers what a file leaves no doubt about: which columns are bins, and where the bins lie. */
public final class SpaceInference {
  private static final Pattern NUMBER = ColumnSelector.NUMBER;

  /**
   * Unevenly spaced positive bins lie on a log scale if their ratios are this much more even than
   * their gaps.
   */
  private static final double LOG_SCALE_ADVANTAGE = 2;

  private SpaceInference() {}

  /**
   * Returns the pattern of the one family of at least three columns that differ only in a number.
   */
  public static String findBinPattern(List<String> columns) {
    Map<String, Long> families =
        columns.stream()
            .filter(name -> NUMBER.matcher(name).results().count() == 1)
            .map(name ->
                Stream.of(NUMBER.split(name, -1))
                    .map(part -> part.replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0"))
                    .collect(Collectors.joining("[-+\\d.,e]+")))
            .collect(
                Collectors.groupingBy(pattern -> pattern, TreeMap::new, Collectors.counting()));
    families.values().removeIf(count -> count < 3);
    require(
        families.size() == 1,
        "the bins or coordinates are not evident among the columns %s; name them",
        ColumnNames.abbreviate(columns));
    return families.keySet().iterator().next();
  }

  /**
   * Returns histograms with bins at the numbers in their names. If those do not rise or fall, the
   * bins are one unit apart.
   *
   * @param sorts true if the source orders the bins by their numbers, as it does for a pattern
   */
  public static MeasureSpace inferHistograms(List<String> bins, boolean sorts) {
    double[] positions =
        bins.stream()
            .map(ColumnSelector::parseNumbers)
            .filter(numbers -> numbers.length == 1)
            .mapToDouble(numbers -> numbers[0])
            .toArray();
    if (sorts) {
      Arrays.sort(positions);
    }
    double unevenness =
        positions.length == bins.size() && positions.length > 1
            ? computeUnevenness(positions)
            : Double.NaN;
    if (!(unevenness < Double.POSITIVE_INFINITY)) {
      return MeasureSpace.histograms(Grid.of(bins.size()));
    }
    if (unevenness < 1 + 1e-9 && positions[1] > positions[0]) {
      return MeasureSpace.histograms(
          Grid.of(bins.size()).withOrigin(positions[0]).withSpacing(positions[1] - positions[0]));
    }
    MeasureSpace space = MeasureSpace.histograms(Support.of(positions, 1));
    return LOG_SCALE_ADVANTAGE
                * computeUnevenness(Arrays.stream(positions).map(Math::log).toArray())
            < unevenness
        ? space.withAxisTransforms(AxisTransform.log())
        : space;
  }

  /**
   * Returns the largest gap over the smallest; infinite or NaN unless the positions are strictly
   * monotone.
   */
  private static double computeUnevenness(double[] positions) {
    double direction = Math.signum(positions[1] - positions[0]);
    DoubleSummaryStatistics gaps =
        IntStream.range(1, positions.length)
            .mapToDouble(i -> direction * (positions[i] - positions[i - 1]))
            .summaryStatistics();
    return gaps.getMax() / Math.max(0, gaps.getMin());
  }
}
