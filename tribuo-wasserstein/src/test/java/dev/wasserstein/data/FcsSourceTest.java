package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.classification.ClassifierTrainer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tribuo.Model;
import org.tribuo.classification.Label;

/** The scale values are the examples of $PnE and $PnG in the FCS 3.1 standard. */
class FcsSourceTest {
  private static final MeasureSpace PLANE = MeasureSpace.pointClouds(2);

  @TempDir Path directory;

  private static ByteBuffer encodeData(char type, int bits, ByteOrder order, double[] values) {
    ByteBuffer data = ByteBuffer.allocate(values.length * bits / 8).order(order);
    for (double value : values) {
      if (type == 'F') {
        data.putFloat((float) value);
      } else if (type == 'D') {
        data.putDouble(value);
      } else {
        for (int i = 0; i < bits; i += 8) {
          data.put(
              (byte) ((long) value >> (order.equals(ByteOrder.BIG_ENDIAN) ? bits - 8 - i : i)));
        }
      }
    }
    return data;
  }

  /** Encodes two channels. {@code overrides} alternates keywords and values. */
  static byte[] encode(char type, int bits, ByteOrder order, double[] values, String... overrides) {
    ByteBuffer data = encodeData(type, bits, order, values);
    int start = 700;
    int end = start + data.capacity() - 1;
    Map<String, String> keywords =
        new TreeMap<>(
            Map.of(
                "$MODE",
                "L",
                "$PAR",
                "2",
                "$TOT",
                "" + values.length / 2,
                "$DATATYPE",
                "" + type,
                "$NEXTDATA",
                "0",
                "$BYTEORD",
                order.equals(ByteOrder.BIG_ENDIAN) ? "4,3,2,1" : "1,2,3,4",
                "$BEGINDATA",
                "" + start,
                "$ENDDATA",
                "" + end));
    for (int n = 1; n <= 2; n++) {
      keywords.putAll(
          Map.of(
              "$P" + n + "N",
              "FL" + n,
              "$P" + n + "S",
              "CD" + (n + 2),
              "$P" + n + "b",
              "" + bits,
              "$P" + n + "E",
              "0,0",
              "$P" + n + "R",
              "" + (1L << Math.min(bits, 40))));
    }
    for (int i = 0; i < overrides.length; i += 2) {
      keywords.put(overrides[i], overrides[i + 1]);
    }
    String text =
        keywords.entrySet().stream()
            .map(entry -> entry.getKey() + "/" + entry.getValue().replace("/", "//") + "/")
            .collect(Collectors.joining("", "/", ""));
    String head =
        String.format(
            Locale.ROOT,
            "FCS3.1    %8d%8d%8d%8d%8d%8d%-642s",
            58,
            57 + text.length(),
            start,
            end,
            0,
            0,
            text);
    return ByteBuffer.allocate(end + 1)
        .put(head.getBytes(StandardCharsets.US_ASCII))
        .put(data.array())
        .array();
  }

  private FcsSource.Builder createSource(byte[] bytes) throws IOException {
    return FcsSource.builder(Files.write(directory.resolve("tube.fcs"), bytes), PLANE)
        .coordinates(List.of("CD3", "fl2"));
  }

  private static byte[] encodeShorts(double[] values, String... overrides) {
    return encode('I', 16, ByteOrder.BIG_ENDIAN, values, overrides);
  }

  private static double[] readPoints(FcsSource.Builder source) {
    return PLANE.measure(source.build().iterator().next()).support().coordinates();
  }

  @ParameterizedTest
  @CsvSource({
    "I,8,255",
    "I,16,65000",
    "I,24,16000001",
    "I,32,4000000001",
    "I,64,1000000000001",
    "F,32,-1.25",
    "D,64,0.1"
  })
  void readsEachTypeInBothByteOrders(char type, int bits, double value) throws IOException {
    double[] values = {1, value, 200, 0};
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      assertThat(readPoints(createSource(encode(type, bits, order, values))))
          .containsExactly(values);
    }
  }

  @Test
  void appliesMaskGainAndLogarithmicAmplifier() throws IOException {
    assertThat(
            readPoints(
                createSource(
                    encodeShorts(
                        new double[] {0x8000 + 1000, 768},
                        "$P1R",
                        "1024",
                        "$P1G",
                        "8",
                        "$P2R",
                        "1024",
                        "$P2E",
                        "4,0"))))
        .containsExactly(125, 1000);
    assertThat(
            readPoints(
                createSource(
                    encodeShorts(
                        new double[] {1024 + 999, 128},
                        "$P1R",
                        "1000",
                        "$P2R",
                        "256",
                        "$P2E",
                        "4.5,0.1"))))
        .containsExactly(new double[] {999, Math.pow(10, 2.25) * 0.1}, within(1e-12));
  }

  @Test
  void compensatesWithStoredMatrix() throws IOException {
    // True signals (100, 200): FL1 spills 10% into FL2, and FL2 spills 3% into FL1.
    byte[] file = encodeShorts(new double[] {106, 210}, "$SPILLOVER", "2,FL2,FL1,1,0.03,0.1,1");
    assertThat(readPoints(createSource(file))).containsExactly(106, 210);
    assertThat(readPoints(createSource(file).compensate()))
        .containsExactly(new double[] {100, 200}, within(1e-10));
    assertRejected(
        createSource(encodeShorts(new double[2])).compensate().build()::dataset,
        "tube.fcs",
        "no $SPILLOVER");
    assertRejected(
        createSource(encodeShorts(new double[2], "SPILL", "2,FL1,FL2,1,1,1,1")).compensate().build()
            ::dataset,
        "singular");
  }

  @Test
  void readsEscapedDelimiterAndOffsetsInText() throws IOException {
    byte[] file = encodeShorts(new double[] {1, 2}, "$P1S", "CD3/FITC");
    System.arraycopy("       0       0".getBytes(StandardCharsets.US_ASCII), 0, file, 26, 16);
    file[5] = '0';
    assertThat(readPoints(createSource(file).coordinates(List.of("CD4", "CD3/FITC"))))
        .containsExactly(2, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "$MODE|C|list mode",
        "$DATATYPE|A|$DATATYPE",
        "$BYTEORD|3,4,1,2|$BYTEORD",
        "$TOT|999999999999|truncated",
        "$TOT|1|DATA segment",
        "$PAR|99999999|$PAR",
        "$P1b|10|$P1B",
        "$NEXTDATA|900|several data sets",
        "$P1S|CD8|no column 'CD3'",
        "$BEGINDATA|701|HEADER"
      })
  void namesUnsupportedOrInconsistentKeyword(String keyword, String value, String cause)
      throws IOException {
    assertRejected(
        createSource(encodeShorts(new double[4], keyword, value)).build()::dataset,
        "tube.fcs",
        cause);
  }

  @Test
  void capsAtomsAndTiesChannelsToModel() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 8; i++) {
      Path file =
          Files.createDirectories(directory.resolve(i % 2 == 0 ? "train/low" : "train/high"))
              .resolve(i + ".fcs");
      Files.write(
          file,
          encode(
              'F',
              32,
              ByteOrder.LITTLE_ENDIAN,
              random.doubles(i == 0 ? 80_000 : 200, i % 2, i % 2 + 1).toArray()));
    }
    FcsSource source =
        FcsSource.builder(directory.resolve("train"), PLANE)
            .coordinatePattern("CD\\d+")
            .maxAtoms(20)
            .classFromDirectory()
            .build();
    assertThat(source)
        .allMatch(example -> PLANE.measure(example).size() == 20)
        .map(example -> example.getMetadata().get(CloudSource.ATOM_COUNT))
        .contains("40000");
    Model<Label> model = new ClassifierTrainer(PLANE).train(source.classificationDataset());
    assertThat(Fixtures.rebuilt(model.getProvenance(), ClassificationSource.class, directory))
        .hasSize(8);
    Path other =
        Files.write(directory.resolve("other.fcs"), encodeShorts(new double[2], "$P1S", "CD8"));
    assertRejected(
        () ->
            model.predict(
                FcsSource.builder(other, PLANE)
                    .coordinatePattern("CD\\d+")
                    .build()
                    .classificationDataset()),
        "[cd4, cd8]",
        "[cd3, cd4]");
  }
}
