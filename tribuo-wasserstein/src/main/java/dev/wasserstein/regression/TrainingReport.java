package dev.wasserstein.regression;

import dev.wasserstein.internal.protos.TrainingReportProto;
import dev.wasserstein.internal.protos.TrainingReportProto.Series;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.util.Protos;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What a trainer measured while it worked: named figures, and named curves of equal length whose
 * first is the horizontal axis. Each trainer lists its names. The report is saved with the model,
 * and {@link #toString} lays it out for reading. Immutable.
 */
public final class TrainingReport {
  private final TrainingReportProto content;

  /**
   * Wraps a report.
   *
   * @hidden
   */
  public TrainingReport(Report report) {
    this.content = report.proto();
  }

  /** Returns the names of the figures. */
  public List<String> figureNames() {
    return names(content.getFiguresList());
  }

  /** Returns the names of the curves. */
  public List<String> curveNames() {
    return names(content.getCurvesList());
  }

  /** Returns one figure. */
  public double figure(String name) {
    return find(content.getFiguresList(), name)[0];
  }

  /** Returns a copy of one curve. */
  public double[] curve(String name) {
    return find(content.getCurvesList(), name);
  }

  private static List<String> names(List<Series> all) {
    return all.stream().map(Series::getName).toList();
  }

  private static double[] find(List<Series> all, String name) {
    int index = names(all).indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException("the report has no '" + name + "' among " + names(all));
    }
    return Protos.array(all.get(index).getValuesList());
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    figureNames()
        .forEach(name -> text.append(name).append(": ").append(number(figure(name))).append('\n'));
    List<Series> curves = content.getCurvesList();
    text.append(String.join("  ", curveNames()));
    for (int row = 0; !curves.isEmpty() && row < curves.get(0).getValuesCount(); row++) {
      int index = row;
      text.append('\n')
          .append(
              curves.stream().map(curve -> cell(curve, index)).collect(Collectors.joining("  ")));
    }
    return text.toString().stripTrailing();
  }

  private static String cell(Series curve, int row) {
    return String.format("%" + curve.getName().length() + "s", number(curve.getValues(row)));
  }

  private static String number(double value) {
    boolean whole = value == Math.rint(value) && Math.abs(value) < 1e9;
    return String.format(Locale.ROOT, whole ? "%.0f" : "%.4g", value);
  }
}
