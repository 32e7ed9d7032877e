package dev.wasserstein.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.measure.Grid;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mutates valid files with a fixed seed, in a JVM with a 256 MB heap. */
class ReaderFuzzTest {
  private static final byte[] SYMBOLS =
      "0919,;\t \n\r\"./-e%#$\0".getBytes(StandardCharsets.US_ASCII);

  @Test
  void mutatedFilesGiveOnlyCleanErrors(@TempDir Path directory) throws Exception {
    Path log = directory.resolve("log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ReaderFuzzTest.class.getName(),
                directory.toString(),
                "200")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(process.waitFor()).as(Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  /** The arguments are a working directory and the number of mutations of each file. */
  static void main(String[] arguments) throws IOException {
    Path directory = Path.of(arguments[0]);
    int count = Integer.parseInt(arguments[1]);
    MeasureSpace bins = MeasureSpace.histograms(Grid.of(4)).withImputation("water", 1);
    for (String name :
        List.of(
            "clean.csv",
            "subtotals_grand.csv",
            "r_write_table.csv",
            "transposed.csv",
            "hist.csv.gz",
            "book.xlsx")) {
      fuzz(
          directory.resolve(name),
          Files.readAllBytes(CaseFilesTest.locate(name)),
          count,
          file -> {
            HistogramCsvSource.Builder source =
                HistogramCsvSource.builder(file, bins)
                    .binPattern("\\d+ um")
                    .id("sample")
                    .targets("strength")
                    .summaryRows(SummaryRows.SKIP);
            return (name.startsWith("transposed") ? source.samplesInColumns() : source).build();
          });
    }
    MeasureSpace plane = MeasureSpace.pointClouds(2);
    fuzz(
        directory.resolve("bare.txt"),
        "a 1.5 2\na 3 4\nb 5 6\n".getBytes(StandardCharsets.US_ASCII),
        count,
        file -> PointCsvSource.builder(file, plane).noHeader().id("1").build());
    fuzz(
        directory.resolve("edges.csv"),
        Files.readAllBytes(CaseFilesTest.locate("mastersizer-two-row-header.csv")),
        count,
        file ->
            HistogramCsvSource.builder(file, MeasureSpace.histograms(Grid.of(5)))
                .binPattern("\\d+")
                .targets("Obscuration")
                .build());
    for (char type : "IFD".toCharArray()) {
      byte[] fcs =
          FcsSourceTest.encode(
              type,
              type == 'D' ? 64 : 32,
              ByteOrder.BIG_ENDIAN,
              new double[] {1, 2, 3, 4},
              "$SPILLOVER",
              "2,FL1,FL2,1,0.1,0,1",
              "$P2E",
              "4,1",
              "$P1G",
              "2");
      fuzz(
          directory.resolve("tube.fcs"),
          fcs,
          2 * count,
          file -> FcsSource.builder(file, plane).coordinatePattern("CD\\d").compensate().build());
    }
  }

  private static void fuzz(
      Path file, byte[] original, int count, java.util.function.Function<Path, FileSource> reader)
      throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    assertThat(reader.apply(Files.write(file, original))).isNotEmpty();
    for (int trial = 0; trial < count; trial++) {
      byte[] bytes = original.clone();
      for (int step = random.nextInt(3); step >= 0 && bytes.length > 0; step--) {
        bytes = mutate(bytes, random);
      }
      try {
        assertThat(reader.apply(Files.write(file, bytes)).dataset().size()).isPositive();
      } catch (IllegalArgumentException e) {
        assertThat(e.getMessage())
            .contains(file.toString())
            .hasSizeLessThan(1500)
            .doesNotContainPattern("[\\p{Cc}\\x{fffd}]");
      }
    }
  }

  private static byte[] mutate(byte[] bytes, SplittableRandom random) {
    int index = random.nextInt(bytes.length);
    int other = Math.clamp(index + random.nextLong(-20, 20), 0, bytes.length);
    switch (random.nextInt(8)) {
      case 0 -> {
        return Arrays.copyOf(bytes, index);
      }
      case 1, 2 -> {
        return ByteBuffer.allocate(index + bytes.length - other)
            .put(bytes, 0, index)
            .put(bytes, other, bytes.length - other)
            .array();
      }
      case 3 -> bytes[index] = (byte) random.nextInt(256);
      default -> bytes[index] = SYMBOLS[random.nextInt(SYMBOLS.length)];
    }
    return bytes;
  }
}
