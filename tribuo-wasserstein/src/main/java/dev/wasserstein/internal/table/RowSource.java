package dev.wasserstein.internal.table;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** One interpretation of a file as rows of cells: a separator, a worksheet or a transposition. */
sealed interface RowSource permits TextRows, SheetRows, TransposedRows {
  /** One pass over the rows that are not blank. */
  interface Cursor extends Closeable {
    /** Fills {@code cells} with the next row, or returns false at the end. */
    boolean read(Cells cells) throws IOException;
  }

  /** Returns the interpretations of a file, in order of preference. */
  static List<RowSource> list(Path file, TableFormat format) throws IOException {
    List<RowSource> sources =
        hasExtension(file, "xlsx")
            ? SheetRows.list(file, format.sheet())
            : TextRows.list(file, format);
    return format.samplesInColumns()
        ? sources.stream().<RowSource>map(TransposedRows::new).toList()
        : sources;
  }

  static boolean hasExtension(Path file, String extension) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith("." + extension);
  }

  Cursor open() throws IOException;

  /** Returns a row's position as a message shows it. */
  String describe(long position);

  /** Returns the text's field separator, or 0 for a worksheet. */
  char separator();

  /** Returns true if a missing or extra cell moves later cells into other columns. */
  default boolean canShiftCells() {
    return false;
  }
}
