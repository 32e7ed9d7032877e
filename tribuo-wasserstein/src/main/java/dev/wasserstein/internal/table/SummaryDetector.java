package dev.wasserstein.internal.table;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognizes a row that holds a statistic of all data rows above it, or of those since the last
 * summary row. The numbers decide. A label, a blank id or the last position only lowers the amount
 * of evidence that they must give against a coincidence.
 */
final class SummaryDetector {
  private static final List<String> LABELS =
      List.of(
          "total",
          "totals",
          "subtotal",
          "sum",
          "all",
          "overall",
          "mean",
          "average",
          "avg",
          "sd",
          "std",
          "stdev",
          "stddev",
          "deviation",
          "var",
          "variance",
          "sem",
          "se",
          "min",
          "minimum",
          "max",
          "maximum",
          "count",
          "cv",
          "rsd",
          "range",
          "median");
  private static final int[] LABEL_HASHES = LABELS.stream().mapToInt(String::hashCode).toArray();
  private static final long MEDIAN = 1L << LABELS.indexOf("median");
  private static final List<ColumnStatistics.Statistic> ALL =
      List.of(ColumnStatistics.Statistic.values());
  private static final ColumnStatistics.Statistic[] UNLABELLED =
      Arrays.copyOf(ColumnStatistics.Statistic.values(), 4);

  /** Upper bounds on the estimated probability that a data row matches by coincidence. */
  private static final double MAX_CHANCE_BLANK_ID = 0.05;

  private static final double MAX_CHANCE_LAST_ROW = 1e-4;
  private static final double MAX_CHANCE_ELSEWHERE = 1e-8;

  /** With fewer rows above it, an unmarked row can be a designed mixture of them. */
  private static final int MIN_ROWS = 4;

  private final int[] numericColumns;
  private final int measureCount;
  private final int[] textColumns;
  private final ColumnStatistics all;
  private final ColumnStatistics block;
  private boolean hasBlocks;
  private boolean followsSummary;

  /** The labels and the blank text columns that occurred in data rows, and so mark nothing. */
  private long dataLabels;

  private long dataBlanks;

  /** The first {@code measureCount} of the numeric columns are the measure's. */
  SummaryDetector(int[] numericColumns, int measureCount, int[] textColumns) {
    this.numericColumns = numericColumns;
    this.measureCount = measureCount;
    this.textColumns = textColumns;
    all = new ColumnStatistics(numericColumns.length);
    block = new ColumnStatistics(numericColumns.length);
  }

  /**
   * Takes each row in order, with the values of its numeric columns; returns true for a summary.
   */
  boolean test(Cells cells, double[] values, boolean isLast) {
    long labels = 0;
    long blanks = 0;
    for (int i = 0; i < textColumns.length; i++) {
      labels |= findLabels(cells, textColumns[i]);
      blanks |= cells.isBlank(textColumns[i]) ? 1L << i : 0;
    }
    long newLabels = labels & ~dataLabels;
    boolean isSummary;
    if (newLabels != 0) {
      isSummary =
          matchesLabelled(all, cells, values, newLabels)
              || matchesLabelled(block, cells, values, newLabels)
              || followsSummary;
    } else {
      boolean hasBlankId = (blanks & ~dataBlanks) != 0;
      isSummary =
          matchesUnlabelled(all, cells, values, hasBlankId, isLast)
              || matchesUnlabelled(block, cells, values, hasBlankId, isLast)
              || (followsSummary && isPercentile(cells));
    }
    if (!isSummary) {
      if (followsSummary) {
        block.clear();
        hasBlocks = true;
      }
      if (hasBlocks) {
        block.add(values);
      }
      all.add(values);
      dataLabels |= labels;
      dataBlanks |= blanks;
    }
    followsSummary = isSummary;
    return isSummary;
  }

  /** Returns true if a row has a word that labels summaries. */
  boolean hasLabel(Cells cells) {
    return IntStream.of(textColumns).anyMatch(column -> findLabels(cells, column) != 0);
  }

  /**
   * Returns true if a labelled row is the sum or mean of the rows taken so far, none of which has
   * its label.
   */
  boolean isLeadingTotal(Cells cells, double[] values) {
    return all.rowCount() > 1
        && IntStream.of(textColumns)
            .anyMatch(column -> (findLabels(cells, column) & ~dataLabels) != 0)
        && Stream.of(ColumnStatistics.Statistic.SUM, ColumnStatistics.Statistic.MEAN)
            .anyMatch(statistic -> matchesRounded(all, statistic, cells, values));
  }

  private boolean matchesRounded(
      ColumnStatistics rows, ColumnStatistics.Statistic statistic, Cells cells, double[] values) {
    // The rows may be printed with fewer digits than their statistic was computed from.
    double units =
        statistic == ColumnStatistics.Statistic.SUM ? Math.sqrt((double) rows.rowCount()) : 0.5;
    return matches(rows, statistic, cells, values, measureCount, units, 1e-3);
  }

  private boolean isPercentile(Cells cells) {
    return IntStream.of(textColumns).anyMatch(column -> cells.get(column).matches("(25|50|75)%"));
  }

  /** Returns a bit for each of the {@link #LABELS} that is a word of the cell. */
  private static long findLabels(Cells cells, int column) {
    char[] text = cells.characters();
    int end = cells.end(column);
    long labels = 0;
    int hash = 0;
    for (int i = cells.start(column); i <= end; i++) {
      int letter = i < end ? text[i] | 0x20 : 0;
      if (letter >= 'a' && letter <= 'z') {
        hash = 31 * hash + letter;
      } else {
        // Zero is no word, and a hash up to 'z' is one letter.
        for (int label = 0; (hash < 0 || hash > 'z') && label < LABEL_HASHES.length; label++) {
          labels |= hash == LABEL_HASHES[label] ? 1L << label : 0;
        }
        hash = 0;
      }
    }
    return labels;
  }

  private boolean matchesLabelled(
      ColumnStatistics rows, Cells cells, double[] values, long labels) {
    if (rows.rowCount() == 0) {
      return false;
    }
    if (ALL.stream().anyMatch(statistic -> matchesRounded(rows, statistic, cells, values))) {
      return true;
    }
    // A median is within one standard deviation of the mean, so no values need to be stored.
    return (labels & MEDIAN) != 0
        && IntStream.range(0, measureCount)
            .noneMatch(i ->
                Math.abs(values[i] - rows.compute(ColumnStatistics.Statistic.MEAN, i))
                    > rows.compute(ColumnStatistics.Statistic.DEVIATION, i)
                        + NumberParser.computeResolution(cells, numericColumns[i]));
  }

  private boolean matchesUnlabelled(
      ColumnStatistics rows, Cells cells, double[] values, boolean hasBlankId, boolean isLast) {
    if (rows.rowCount() < 2) {
      return false;
    }
    int columnCount = hasBlankId ? measureCount : values.length;
    // An inner row needs far more evidence, so it must match almost exactly.
    double units = hasBlankId || isLast ? 0.5 : 0;
    double relative = hasBlankId || isLast ? 1e-6 : 1e-9;
    // Inside a table, a deviation is looked for only after a mean.
    int statisticCount = hasBlankId || isLast || followsSummary ? UNLABELLED.length : 2;
    for (int i = 0; i < statisticCount; i++) {
      ColumnStatistics.Statistic statistic = UNLABELLED[i];
      if (matches(rows, statistic, cells, values, columnCount, units, relative)) {
        boolean isSum = statistic == ColumnStatistics.Statistic.SUM;
        double maxChance =
            hasBlankId
                ? MAX_CHANCE_BLANK_ID
                : isLast ? MAX_CHANCE_LAST_ROW : MAX_CHANCE_ELSEWHERE / (double) rows.rowCount();
        if (((hasBlankId || isSum || rows.rowCount() >= MIN_ROWS)
                && estimateChance(rows, cells, values, columnCount) < maxChance)
            || (isSum
                && (hasBlankId || (isLast && rows.rowCount() > MIN_ROWS))
                && isOutlier(rows, values, hasBlankId ? 1 : 2))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Compares each value to within {@code units} of its last digit, plus a relative tolerance. */
  private boolean matches(
      ColumnStatistics rows,
      ColumnStatistics.Statistic statistic,
      Cells cells,
      double[] values,
      int columnCount,
      double units,
      double relative) {
    boolean hasValue = false;
    for (int i = 0; i < columnCount; i++) {
      if (!Double.isNaN(values[i])) {
        double error =
            Math.abs(values[i] - rows.compute(statistic, i)) - relative * Math.abs(values[i]);
        if (!(error <= 0
            || (units > 0
                && error <= units * NumberParser.computeResolution(cells, numericColumns[i])))) {
          return false;
        }
        hasValue = true;
      }
    }
    return hasValue;
  }

  /** Multiplies, over the columns, the printed resolution relative to the spread of the data. */
  private double estimateChance(
      ColumnStatistics rows, Cells cells, double[] values, int columnCount) {
    double chance = 1;
    for (int i = 0; i < columnCount; i++) {
      double resolution =
          Math.max(
              NumberParser.computeResolution(cells, numericColumns[i]), 1e-6 * Math.abs(values[i]));
      double ratio = resolution / (2 * rows.compute(ColumnStatistics.Statistic.DEVIATION, i));
      // Zero is the mean of every symmetric design, so it is no evidence.
      if (ratio < 1 && Math.abs(values[i]) > 0) {
        chance *= ratio;
      }
    }
    return chance;
  }

  private static boolean isOutlier(ColumnStatistics rows, double[] values, double factor) {
    return IntStream.range(0, values.length)
        .anyMatch(i ->
            Math.abs(values[i])
                > factor
                    * Math.max(
                        rows.compute(ColumnStatistics.Statistic.MAXIMUM, i),
                        -rows.compute(ColumnStatistics.Statistic.MINIMUM, i)));
  }
}
