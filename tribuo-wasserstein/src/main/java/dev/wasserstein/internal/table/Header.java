package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A table's column names. The requested names identify the header, and with it the separator or
 * worksheet and the title rows.
 *
 * @param position the position of the header's last row; data follows it
 * @param names one name for each cell of the header, blank ones included
 * @param matchCount the number of names that were requested
 */
record Header(RowSource source, long position, List<String> names, int matchCount) {
  /** The header must be among this many rows that are not blank. */
  static final int SEARCH_ROWS = 100;

  /** Returns the first row with more than half of the requested columns, or else the best row. */
  static Header find(Path file, TableFormat format, ColumnRequest request) throws IOException {
    List<RowSource> sources = RowSource.list(file, format);
    if (!format.hasHeader()) {
      return numberColumns(sources);
    }
    int quorum = request.count() / 2 + 1;
    Predicate<String> isRequested = request.createMatcher();
    List<Header> candidates = new ArrayList<>();
    IllegalArgumentException failure = null;
    long lastPosition = Long.MAX_VALUE;
    for (RowSource source : sources) {
      boolean isFound = candidates.stream().anyMatch(header -> header.matchCount >= quorum);
      // The words of a title would pass for a header that is split at spaces.
      if (isFound && source.separator() == ' ') {
        continue;
      }
      try {
        Optional<Header> header = search(source, isRequested, request.count(), lastPosition);
        header.ifPresent(candidates::add);
        if (header.isPresent() && header.get().matchCount >= quorum && source.separator() != 0) {
          lastPosition = header.get().position;
        }
      } catch (IllegalArgumentException e) {
        // A wrong separator misplaces quotes, so this matters only if no header is found.
        failure = failure == null ? e : failure;
      }
    }
    List<Header> found = candidates.stream().filter(header -> header.matchCount >= quorum).toList();
    if (failure != null && candidates.stream().allMatch(header -> header.matchCount == 0)) {
      throw failure;
    }
    List<String> sheets =
        found.stream()
            .filter(
                header -> header.source.separator() == 0 && header.matchCount >= request.count())
            .map(Header::describe)
            .toList();
    require(
        sheets.size() <= 1,
        "several sheets have the columns: %s; set sheet",
        ColumnNames.abbreviate(sheets));
    return candidates.stream()
        .max(
            Comparator.comparingInt((Header header) ->
                    header.source.separator() == 0
                        ? header.matchCount
                        : Math.min(header.matchCount, quorum))
                .thenComparingLong(header -> -header.position)
                .thenComparingInt(Header::matchCount)
                .thenComparingInt(
                    header -> header.source.separator() == ' ' ? 0 : header.names.size()))
        .orElseThrow(() -> createIllegalArgument("the file is empty"));
  }

  private static Optional<Header> search(
      RowSource source, Predicate<String> isRequested, int count, long lastPosition)
      throws IOException {
    Header best = null;
    List<String> above = List.of();
    try (RowSource.Cursor cursor = source.open()) {
      Cells cells = new Cells();
      for (int i = 0;
          i < SEARCH_ROWS && cursor.read(cells) && cells.position() <= lastPosition;
          i++) {
        Parallel.checkInterrupted();
        List<String> row = new ArrayList<>(cells.toList());
        if (row.getFirst().matches("#.+") && !isRequested.test(row.getFirst())) {
          row.set(0, row.getFirst().substring(1).strip());
        }
        List<String> names = mergeRows(above, row, isRequested);
        Header header =
            new Header(
                source, cells.position(), names, (int) names.stream().filter(isRequested).count());
        // An incomplete header can be completed only by the row directly below it.
        if (best != null && best.matchCount > count / 2) {
          return Optional.of(!names.equals(row) && header.matchCount >= count ? header : best);
        }
        if (best == null || header.matchCount > best.matchCount) {
          best = header;
        }
        if (best.matchCount >= count) {
          break;
        }
        above = row;
      }
    } catch (IllegalArgumentException e) {
      if (best == null || best.matchCount <= count / 2) {
        throw e;
      }
    }
    return Optional.ofNullable(best);
  }

  /**
   * Joins two header rows if the upper one names a requested column that the lower leaves blank.
   */
  private static List<String> mergeRows(
      List<String> upper, List<String> lower, Predicate<String> isRequested) {
    IntPredicate isGap = i -> i >= lower.size() || lower.get(i).isEmpty();
    if (upper.size() < 2
        || IntStream.range(0, upper.size())
            .filter(isGap)
            .mapToObj(upper::get)
            .filter(isRequested)
            .allMatch(lower::contains)) {
      return lower;
    }
    return IntStream.range(0, Math.max(upper.size(), lower.size()))
        .mapToObj(i -> !isGap.test(i) ? lower.get(i) : i < upper.size() ? upper.get(i) : "")
        .toList();
  }

  /** Names the columns 1, 2, 3 and so on. A semicolon or tab takes precedence over a comma. */
  private static Header numberColumns(List<RowSource> sources) throws IOException {
    Header best = null;
    require(
        sources.size() == 1 || sources.getFirst().separator() != 0,
        "the workbook has several sheets; set sheet");
    for (RowSource source :
        sources.stream()
            .sorted(Comparator.comparingInt(rows -> ";\t, ".indexOf(rows.separator())))
            .toList()) {
      try (RowSource.Cursor cursor = source.open()) {
        Cells cells = new Cells();
        while (cursor.read(cells)) {
          if (!cells.get(0).startsWith("#")) {
            int width = cells.count();
            while (cells.isBlank(width - 1)) {
              width--;
            }
            int last = width;
            best =
                new Header(
                    source,
                    cells.position() - 1,
                    IntStream.rangeClosed(1, cells.count())
                        .mapToObj(i -> i <= last ? Integer.toString(i) : "")
                        .toList(),
                    width);
            break;
          }
        }
      } catch (IllegalArgumentException e) {
        if (source.equals(sources.getLast())) {
          throw e;
        }
      }
      if (best != null && best.names.size() > 1) {
        break;
      }
    }
    if (best == null) {
      throw createIllegalArgument("the file is empty");
    }
    return best;
  }

  /** Returns copies of the first rows below the header, up to about a megabyte. */
  List<Cells> readFirstRows() throws IOException {
    List<Cells> rows = new ArrayList<>();
    long size = 0;
    try (RowSource.Cursor cursor = source.open()) {
      Cells cells = new Cells();
      while (rows.size() < SEARCH_ROWS
          && (rows.size() < 2 || size < 1 << 19)
          && cursor.read(cells)) {
        if (cells.position() > position) {
          rows.add(cells.copy());
          size += cells.length() + cells.count();
        }
      }
    }
    return rows;
  }

  /** Aligns the names with the rows, where NumPy's '#' or R's row names displace them. */
  Header align(List<Cells> rows, boolean hasRowNames) {
    List<String> aligned = new ArrayList<>(names);
    if (source.separator() == ' '
        && names.getFirst().equals("#")
        && rows.getFirst().count() == names.size() - 1) {
      aligned.removeFirst();
    } else if (hasRowNames || showsRowNames(rows)) {
      aligned.addFirst("");
    }
    return new Header(source, position, aligned, matchCount);
  }

  /**
   * An extra cell in each row could also be a decimal comma, so the first cells must look like R's.
   */
  private boolean showsRowNames(List<Cells> rows) {
    if (!source.canShiftCells()
        || rows.stream().anyMatch(row -> row.count() != names.size() + 1)
        || rows.stream().allMatch(row -> row.isBlank(names.size()))) {
      return false;
    }
    int first = rows.getFirst().get(0).equals("0") ? 0 : 1;
    boolean isNumbered =
        IntStream.range(0, rows.size())
            .allMatch(i -> rows.get(i).get(0).equals(Integer.toString(first + i)));
    return isNumbered
        && (rows.getFirst().startsQuoted() || (source.separator() != ',' && rows.size() > 1));
  }

  /** Returns the number of columns up to the last one with a name. */
  int countColumns() {
    int width = names.size();
    while (width > 0 && names.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  String describe() {
    return source.describe(Math.max(1, position));
  }
}
