package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.SummaryRows;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/**
 * The requested columns of a file. A cell gives exactly its content, or an {@link
 * IllegalArgumentException} with the file, line and column. For one pass on one thread.
 */
public final class Table {
  /** A summary row's label is looked for in this many leading columns of text. */
  private static final int MAX_LABEL_COLUMNS = 6;

  private final Path file;
  private final TableFormat format;
  private final TableLayout layout;
  private final Header header;
  private final NumberParser parser;

  /** The measure's columns, then any column of masses, then the other columns of numbers. */
  private final int[] numericColumns;

  private final int measureCount;
  private final int width;
  private final boolean readsLastColumn;
  private long skippedSummaryCount;

  /** Finds the header, which must have the requested columns. */
  public Table(Path file, TableFormat format, ColumnRequest request) {
    require(Files.isRegularFile(file), "%s is not a file", file);
    this.file = file;
    this.format = format;
    try {
      layout = TableLayout.find(file, format, request);
    } catch (IOException e) {
      throw translate(file, e);
    }
    header = layout.header();
    parser =
        new NumberParser(
            format.decimalMark(), header.source().separator(), this::searchDecimalMark);
    numericColumns =
        IntStream.concat(
                IntStream.of(layout.measureColumns()),
                Stream.concat(Stream.of(request.mass()), request.numeric().stream())
                    .filter(name -> !name.isEmpty())
                    .mapToInt(layout::getColumn))
            .toArray();
    measureCount = layout.measureColumns().length + (request.mass().isEmpty() ? 0 : 1);
    width = header.countColumns();
    readsLastColumn = layout.isRequested(width - 1);
  }

  /** Returns the names in the header, which is the first row with the selector's columns. */
  public static List<String> readColumnNames(
      Path file, TableFormat format, ColumnSelector selector) {
    require(Files.isRegularFile(file), "%s is not a file", file);
    try {
      return Header.find(file, format, ColumnRequest.NONE.withMeasure(selector, "")).names();
    } catch (IllegalArgumentException e) {
      throw Checks.at(file.toString(), e);
    } catch (IOException e) {
      throw translate(file, e);
    }
  }

  /** Returns true for a file, such as a README, with no requested column and no row of numbers. */
  public static boolean isProse(Path file, TableFormat format, ColumnRequest request) {
    try {
      if (!format.hasHeader()) {
        return false;
      }
      Header header = Header.find(file, format, request);
      return header.matchCount() <= request.count() / 2
          && new Header(header.source(), 0, List.of(), 0)
              .readFirstRows().stream()
                  .noneMatch(row ->
                      String.join(" ", row.toList())
                          .matches(
                              "(?s).*\\x00.*|(?:.*[\\h,;])?[-+.\\deE]*\\d[\\h,;]+[-+.\\deE]*\\d(?:[\\h,;].*)?|[-+.,\\deE]*\\d"));
    } catch (IllegalArgumentException _) {
      return false;
    } catch (IOException e) {
      throw translate(file, e);
    }
  }

  /** Returns the names of the measure's columns, in the order of the space. */
  public List<String> listMeasureNames() {
    return IntStream.of(layout.measureColumns()).mapToObj(layout::getName).toList();
  }

  /** Returns the index of a column that the request names. */
  public int getColumn(String name) {
    return layout.getColumn(name);
  }

  /** Returns the number of summary rows that {@link #forEachRow} skipped. */
  public long getSkippedSummaryCount() {
    return skippedSummaryCount;
  }

  /** Returns the file and the position of a row, as a message shows them. */
  public String describe(long position) {
    return file + ", " + header.source().describe(position);
  }

  /** Visits the data rows. The {@link Row} is reused, so the action must copy it to keep it. */
  public void forEachRow(Consumer<Row> action) {
    SummaryDetector detector = createDetector();
    long leadingSummary = format.summaryRows() == SummaryRows.KEEP ? -1 : findLeadingSummary();
    scanRows((row, isLast) -> {
      if (format.summaryRows() == SummaryRows.KEEP
          || (row.position() != leadingSummary && !detector.test(row.cells, row.values, isLast))) {
        action.accept(row);
      } else if (format.summaryRows() == SummaryRows.SKIP) {
        skippedSummaryCount++;
      } else {
        throw row.reject(
            "this row is a summary (total, mean or other statistic) of other rows; set summaryRows to SKIP, or to KEEP if it is data");
      }
    });
  }

  private SummaryDetector createDetector() {
    Set<Integer> numeric = IntStream.of(numericColumns).boxed().collect(Collectors.toSet());
    return new SummaryDetector(
        numericColumns,
        measureCount,
        IntStream.range(0, width)
            .filter(column -> !numeric.contains(column))
            .limit(MAX_LABEL_COLUMNS)
            .toArray());
  }

  /**
   * Returns the position of a first row that summarizes the rest, or -1. A label costs one more
   * pass.
   */
  private long findLeadingSummary() {
    SummaryDetector detector = createDetector();
    if (!detector.hasLabel(layout.firstRow())) {
      return -1;
    }
    Row first = new Row(layout.firstRow());
    first.parse();
    scanRows((row, isLast) -> {
      if (row.position() != first.position()) {
        detector.test(row.cells, row.values, isLast);
      }
    });
    return detector.isLeadingTotal(first.cells, first.values) ? first.position() : -1;
  }

  private interface RowAction {
    void accept(Row row, boolean isLast);
  }

  private void scanRows(RowAction action) {
    Row row = new Row(new Cells());
    Row next = new Row(new Cells());
    try (RowSource.Cursor cursor = header.source().open()) {
      boolean hasNext = readRow(cursor, next.cells);
      for (long count = 0; hasNext; count++) {
        if (count % 64 == 0) {
          Parallel.checkInterrupted();
        }
        Row free = row;
        row = next;
        next = free;
        hasNext = readRow(cursor, next.cells);
        row.parse();
        action.accept(row, !hasNext);
      }
    } catch (IOException e) {
      throw translate(file, e);
    }
  }

  private boolean readRow(RowSource.Cursor cursor, Cells cells) throws IOException {
    try {
      while (cursor.read(cells)) {
        if (cells.position() > header.position()) {
          return true;
        }
      }
      return false;
    } catch (IllegalArgumentException e) {
      throw Checks.at(file.toString(), e);
    }
  }

  private char searchDecimalMark() {
    try (RowSource.Cursor cursor = header.source().open()) {
      Cells cells = new Cells();
      while (readRow(cursor, cells)) {
        Parallel.checkInterrupted();
        for (int column : numericColumns) {
          char mark = NumberParser.findUnambiguousMark(cells.get(column));
          if (mark != 0) {
            return mark;
          }
        }
      }
      return 0;
    } catch (IOException e) {
      throw translate(file, e);
    }
  }

  private static RuntimeException translate(Path file, IOException e) {
    Parallel.checkInterrupted();
    Throwable cause = e.getCause() == null ? e : e.getCause();
    return cause instanceof ZipException || cause instanceof EOFException
        ? new IllegalArgumentException(file + " is not intact gzip data: " + cause.getMessage(), e)
        : new UncheckedIOException("cannot read " + file, e);
  }

  /** One data row. Its numbers are indexed as: measure, mass if any, other numeric columns. */
  public final class Row {
    private final Cells cells;
    private final double[] values = new double[numericColumns.length];

    private Row(Cells cells) {
      this.cells = cells;
    }

    private void parse() {
      checkWidth();
      if (layout.edgeColumn() >= 0 && !cells.isBlank(layout.edgeColumn())) {
        throw rejectCell(
            layout.edgeColumn(),
            "the header has one more bin edge than there are bins, so this cell must be blank");
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = parser.parse(cells, numericColumns[i]);
      }
    }

    /**
     * A missing or extra cell moves later values into other columns. Extra blank cells are harmless
     * only if the last column's own blank cannot have been moved there.
     */
    private void checkWidth() {
      int count = cells.count();
      if (header.source().canShiftCells()
          && (count < width
              || !cells.isBlankFrom(width)
              || (count > header.names().size() && !readsLastColumn))) {
        throw reject(
            "the row has "
                + count
                + " cells, but the header on "
                + header.describe()
                + " names "
                + width
                + " columns"
                + (count == width + 1 && !format.hasRowNames()
                    ? "; if every row starts with a row name, set rowNames"
                    : ""));
      }
    }

    public Row copy() {
      Row copy = new Row(cells.copy());
      System.arraycopy(values, 0, copy.values, 0, values.length);
      return copy;
    }

    public long position() {
      return cells.position();
    }

    public boolean hasSameText(int column, Row other) {
      return cells.hasSameText(column, other.cells);
    }

    /** Returns true for a blank cell, or a marker such as NA. */
    public boolean isMissing(int column) {
      return cells.end(column) - cells.start(column) <= 4
          && NumberParser.isMissing(cells.get(column));
    }

    public String getRawText(int column) {
      return cells.get(column);
    }

    /** Returns a cell that is not blank. */
    public String getText(int column) {
      String text = cells.get(column);
      if (text.isEmpty()) {
        throw rejectCell(column, "the cell is blank");
      }
      boolean isAscii = true;
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c == '\ufffd') {
          throw rejectCell(
              column,
              "'"
                  + ColumnNames.abbreviate(text)
                  + "' is in another encoding than "
                  + format.charset()
                  + "; set charset, such as windows-1252");
        }
        if (Character.isISOControl(c)) {
          throw rejectCell(column, "the cell has a line break or another control character");
        }
        isAscii &= c < 128;
      }
      return isAscii ? text : ColumnNames.strip(text);
    }

    public boolean isNumberBlank(int index) {
      return cells.isBlank(numericColumns[index]);
    }

    public boolean isNumberMissing(int index) {
      return Double.isNaN(values[index]) && isMissing(numericColumns[index]);
    }

    /** Returns true for a cell that starts with a letter, and is no number or marker such as NA. */
    public boolean isNumberText(int index) {
      return Double.isNaN(values[index])
          && !isNumberMissing(index)
          && Character.isLetter(cells.get(numericColumns[index]).charAt(0));
    }

    /** Returns the index of the first number that is not the measure's. */
    public int getExtraOffset() {
      return measureCount;
    }

    /** Returns a finite number. {@code advice} ends the message if the value is missing. */
    public double getNumber(int index, String advice) {
      double value = values[index];
      if (!Double.isFinite(value)) {
        String cell = cells.get(numericColumns[index]);
        throw rejectNumber(
            index,
            Double.isInfinite(value)
                ? "'" + ColumnNames.abbreviate(cell) + "' is not finite"
                : (cell.isEmpty() ? "the cell is blank" : parser.explain(cell))
                    + (NumberParser.isMissing(cell) ? advice : ""));
      }
      return value;
    }

    /** Returns a number that is not negative. */
    public double getMass(int index, String advice) {
      double mass = getNumber(index, advice);
      if (mass < 0) {
        throw rejectNumber(index, "negative mass: " + mass);
      }
      return mass;
    }

    public String describe() {
      return Table.this.describe(position());
    }

    public IllegalArgumentException reject(String cause) {
      return new IllegalArgumentException(describe() + ": " + cause);
    }

    public IllegalArgumentException rejectNumber(int index, String cause) {
      return rejectCell(numericColumns[index], cause);
    }

    public IllegalArgumentException rejectCell(int column, String cause) {
      return createIllegalArgument(
          "%s, column '%s': %s", describe(), ColumnNames.abbreviate(layout.getName(column)), cause);
    }
  }
}
