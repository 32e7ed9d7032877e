package dev.wasserstein.cli;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.FileSource;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.layout.SourceColumns;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.measure.Measure;
import java.io.BufferedWriter;
import java.io.Console;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;
import picocli.CommandLine;
import picocli.CommandLine.Spec;

/** What the commands share: messages, progress bars and tables of results. */
@SuppressWarnings("NullAway.Init")
abstract class Subcommand implements Callable<Integer> {
  /** A spreadsheet would run a cell that starts with one of these. */
  private static final Pattern FORMULA = Pattern.compile("(?s)[=+\\-@\\t\\r].*");

  @Spec private CommandLine.Model.CommandSpec spec;

  abstract void run(ProgressListener listener) throws IOException;

  @Override
  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  public final Integer call() throws IOException {
    Console console = System.console();
    try (ProgressBars bars = new ProgressBars()) {
      run(console != null && console.isTerminal() ? bars : ProgressListener.NONE);
    }
    return CommandLine.ExitCode.OK;
  }

  final void printMessage(String message) {
    spec.commandLine().getErr().println(message);
  }

  /** Writes CSV to a file atomically, or to standard output if {@code file} is null. */
  final void writeTable(@Nullable Path file, List<String> header, List<? extends List<?>> rows)
      throws IOException {
    if (file == null) {
      printTable(spec.commandLine().getOut(), header, rows);
    } else {
      AtomicFile.write(
          file,
          out ->
              printTable(
                  new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8)),
                  header,
                  rows));
    }
  }

  private static void printTable(Appendable out, List<String> header, List<? extends List<?>> rows)
      throws IOException {
    CSVPrinter printer =
        new CSVPrinter(
            out,
            CSVFormat.DEFAULT
                .builder()
                .setRecordSeparator('\n')
                .setQuoteMode(QuoteMode.NON_NUMERIC)
                .get());
    for (List<?> row : Stream.<List<?>>concat(Stream.of(header), rows.stream()).toList()) {
      printer.printRecord(
          row.stream()
              .map(cell ->
                  cell instanceof String text && FORMULA.matcher(text).matches()
                      ? "'" + text
                      : cell));
    }
    printer.flush();
  }

  /** Returns an example's id, or its row number from 1. */
  static String getId(Example<?> example, int index) {
    return example
        .getMetadataValue(Example.NAME)
        .map(Object::toString)
        .orElse(Integer.toString(index + 1));
  }

  static List<String> listIds(List<? extends Example<?>> examples) {
    return IntStream.range(0, examples.size())
        .mapToObj(index -> getId(examples.get(index), index))
        .toList();
  }

  static List<Measure> listMeasures(MeasureSpace space, Dataset<?> data) {
    return data.getData().stream().map(space::measure).toList();
  }

  /** Reads another file like a source, and requires the same bins or coordinates. */
  static Dataset<Regressor> readMatching(FileSource source, Path path) {
    Dataset<Regressor> data =
        FileSource.reopen(source.getProvenance(), path, null, false).dataset();
    SourceColumns.find(source.getProvenance()).check(data.getExample(0));
    return data;
  }
}
