package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.wasserstein.measure.Support;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Dataset;
import org.tribuo.Feature;
import org.tribuo.regression.Regressor;

class HistogramCsvSourceTest {
  private static final MeasureSpace SPACE =
      MeasureSpace.histograms(Support.ofEdges(0, 1, 3, 9), List.of("d0.5", "d2", "d10"))
          .withCovariates(List.of("temp"));
  private static final String CLEAN =
      """
      id,batch,d0.5,d2,d10,temp,y,note
      s1,A,1.5,2000.25,0,0,0.5,fine
      s2,Bé,1,2,3,-4,1.5,fine
      """;

  @TempDir Path folder;

  private HistogramCsvSource.Builder source(String text) throws IOException {
    return source(text.getBytes(StandardCharsets.UTF_8));
  }

  private HistogramCsvSource.Builder source(byte[] bytes) throws IOException {
    return HistogramCsvSource.builder(Files.write(folder.resolve("lab.csv"), bytes), SPACE)
        .id("id")
        .group("batch")
        .targets("y");
  }

  private static void assertIsClean(FileSource source) {
    assertThat(Fixtures.contents(source))
        .map(text -> text.replaceFirst("wasserstein.columns=\\[.*], ", ""))
        .containsExactly(
            "[d0.5=1.5, d2=2000.25, temp=0.0]y=0.5 1.0{name=s1, wasserstein.group=A}",
            "[d0.5=1.0, d10=3.0, d2=2.0, temp=-4.0]y=1.5 1.0{name=s2, wasserstein.group=Bé}");
  }

  static Stream<String> sameContent() {
    return Stream.of(
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('\n', '\r'),
        CLEAN.replace(',', ';').replace("fine", "a, b, c"),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(",", " , "),
        CLEAN.replaceAll("[^,\n]+", "\"$0\"").replace(',', ';'),
        CLEAN.replace("fine", "\"two\nlines, \"\"quoted\"\"\""),
        CLEAN.replace("\n", ",\n\n,,,\n  \n"),
        CLEAN.replace("d2,d10,temp", "D2,d10\u00a0,TEMP"),
        CLEAN.replace("2000.25", "+2.00025E3").replace("-4", "\u22124").replace("é", "e\u0301"),
        "Sieve run; \"March\" batch\n\nbatch,A\n" + CLEAN,
        CLEAN.replace(',', ';').replace('.', ',').replace("d0,5", "d0.5"),
        CLEAN.replace(",note", "").replace("fine", ""),
        "sep=;\n" + CLEAN.replace(',', ';'),
        "y,temp,d10,d2,d0.5,batch,id\n.5,0,0,2000.25,1.5,A,s1\n1.5,-4,3,2,1.,Bé,s2");
  }

  @ParameterizedTest
  @MethodSource("sameContent")
  void readsFilesAsPeopleSaveThem(String text) throws IOException {
    assertIsClean(source(text).build());
    assertIsClean(source(text).binPattern("d[\\d.]+").build());
  }

  @Test
  void readsUtf16AndRefusesOtherEncodingsWhereTheyMatter() throws IOException {
    assertIsClean(source(CLEAN.getBytes(StandardCharsets.UTF_16)).build());
    assertRejected(
        source(CLEAN.getBytes(StandardCharsets.ISO_8859_1)).build()::dataset, "line 3", "UTF-8");
  }

  @Test
  void neverGuessesBetweenAFractionAndThousands() throws IOException {
    String header = "id;batch;d0.5;d2;d10;temp;y\n";
    for (char mark : new char[] {'.', ','}) {
      String open = "a;A;1.500;0;0;0;1\n".replace('.', mark);
      String proof = "b;A;1;0.125;0;0;1\n".replace('.', mark);
      assertRejected(source(header + open).build()::dataset, "line 2", "'d0.5'", "decimalMark");
      for (Dataset<Regressor> settled :
          List.of(
              source(header + open + proof).build().dataset(),
              source(header + open).decimalMark(mark).build().dataset())) {
        assertThat(settled.getExample(0).lookup("d0.5").getValue()).isEqualTo(1.5);
      }
    }
    assertRejected(
        source(header + "a;A;1.500;0;0;0;1\nb;A;1;0,5;0;0;1").build()::dataset,
        "line 2",
        "'1.500'",
        "thousands");
    assertRejected(source(CLEAN).decimalMark(';')::build, "decimalMark");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("1,2,3", "1,,3", "line 3, column 'd2': the cell is blank"),
        arguments("1,2,3", "1,-2,3", "line 3, column 'd2': negative mass"),
        arguments("1,2,3", "1,1e999,3", "line 3, column 'd2': '1e999' is not finite"),
        arguments("1,2,3", "0,0,0", "line 3: total mass is zero"),
        arguments("3,-4,1.5,fine", "3,000,-4,1.5,", "line 3: the row has 9 cells"),
        arguments("1,2,3", "1,3", "line 3: the row has 7 cells"),
        arguments("1.5,2000", "1,5,2000", "line 2: the row has 9 cells"),
        arguments("2000.25", "\"2,000\"", "line 2, column 'd2': '2,000' is not a number"),
        arguments("-4", "", "line 3, column 'temp': the cell is blank"),
        arguments("Bé", "B\0", "line 3, column 'batch': the cell has a line break or another"),
        arguments("Bé", "", "line 3, column 'batch': the cell is blank"),
        arguments("0.5,fine", ",fine", "line 2, column 'y': the cell is blank"),
        arguments("0.5,fine", "0.5,\"fine", "line 2"),
        arguments("id,", "\"i\"d,", "line 1"),
        arguments("temp", "t", "line 1: there is no column 'temp'"),
        arguments("note", "d2", "line 1: the header contains duplicate column 'd2'"),
        arguments(
            "1.5,fine\n", "1.5,fine\nTotal,A,2.5,2002,3,-4,2,\n", "line 4: this row is a summary"),
        arguments(
            "1.5,fine\n",
            "1.5,fine\nMean:,A,1.25,1001.1,1.5,-2,1,\nSD,A,1,1,1,1,1,\n",
            "line 4: this row is a summary"),
        arguments(CLEAN.substring(CLEAN.indexOf("s1")), "", "no rows below the header"),
        arguments(CLEAN, "", "is empty"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void namesTheCauseAndPlaceOfAFault(String from, String to, String message) throws IOException {
    assertRejected(source(CLEAN.replace(from, to)).build()::dataset, "lab.csv", message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NaN",
        "Infinity",
        "n/a",
        "5d",
        "5f",
        "0x10",
        "1 000",
        "1e",
        "-",
        ".",
        "1.2.3",
        "1-e5",
        "0x1p3",
        "-0x1p3",
        "%",
        "<1",
        "1-2",
        "4-",
        "4+"
      })
  void refusesWhatOnlyResemblesANumber(String cell) throws IOException {
    assertRejected(source(CLEAN.replace("-4", cell)).build()::dataset, "line 3", "'" + cell + "'");
  }

  @Test
  void readsEveryDoubleToTheLastBit() throws IOException {
    double[] values =
        new SplittableRandom(1)
            .longs(2000)
            .mapToDouble(Double::longBitsToDouble)
            .filter(Double::isFinite)
            .toArray();
    String rows =
        DoubleStream.of(values)
            .mapToObj(y -> "s,A,1,1,1,0," + y + ",\n")
            .collect(Collectors.joining());
    assertThat(
            Fixtures.list(source(CLEAN + rows).build()).stream()
                .skip(2)
                .mapToDouble(e -> e.getOutput().getValues()[0])
                .toArray())
        .isEqualTo(values);
  }

  @Test
  void patternsNeitherGuessAnOrderNorTakeInTheTarget() throws IOException {
    String units = CLEAN.replace("d0.5,d2,d10", "500nm,1um,2um");
    assertRejected(source(units).binPattern(".*[nu]m").build()::dataset, "order", "by name");
    assertIsClean(source(units).bins(List.of("500nm", "1um", "2um")).build());
    assertIsClean(
        source(CLEAN.replace("d0.5,d2,d10", "-2,-1,0.5")).binPattern("-?[\\d.]+").build());
    assertRejected(
        source(CLEAN).binPattern("d\\d+").build()::dataset, "needs 3 columns", "[d2, d10]");
    assertRejected(source(CLEAN).binPattern("d\\d+|y").build()::dataset, "'y'", "two purposes");
    assertRejected(source(CLEAN).targets("Temp").build()::dataset, "two purposes");
    assertRejected(source(CLEAN).bins(List.of("d2"))::build, "3 bins");
  }

  @Test
  void checksTheExpectedTotal() throws IOException {
    assertRejected(source(CLEAN).expectedTotal(2000).build()::dataset, "line 3", "6.0", "2000");
    assertIsClean(source(CLEAN).expectedTotal(2000).totalTolerance(1).build());
  }

  @Test
  void loadsUnlabelledData() throws IOException {
    Dataset<Regressor> data = source(CLEAN.replace(",y,", ",z,")).targets().build().dataset();
    assertThat(data.getOutputInfo().getUnknownCount()).isEqualTo(2);
  }

  @Test
  void provenanceRebuildsTheSourceAndTellsContentsApart() throws IOException {
    FileSourceProvenance provenance = source(CLEAN).binPattern("d[\\d.]+").build().getProvenance();
    assertIsClean(Fixtures.rebuilt(provenance, HistogramCsvSource.class, folder));
    assertThat(
            source(CLEAN.replace("-4", "4"))
                .binPattern("d[\\d.]+")
                .build()
                .getProvenance()
                .getInstanceValues())
        .isNotEqualTo(provenance.getInstanceValues());
  }

  @Test
  void aTransformOfOneDatasetLeavesTheSourceAlone() throws IOException {
    FileSource source = source(CLEAN).build();
    source.iterator().next().set(new Feature("d2", 7));
    assertIsClean(source);
  }
}
