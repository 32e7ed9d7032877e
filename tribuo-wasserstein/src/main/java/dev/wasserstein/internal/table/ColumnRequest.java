package dev.wasserstein.internal.table;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The columns to read from a table.
 *
 * @param text the columns that are read as text
 * @param numeric the columns of numbers beside the measure
 * @param mass the column of the atoms' masses, or an empty string
 * @param measure the bins or the coordinates
 */
public record ColumnRequest(
    List<String> text, List<String> numeric, String mass, ColumnSelector measure) {
  public static final ColumnRequest NONE =
      new ColumnRequest(List.of(), List.of(), "", ColumnSelector.NONE);

  /** Returns this request with the columns of a measure. */
  public ColumnRequest withMeasure(ColumnSelector selector, String massColumn) {
    return new ColumnRequest(text, numeric, massColumn, selector);
  }

  /** Returns the columns that are not the selector's. */
  List<String> listNamed() {
    return Stream.of(text, numeric, List.of(mass))
        .flatMap(List::stream)
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  int count() {
    return listNamed().size() + measure.count();
  }

  Predicate<String> createMatcher() {
    return new ColumnSelector.Named(listNamed()).createMatcher().or(measure.createMatcher());
  }
}
