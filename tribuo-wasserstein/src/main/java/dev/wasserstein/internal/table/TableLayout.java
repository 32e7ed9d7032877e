package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The positions of the requested columns in one file. */
final class TableLayout {
  private static final long MAX_TRANSPOSE_PROBE_BYTES = 1 << 22;

  private final Header header;
  private final Cells firstRow;
  private final Map<String, Integer> named = new HashMap<>();
  private final int[] measureColumns;
  private final int edgeColumn;

  private TableLayout(Header header, ColumnRequest request, boolean hasHeader, Cells firstRow) {
    this.header = header;
    this.firstRow = firstRow;
    List<String> names = request.listNamed();
    int[] indices = ColumnNames.findIndices(header.names(), names);
    IntStream.range(0, indices.length).forEach(i -> named.put(names.get(i), indices[i]));
    List<String> candidates = new ArrayList<>(header.names());
    if (request.measure() instanceof ColumnSelector.Matching matching) {
      for (int column : named.values()) {
        require(
            !hasHeader || !matching.createMatcher().test(candidates.get(column)),
            "the column '%s' is chosen for two purposes",
            getName(column));
        candidates.set(column, "");
      }
    }
    edgeColumn = findEdgeColumn(candidates, request.measure(), firstRow);
    if (edgeColumn >= 0) {
      candidates.set(edgeColumn, "");
    }
    measureColumns = request.measure().select(candidates);
    Set<Integer> used = new HashSet<>(named.values());
    for (int column : measureColumns) {
      require(used.add(column), "the column '%s' is chosen for two purposes", getName(column));
    }
  }

  /** A header of n + 1 bin edges has no values under its first or its last edge. */
  private static int findEdgeColumn(List<String> names, ColumnSelector selector, Cells firstRow) {
    if (!(selector instanceof ColumnSelector.Matching matching && matching.isBins())) {
      return -1;
    }
    Predicate<String> isBin = selector.createMatcher();
    int[] matches =
        IntStream.range(0, names.size()).filter(i -> isBin.test(names.get(i))).toArray();
    return matches.length != selector.count() + 1
        ? -1
        : IntStream.of(matches[0], matches[matches.length - 1])
            .filter(firstRow::isBlank)
            .findFirst()
            .orElse(-1);
  }

  /** Finds the header and the requested columns, or explains why they are not there. */
  static TableLayout find(Path file, TableFormat format, ColumnRequest request) throws IOException {
    Header header;
    List<Cells> rows;
    try {
      header = Header.find(file, format, request);
      rows = header.matchCount() == 0 ? List.of() : header.readFirstRows();
    } catch (IllegalArgumentException e) {
      throw Checks.at(file.toString(), e);
    }
    String location = file + ", " + header.describe();
    TableLayout layout;
    try {
      layout =
          rows.isEmpty()
              ? new TableLayout(header, request, format.hasHeader(), new Cells())
              : new TableLayout(
                  format.hasHeader() ? header.align(rows, format.hasRowNames()) : header,
                  request,
                  format.hasHeader(),
                  rows.getFirst());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          location + ": " + explain(String.valueOf(e.getMessage()), file, format, request, header),
          e);
    }
    require(!rows.isEmpty(), "%s: there are no rows below the header", location);
    return layout;
  }

  private static String explain(
      String cause, Path file, TableFormat format, ColumnRequest request, Header header)
      throws IOException {
    String text = String.join("", header.names());
    if (text.chars().anyMatch(c -> c < '\t')) {
      return "the file is binary, or text in another encoding than "
          + format.charset()
          + "; set charset, or save it as CSV or .xlsx";
    }
    if (fitsTransposed(file, format, request)) {
      return cause
          + (format.samplesInColumns()
              ? "; the samples are in rows, so unset samplesInColumns"
              : "; the names run down a column, so set samplesInColumns");
    }
    if (text.indexOf('\ufffd') >= 0
        || (!format.charset().equals(StandardCharsets.UTF_8)
            && text.chars().anyMatch(c -> c > 127))) {
      return cause
          + "; the header may be in another encoding than "
          + format.charset()
          + ", so set charset, such as windows-1252";
    }
    return header.matchCount() == 0 && text.matches("[-+.,;\\deE\\s]+")
        ? cause + "; if the file has no header, set noHeader"
        : cause;
  }

  private static boolean fitsTransposed(Path file, TableFormat format, ColumnRequest request)
      throws IOException {
    if (!format.hasHeader()
        || Files.size(file) > MAX_TRANSPOSE_PROBE_BYTES
        || RowSource.hasExtension(file, "gz")) {
      return false;
    }
    try {
      Header header = Header.find(file, format.transpose(), request);
      return request.count() > 1
          && new TableLayout(header, request, true, new Cells()).measureColumns.length > 0;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  Header header() {
    return header;
  }

  Cells firstRow() {
    return firstRow;
  }

  /** Returns the measure's columns in the order of the space. Do not modify. */
  int[] measureColumns() {
    return measureColumns;
  }

  /** Returns the column of the bin edge that has no values, or -1. */
  int edgeColumn() {
    return edgeColumn;
  }

  int getColumn(String name) {
    return Objects.requireNonNull(named.get(name));
  }

  boolean isRequested(int column) {
    return named.containsValue(column)
        || IntStream.of(measureColumns).anyMatch(other -> other == column);
  }

  String getName(int column) {
    return ColumnNames.strip(header.names().get(column));
  }
}
