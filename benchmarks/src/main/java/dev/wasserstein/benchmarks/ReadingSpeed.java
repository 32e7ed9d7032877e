package dev.wasserstein.benchmarks;

import dev.wasserstein.data.FileSource;
import dev.wasserstein.data.HistogramCsvSource;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.PointCsvSource;
import dev.wasserstein.measure.Grid;
import java.io.BufferedWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * Reads a wide and a long CSV file on one thread, beside {@code pandas.read_csv}. The optional
 * argument is the number of rows. Times are processor times, and include garbage collection.
 */
public final class ReadingSpeed {
  private static final int BIN_COUNT = 16;
  private static final int ATOMS_PER_CLOUD = 1000;

  private ReadingSpeed() {}

  /** Prints the table. */
  public static void main(String[] arguments) throws IOException {
    int rowCount = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1_000_000;
    Path file = Files.createTempFile("reading", ".csv");
    Table.header("file", "MB", "pandas.read_csv", "read and check", "with dataset()");
    try (Peer pandas = new Peer("reading.py", 1)) {
      writeRows(file, "id,x,y,z,mass", rowCount, ATOMS_PER_CLOUD, 4);
      compare(
          "long",
          file,
          pandas,
          "^mass$",
          () ->
              PointCsvSource.builder(file, MeasureSpace.pointClouds(3))
                  .coordinates(List.of("x", "y", "z"))
                  .mass("mass")
                  .build());
      String bins =
          IntStream.range(0, BIN_COUNT).mapToObj(bin -> "d" + bin).collect(Collectors.joining(","));
      writeRows(file, "id,y," + bins, rowCount, 1, BIN_COUNT + 1);
      compare(
          "wide",
          file,
          pandas,
          "^d",
          () ->
              HistogramCsvSource.builder(file, MeasureSpace.histograms(Grid.of(BIN_COUNT)))
                  .binPattern("d\\d+")
                  .id("id")
                  .targets("y")
                  .build());
    } finally {
      Files.delete(file);
    }
  }

  /** Writes an id and {@code numberCount} numbers with four decimals in each row. */
  private static void writeRows(
      Path file, String header, int rowCount, int rowsPerId, int numberCount) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write(header + "\n");
      for (int row = 0; row < rowCount; row++) {
        StringBuilder line = new StringBuilder("s").append(row / rowsPerId);
        for (int i = 0; i < numberCount; i++) {
          line.append(',').append(BigDecimal.valueOf(random.nextInt(1_000_000), 4).toPlainString());
        }
        out.write(line.append('\n').toString());
      }
    }
  }

  private static void compare(
      String name, Path file, Peer pandas, String massPattern, Supplier<FileSource> sources)
      throws IOException {
    double[] expected = pandas.call("read_csv", file.toString(), massPattern);
    Timing reading =
        Timing.onOneThread(() -> new double[] {sources.get().getReport().sampleCount()});
    Timing building = Timing.onOneThread(() -> new double[] {sources.get().dataset().size()});
    FileSource source = sources.get();
    double totalMass = 0;
    for (Example<Regressor> example : source) {
      totalMass += DoubleStream.of(source.space().measure(example).givenMasses()).sum();
    }
    Timing.checked(Math.abs(totalMass / expected[1] - 1), 1e-9);
    Table.row(
        "%s | %d | %s | %s | %s",
        name,
        Files.size(file) / 1_000_000,
        Table.time(expected[0]),
        Table.time(reading.seconds()),
        Table.time(building.seconds()));
  }
}
