package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Parallel;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** One worksheet of an .xlsx file. Formulas give their stored results. */
record SheetRows(Path file, String sheet) implements RowSource {
  private static final Pattern PERCENT_FORMAT = Pattern.compile("[^\"\\\\]*%.*");

  /** Returns the named worksheet, or all visible ones if {@code name} is empty. */
  static List<RowSource> list(Path file, String name) throws IOException {
    try (ReadableWorkbook book = openWorkbook(file)) {
      List<RowSource> sheets =
          book.getSheets()
              .filter(sheet ->
                  name.isEmpty()
                      ? sheet.getVisibility() == SheetVisibility.VISIBLE
                      : sheet.getName().equalsIgnoreCase(name))
              .<RowSource>map(sheet -> new SheetRows(file, sheet.getName()))
              .toList();
      require(
          !sheets.isEmpty(),
          "there is no sheet '%s' among %s",
          name,
          ColumnNames.abbreviate(book.getSheets().map(Sheet::getName).toList()));
      return sheets;
    }
  }

  private static ReadableWorkbook openWorkbook(Path file) {
    return decode(() -> new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true)));
  }

  /** The library reports malformed content with exceptions of many types. */
  private static <T> T decode(java.util.concurrent.Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      Parallel.checkInterrupted();
      throw new IllegalArgumentException(
          "the file is not a readable .xlsx workbook: "
              + ColumnNames.abbreviate(String.valueOf(e.getMessage())),
          e);
    }
  }

  @Override
  public Cursor open() throws IOException {
    ReadableWorkbook book = openWorkbook(file);
    var rows =
        new Lazy<>(() -> decode(() -> book.findSheet(sheet).orElseThrow().openStream().iterator()));
    return new Cursor() {
      @Override
      public boolean read(Cells cells) {
        var iterator = rows.get();
        while (decode(iterator::hasNext)) {
          var row = decode(iterator::next);
          cells.reset(row.getRowNum());
          for (Cell cell : row) {
            cells.add(cell == null ? "" : decode(() -> formatCell(cell)));
          }
          if (!cells.isBlankFrom(0)) {
            return true;
          }
        }
        return false;
      }

      @Override
      public void close() throws IOException {
        book.close();
      }
    };
  }

  /** A cell that shows 20.5% stores 0.205. It is read as shown, like the same cell in CSV. */
  private static String formatCell(Cell cell) {
    String format = cell.getDataFormatString();
    if (format != null
        && cell.getValue() instanceof BigDecimal number
        && PERCENT_FORMAT.matcher(format).matches()) {
      return number.scaleByPowerOfTen(2) + "%";
    }
    return cell.getText();
  }

  @Override
  public String describe(long position) {
    return "sheet '" + sheet + "', row " + position;
  }

  @Override
  public char separator() {
    return 0;
  }
}
