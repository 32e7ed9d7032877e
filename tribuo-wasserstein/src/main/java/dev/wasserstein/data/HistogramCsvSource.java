package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.internal.table.ColumnNames;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.internal.table.Table;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A wide table: one row for each histogram, one column for each bin. The bins' columns are those
 * that the space names, unless others are chosen. By default a blank bin is an error.
 *
 * <pre>{@code
 * Dataset<Regressor> data =
 *     HistogramCsvSource.builder(file, space).targets("strength").group("batch").build().dataset();
 * }</pre>
 */
public final class HistogramCsvSource extends FileSource {
  @Config(description = "The column of each bin. The default is the space's column names.")
  private List<String> bins = List.of();

  @Config(description = "A regular expression for the bins' columns, in place of their names.")
  private String binPattern = "";

  @Config(description = "What the bins of each row must add up to, such as 100; zero for no check.")
  private double expectedTotal;

  @Config(description = "How far a row's total may be from the expected one, as a share of it.")
  private double totalTolerance = 0.01;

  @Config(description = "Whether the bins hold masses or cumulative curves.")
  private BinValues binValues = BinValues.CHECKED;

  @Config(description = "True if a blank bin has mass zero.")
  private boolean blankAsZero;

  private HistogramCsvSource() {}

  /** Starts a source for a file of histograms of the space. */
  public static Builder builder(Path file, MeasureSpace space) {
    return new Builder(file, space);
  }

  @Override
  void checkOptions() {
    support();
    createSelector();
    Checks.atLeast("the expected total", expectedTotal, 0);
    Checks.atLeast("the tolerance of the total", totalTolerance, 0);
  }

  private Support support() {
    return space()
        .rawSupport()
        .orElseThrow(() ->
            createIllegalArgument("a file of bins needs a space of histograms, not %s", space()));
  }

  private ColumnSelector createSelector() {
    boolean usesSpaceNames = bins.isEmpty() && binPattern.isEmpty() && createFormat().hasHeader();
    return createSelector(usesSpaceNames ? space().columnNames() : bins, binPattern);
  }

  boolean hasColumn(String name) {
    return Table.readColumnNames(path(), createFormat(), createSelector()).stream()
        .map(ColumnNames::toKey)
        .anyMatch(ColumnNames.toKey(name)::equals);
  }

  @Override
  ReadResult read(SampleReader samples) {
    Table table =
        new Table(path(), createFormat(), samples.getRequest().withMeasure(createSelector(), ""));
    Support support = support();
    HistogramBuffer histograms = new HistogramBuffer(support.size());
    double[] masses = new double[support.size()];
    table.forEachRow(row ->
        samples
            .read(table, row)
            .ifPresent(sample -> {
              readMasses(row, masses);
              histograms.add(masses, sample, row.position());
            }));
    IntFunction<String> locations = index -> table.describe(histograms.getPosition(index));
    convertCurves(histograms, locations, table.listMeasureNames());
    checkTotals(histograms, locations);
    // Bins that are listed by name are mapped onto the space's own names, if it has any.
    boolean recordsSpaceNames = binPattern.isEmpty() && !space().columnNames().isEmpty();
    return new ReadResult(
        histograms.size(),
        index ->
            samples.createExample(
                histograms.getSample(index),
                () -> locations.apply(index),
                () -> Measure.on(support, histograms.getMasses(index))),
        table.getSkippedSummaryCount(),
        List.of(),
        recordsSpaceNames ? space().columnNames() : table.listMeasureNames());
  }

  private void readMasses(Table.Row row, double[] masses) {
    for (int bin = 0; bin < masses.length; bin++) {
      masses[bin] =
          blankAsZero && row.isNumberBlank(bin)
              ? 0
              : row.getMass(bin, "; if blank bins are zero, set blankAsZero");
    }
  }

  private void convertCurves(
      HistogramBuffer histograms, IntFunction<String> locations, List<String> names) {
    if (binValues == BinValues.CHECKED && CumulativeCurves.areCumulative(histograms.listMasses())) {
      throw createIllegalArgument(
          "%s: this and every later row is monotone and ends at one total, like a cumulative curve; set binValues to CUMULATIVE, or to MASSES if they are masses",
          locations.apply(0));
    }
    if (binValues == BinValues.CUMULATIVE) {
      int direction = CumulativeCurves.findDirection(histograms.listMasses());
      for (int index = 0; index < histograms.size(); index++) {
        double[] curve = histograms.getMasses(index);
        int bin = CumulativeCurves.findReversal(curve, direction);
        if (bin >= 0) {
          throw createIllegalArgument(
              "%s, column '%s': binValues is CUMULATIVE, but the curve is not monotone",
              locations.apply(index), ColumnNames.abbreviate(names.get(bin)));
        }
        CumulativeCurves.difference(curve, direction);
        histograms.setMasses(index, curve);
      }
    }
  }

  private void checkTotals(HistogramBuffer histograms, IntFunction<String> locations) {
    for (int index = 0; index < histograms.size(); index++) {
      double total = histograms.sumMasses(index);
      if (expectedTotal > 0 && Math.abs(total - expectedTotal) > totalTolerance * expectedTotal) {
        throw createIllegalArgument(
            "%s: the bins add up to %s, not to the expected %s",
            locations.apply(index), total, expectedTotal);
      }
      if (total == 0) {
        throw createIllegalArgument("%s: total mass is zero", locations.apply(index));
      }
    }
  }

  /** Collects the options. */
  public static final class Builder extends Options<HistogramCsvSource, Builder> {
    private Builder(Path file, MeasureSpace space) {
      super(HistogramCsvSource::new, file, space);
    }

    /** Names the column of each bin, in the order of the support. */
    public Builder bins(List<String> columns) {
      List<String> names = List.copyOf(columns);
      return set(source -> source.bins = names);
    }

    /**
     * Chooses the bins by a regular expression for the whole name. They are taken in the rising
     * order of the numbers in their names, which must be the file's order or its reverse.
     */
    public Builder binPattern(String pattern) {
      return set(source -> source.binPattern = pattern);
    }

    /** States whether the bins hold masses or cumulative curves. */
    public Builder binValues(BinValues values) {
      return set(source -> source.binValues = values);
    }

    /** Reads a blank bin as mass zero. */
    public Builder blankAsZero() {
      return set(source -> source.blankAsZero = true);
    }

    /** Rejects a row whose bins add up to more than 1% off the total. */
    public Builder expectedTotal(double total) {
      return set(source -> source.expectedTotal = total);
    }

    /** Sets how far a row's total may be from the expected one, as a share of it. */
    public Builder totalTolerance(double share) {
      return set(source -> source.totalTolerance = share);
    }
  }
}
