package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The columns of another source as rows. The whole file is held in memory. */
record TransposedRows(RowSource source) implements RowSource {
  /** The limit on rows × columns, and a quarter of the limit on characters. */
  private static final long MAX_CELLS = 1 << 24;

  @Override
  public Cursor open() throws IOException {
    List<Cells> rows = new ArrayList<>();
    int width = 0;
    long characterCount = 0;
    try (Cursor cursor = source.open()) {
      Cells row = new Cells();
      while (cursor.read(row)) {
        Parallel.checkInterrupted();
        width = Math.max(width, row.count());
        characterCount += row.length();
        require(
            rows.size() < Cells.MAX_COLUMNS
                && (rows.size() + 1L) * width <= MAX_CELLS
                && characterCount <= 4 * MAX_CELLS,
            "with samplesInColumns the limit is %d cells and %d characters",
            MAX_CELLS,
            4 * MAX_CELLS);
        rows.add(row.copy());
      }
    }
    int columnCount = width;
    return new Cursor() {
      private int column;

      @Override
      public boolean read(Cells cells) {
        while (column < columnCount) {
          cells.reset(column + 1L);
          for (Cells row : rows) {
            cells.add(
                row.characters(), row.start(column), row.end(column) - row.start(column), false);
          }
          column++;
          if (!cells.isBlankFrom(0)) {
            return true;
          }
        }
        return false;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public String describe(long position) {
    return "sample column " + position;
  }

  @Override
  public char separator() {
    return source.separator();
  }
}
