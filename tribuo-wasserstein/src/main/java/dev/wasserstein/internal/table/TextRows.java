package dev.wasserstein.internal.table;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.wasserstein.internal.util.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Delimited text, plain or gzipped. The separator ' ' stands for any run of spaces and tabs. */
record TextRows(Path file, Charset charset, char separator) implements RowSource {
  static List<RowSource> list(Path file, TableFormat format) {
    boolean excludesComma = !format.hasHeader() && format.decimalMark().equals(",");
    return Stream.of(',', ';', '\t', ' ')
        .filter(separator -> separator != ',' || !excludesComma)
        .<RowSource>map(separator -> new TextRows(file, format.charset(), separator))
        .toList();
  }

  @Override
  public Cursor open() throws IOException {
    InputStream bytes = Files.newInputStream(file);
    try {
      return new Parser(
          RowSource.hasExtension(file, "gz") ? new GZIPInputStream(bytes, 1 << 16) : bytes,
          charset,
          separator);
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  @Override
  public String describe(long position) {
    return "line " + position;
  }

  @Override
  public boolean canShiftCells() {
    return true;
  }

  /** Receives FastCSV's fields as character ranges, so that no number becomes a string. */
  private static final class Parser extends CsvCallbackHandler<Cells> implements Cursor {
    private final boolean splitsAtWhitespace;
    private final CsvReader<Cells> reader;
    private final Iterator<Cells> records;
    private Cells cells = new Cells();

    Parser(InputStream bytes, Charset charset, char separator) {
      splitsAtWhitespace = separator == ' ';
      reader =
          CsvReader.builder()
              .fieldSeparator(separator)
              .detectBomHeader(true)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .allowUnclosedQuote(false)
              .build(this, bytes, charset);
      records = reader.iterator();
    }

    @Override
    public boolean read(Cells target) throws IOException {
      cells = target;
      try {
        while (records.hasNext()) {
          if (!records.next().isBlankFrom(0)) {
            return true;
          }
          Parallel.checkInterrupted();
        }
        return false;
      } catch (CsvParseException e) {
        String detail = e.getCause() == null ? "" : ": " + e.getCause().getMessage();
        throw new IllegalArgumentException(
            "the text is not well-formed CSV: " + ColumnNames.abbreviate(e.getMessage() + detail),
            e);
      } catch (UncheckedIOException e) {
        throw new IOException(e.getMessage(), e.getCause());
      }
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      if (quoted || !splitsAtWhitespace) {
        cells.add(buffer, offset, length, quoted);
        return;
      }
      int start = offset;
      for (int i = offset; i <= offset + length; i++) {
        if (i == offset + length || buffer[i] == '\t') {
          if (i > start) {
            cells.add(buffer, start, i - start, false);
          }
          start = i + 1;
        }
      }
    }

    @Override
    protected void beginRecord(long line) {
      cells.reset(line);
    }

    @Override
    protected Cells buildRecord() {
      return cells;
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return cells.count();
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
