package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.table.ColumnNames;
import dev.wasserstein.internal.table.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Derives a space's covariates from columns. The covariate {@code soil == clay} indicates a
 * category, and {@code isMissing(water, 0.5)} indicates that 0.5 was imputed. These names are saved
 * with a model, so training and prediction encode a file alike.
 */
final class CovariateColumns {
  private static final Pattern CATEGORY = Pattern.compile("(.+?) == (.+)");
  private static final Pattern INDICATOR =
      Pattern.compile("isMissing\\((.+), (-?\\d+(?:\\.\\d+)?(?:E-?\\d+)?)\\)");

  private final List<String> names;
  private final Map<String, Integer> numeric = new LinkedHashMap<>();
  private final Map<String, Map<String, Integer>> categories = new LinkedHashMap<>();
  private final Map<String, Imputation> imputations = new HashMap<>();

  private record Imputation(int indicator, double value) {}

  CovariateColumns(List<String> names) {
    this.names = names;
    for (int i = 0; i < names.size(); i++) {
      Matcher category = CATEGORY.matcher(names.get(i));
      Matcher indicator = INDICATOR.matcher(names.get(i));
      if (indicator.matches() && names.contains(indicator.group(1))) {
        imputations.put(
            indicator.group(1), new Imputation(i, Double.parseDouble(indicator.group(2))));
      } else if (category.matches()) {
        Integer earlier =
            categories
                .computeIfAbsent(category.group(1), _ -> new LinkedHashMap<>())
                .put(ColumnNames.toKey(category.group(2)), i);
        require(earlier == null, "the covariates contain duplicate category '%s'", names.get(i));
      } else {
        numeric.put(names.get(i), i);
      }
    }
  }

  static List<String> appendCategories(List<String> names, String column, List<String> levels) {
    require(!levels.isEmpty(), "the levels of '%s' are empty", column);
    return Stream.concat(
            names.stream().filter(name -> !name.equals(column)),
            levels.stream().map(level -> column + " == " + level))
        .toList();
  }

  static List<String> appendImputation(List<String> names, String column, double value) {
    require(Double.isFinite(value), "the imputed value of '%s' is not finite: %s", column, value);
    Stream<String> others =
        names.stream().filter(name -> !name.startsWith("isMissing(" + column + ", "));
    return Stream.concat(others, Stream.of(column, "isMissing(" + column + ", " + value + ")"))
        .distinct()
        .toList();
  }

  List<String> listNumericColumns() {
    return List.copyOf(numeric.keySet());
  }

  List<String> listTextColumns() {
    return List.copyOf(categories.keySet());
  }

  /** Returns the covariates of a row whose numeric ones start at the index {@code offset}. */
  double[] read(Table table, Table.Row row, int offset) {
    double[] values = new double[names.size()];
    if (values.length == 0) {
      return values;
    }
    int index = offset;
    for (Map.Entry<String, Integer> entry : numeric.entrySet()) {
      Imputation imputation = imputations.get(entry.getKey());
      if (imputation != null && row.isNumberMissing(index)) {
        values[entry.getValue()] = imputation.value;
        values[imputation.indicator] = 1;
      } else if (row.isNumberText(index)) {
        throw row.rejectNumber(
            index,
            "'"
                + ColumnNames.abbreviate(row.getRawText(table.getColumn(entry.getKey())))
                + "' is not a number; for a categorical covariate use MeasureSpace.withCategories");
      } else {
        values[entry.getValue()] =
            row.getNumber(index, "; to impute missing covariates use MeasureSpace.withImputation");
      }
      index++;
    }
    categories.forEach((name, levels) -> {
      int column = table.getColumn(name);
      String level = row.getText(column);
      Integer covariate = levels.get(ColumnNames.toKey(level));
      if (covariate == null) {
        throw row.rejectCell(
            column,
            "'"
                + ColumnNames.abbreviate(level)
                + "' is not among the space's categories "
                + ColumnNames.abbreviate(levels.keySet()));
      }
      values[covariate] = 1;
    });
    return values;
  }
}
