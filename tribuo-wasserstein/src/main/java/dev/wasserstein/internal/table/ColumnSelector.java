package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.require;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Selects the columns that hold a measure: its bins, or its points' coordinates. */
public sealed interface ColumnSelector {
  ColumnSelector NONE = new Named(List.of());

  /** A number in a column's name. */
  Pattern NUMBER = Pattern.compile("(?:(?<![\\p{L}\\d])-)?\\d+(?:[.,]\\d+)?(?:[eE][-+]?\\d+)?");

  /** Returns the numbers in a column's name. */
  static double[] parseNumbers(String name) {
    return NUMBER
        .matcher(name)
        .results()
        .mapToDouble(match -> Double.parseDouble(match.group().replace(',', '.')))
        .toArray();
  }

  /** Returns the required number of columns. */
  int count();

  /** Returns a test of whether a name is that of a selected column. */
  Predicate<String> createMatcher();

  /** Returns the indices of the selected columns, in the order of the space. */
  int[] select(List<String> header);

  /**
   * Takes either {@code names} or a {@code pattern}.
   *
   * @param isBins true for bins, and false for coordinates
   */
  static ColumnSelector of(boolean isBins, List<String> names, String pattern, int count) {
    String role = isBins ? "bins" : "coordinates";
    require(
        names.isEmpty() != pattern.isEmpty(), "choose the %s either by name or by pattern", role);
    if (names.isEmpty()) {
      return new Matching(
          Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE), count, isBins);
    }
    require(
        names.size() == count, "the space has %d %s, but %d are named", count, role, names.size());
    return new Named(names);
  }

  /** Columns by name, in the order given. */
  record Named(List<String> names) implements ColumnSelector {
    @Override
    public int count() {
      return names.size();
    }

    @Override
    public Predicate<String> createMatcher() {
      Set<String> keys = names.stream().map(ColumnNames::toKey).collect(Collectors.toSet());
      return name -> keys.contains(ColumnNames.toKey(name));
    }

    @Override
    public int[] select(List<String> header) {
      return ColumnNames.findIndices(header, names);
    }
  }

  /** Columns by pattern, sorted by the numbers in their names and then by name. */
  record Matching(Pattern pattern, int count, boolean isBins) implements ColumnSelector {
    private static final int MAX_NAME_LENGTH = 1000;

    @Override
    public Predicate<String> createMatcher() {
      return name ->
          !name.isEmpty()
              && name.length() <= MAX_NAME_LENGTH
              && (pattern.matcher(ColumnNames.strip(name)).matches()
                  || pattern.matcher(ColumnNames.toKey(name)).matches());
    }

    @Override
    public int[] select(List<String> header) {
      List<String> found = header.stream().filter(createMatcher()).toList();
      require(
          found.size() == count,
          "the space needs %d columns, but '%s' matches %d: %s",
          count,
          pattern,
          found.size(),
          ColumnNames.abbreviate(found));
      Map<String, double[]> numbers = new HashMap<>();
      found.forEach(name -> numbers.put(name, parseNumbers(name)));
      Comparator<String> byNumbers = Comparator.comparing(numbers::get, Arrays::compare);
      List<String> sorted =
          found.stream().sorted(byNumbers.thenComparing(ColumnNames::toKey)).toList();
      // Names such as 500nm, 1um, 2um sort wrongly, which shows as an order unlike the file's.
      require(
          !isBins
              || (numbers.values().stream().allMatch(values -> values.length > 0)
                  && (sorted.equals(found) || sorted.equals(found.reversed()))),
          "the order of the bins %s is unclear, because the numbers in their names neither rise nor fall along the file; choose the bins by name",
          ColumnNames.abbreviate(found));
      return ColumnNames.findIndices(header, sorted);
    }
  }
}
