package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import dev.wasserstein.internal.layout.SourceColumns;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.regression.AutoTrainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.evaluation.RegressionEvaluator;

class TableLayoutTest {
  private static final MeasureSpace SPACE =
      MeasureSpace.histograms(Grid.of(3), List.of("a", "b", "c"));
  private static final String ROWS =
      "id,a,b,c\ns1,10.5,3.25,7\ns2,2.5,18.5,1\ns3,6.25,4,31\ns4,1,9.75,2\ns5,14,2.5,5\ns6,3.75,7,11\n";

  @TempDir Path directory;

  private HistogramCsvSource.Builder createSource(String text, MeasureSpace space)
      throws IOException {
    return HistogramCsvSource.builder(Files.writeString(directory.resolve("t.csv"), text), space);
  }

  private List<double[]> readMasses(HistogramCsvSource.Builder source) {
    return CaseFilesTest.listMasses(source.build());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a b c\n1 20 3\n40 5 6",
        "  a \t b   c \n  1   20\t3\n 40 5 6\n",
        "# run 7\n# a b c\n1 20 3\n40 5 6",
        "#a,b,c\n1,20,3\n40,5,6",
        "# a b c\n1 1 20 3\n2 40 5 6",
        "\"a\" \"b\" \"c\"\n\"1\" 1 20 3\n\"2\" 40 5 6",
        "\"a\",\"b\",\"c\"\n\"1\",1,20,3\n\"2\",40,5,6",
        "\"\",\"a\",\"b\",\"c\"\n\"x\",1,20,3\n\"y\",40,5,6",
        "Plot of a b c\na;b;c\n1,0 %;20%;3\n40;5;6"
      })
  void readsSeparatorsCommentsAndRowNames(String text) throws IOException {
    assertThat(readMasses(createSource(text, SPACE)))
        .containsExactly(new double[] {1, 20, 3}, new double[] {40, 5, 6});
  }

  @Test
  void extraCellInEveryRowNeedsOption() throws IOException {
    HistogramCsvSource.Builder source = createSource("a,b,c\n1,5,20,3\n2,5,5,6\n", SPACE);
    assertRejected(source.build()::dataset, "line 2", "4 cells", "rowNames");
    assertThat(readMasses(source.rowNames()).getFirst()).containsExactly(5, 20, 3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7,1.5,20,3\n8,40,5,6",
        "7;1,5;20;3\n8;40;5;6",
        "# comment, here\n7 1.5 20 3\n8 40 5 6"
      })
  void readsColumnsByPosition(String text) throws IOException {
    assertRejected(createSource(text, SPACE).build()::dataset, "no column 'a'");
    HistogramCsvSource.Builder source = createSource(text, SPACE).noHeader().targets("1");
    assertThat(readMasses(source))
        .containsExactly(new double[] {1.5, 20, 3}, new double[] {40, 5, 6});
    assertThat(source.build())
        .extracting(example -> example.getOutput().getValues()[0])
        .containsExactly(7.0, 8.0);
    assertThat(readMasses(source.bins(List.of("4", "3", "2"))).getFirst())
        .containsExactly(3, 20, 1.5);
  }

  @Test
  void readsImagesOfOneRowEach() throws IOException {
    int size = 128 * 128;
    String header =
        IntStream.range(0, size)
            .mapToObj(i -> "p" + i)
            .collect(Collectors.joining(",", "y,", "\n"));
    String row =
        IntStream.range(0, size)
            .mapToObj(i -> Integer.toString(i % 7))
            .collect(Collectors.joining(",", "1,", "\n"));
    HistogramCsvSource.Builder source =
        createSource(header + row, MeasureSpace.histograms(Grid.of(128, 128)))
            .binPattern("p\\d+")
            .targets("y");
    assertThat(readMasses(source).getFirst())
        .isEqualTo(IntStream.range(0, size).mapToDouble(i -> i % 7).toArray());
    assertThatIllegalArgumentException()
        .isThrownBy(source.targets("z").build()::dataset)
        .withMessageContaining("no column 'z'")
        .satisfies(e -> assertThat(e.getMessage()).hasSizeLessThan(600));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "All,38,45,57",
        "Avg,6.3,7.5,9.5",
        "Gesamt,38,45,57",
        "Mittel,6.333333,7.5,9.5",
        ",6.33,7.5,9.5",
        "Max,14,18.5,31",
        "Median,5,5.5,6",
        "count,6,6,6\nmean,6.33,7.5,9.5\n25%,2.8,3.4,2.75"
      })
  void recognizesSummaryRows(String footer) throws IOException {
    assertRejected(createSource(ROWS + footer, SPACE).build()::dataset, "line 8:", "summary");
    assertThat(createSource(ROWS + footer, SPACE).summaryRows(SummaryRows.SKIP).build()).hasSize(6);
  }

  @Test
  void recognizesTotalAboveItsRows() throws IOException {
    String text = ROWS.replace("c\n", "c\nTotal,38,45,57\n");
    assertRejected(createSource(text, SPACE).build()::dataset, "line 2:", "summary");
    assertThat(createSource(text, SPACE).summaryRows(SummaryRows.SKIP).build()).hasSize(6);
  }

  @Test
  void randomSmallIntegersAreNotSummaries() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 200; trial++) {
      int rowCount = random.nextInt(2, 40);
      String rows =
          Stream.generate(() ->
                  "all,"
                      + random.nextInt(1, 6)
                      + ","
                      + random.nextInt(5)
                      + ","
                      + random.nextInt(20)
                      + "\n")
              .limit(rowCount)
              .collect(Collectors.joining());
      assertThat(createSource("gate,a,b,c\n" + rows, SPACE).binValues(BinValues.MASSES).build())
          .hasSize(rowCount);
    }
  }

  @Test
  void convertsFallingCurvesAndAcceptsMonotoneMasses() throws IOException {
    HistogramCsvSource.Builder source = createSource("a,b,c\n100,70,20\n100,40,0\n", SPACE);
    assertRejected(source.build()::dataset, "cumulative");
    assertThat(readMasses(source.binValues(BinValues.CUMULATIVE)))
        .containsExactly(new double[] {30, 50, 20}, new double[] {60, 40, 0});
    assertThat(createSource("a,b,c\n10,30,60\n5,15,80\n0,0,100\n", SPACE).build()).hasSize(3);
  }

  @Test
  void encodesCategoriesAndImputesWithIndicator() throws IOException {
    String text = "a,b,c,soil,water\n1,2,1,Clay,0.25\n1,2,1,sand,NA\n";
    MeasureSpace space =
        SPACE.withCategories("soil", List.of("clay", "sand")).withImputation("water", 0.5);
    assertThat(createSource(text, space).build())
        .map(space::covariates)
        .containsExactly(new double[] {1, 0, 0.25, 0}, new double[] {0, 1, 0.5, 1});
    assertRejected(
        createSource(text.replace("sand", "silt"), space).build()::dataset,
        "line 3, column 'soil'",
        "'silt'",
        "[clay, sand]");
    assertRejected(
        createSource(text, SPACE.withCovariates(List.of("water"))).build()::dataset,
        "line 3",
        "withImputation");
    assertRejected(
        createSource(text, SPACE.withCovariates(List.of("soil"))).build()::dataset,
        "line 2",
        "withCategories");
  }

  @Test
  void equalHistogramsTrainOnTheirCovariates() throws IOException {
    MeasureSpace space = SPACE.withCovariates(List.of("t"));
    String rows =
        IntStream.range(0, 20)
            .mapToObj(i -> "1,2,1," + i + "," + 2 * i + "\n")
            .collect(Collectors.joining());
    Dataset<Regressor> data =
        createSource("a,b,c,t,y\n" + rows, space).targets("y").build().dataset();
    assertThat(
            new RegressionEvaluator()
                .evaluate(new AutoTrainer(space).train(data), data)
                .averageR2())
        .isGreaterThan(0.95);
  }

  @Test
  void reportsSkippedFilesAndRejectsOtherTables() throws IOException {
    Files.writeString(directory.resolve("a.csv"), "CD3,CD4\n1,2\n");
    Path notes =
        Files.writeString(directory.resolve("notes.txt"), "CD3 was measured in 2024, twice.\n");
    Path other = Files.writeString(directory.resolve("plot.pdf"), "");
    CloudSource.Builder<CloudFolderSource> source =
        CloudFolderSource.builder(directory, MeasureSpace.pointClouds(2))
            .coordinatePattern("CD\\d+");
    assertThat(source.build().getReport())
        .isEqualTo(new ReadReport(1, 0, 0, List.of(notes, other), List.of("CD3", "CD4")));
    Files.writeString(notes, "1.5 2\n");
    assertRejected(source.build()::dataset, "notes.txt", "noHeader");
  }

  @ParameterizedTest
  @CsvSource({"t.csv,binary", "t.csv.gz,gzip", "t.xlsx,workbook"})
  void namesCauseForBinaryContent(String name, String cause) throws IOException {
    Path file =
        Files.write(directory.resolve(name), new byte[] {'P', 'K', 3, 4, 0, 0, 1, -7, 0, 20});
    assertRejected(HistogramCsvSource.builder(file, SPACE).build()::dataset, name, cause);
  }

  @Test
  void provenanceWithoutColumnsOrNewOptionsOpens() throws IOException {
    Map<String, Provenance> fields = new HashMap<>();
    createSource(ROWS, SPACE)
        .build()
        .getProvenance()
        .forEach(field -> fields.put(field.getA(), field.getB()));
    fields
        .keySet()
        .retainAll(Set.of("class-name", "host-short-name", "content-hash", "path", "space"));
    FileSourceProvenance provenance = new FileSourceProvenance(fields);
    assertThat(SourceColumns.find(provenance).names()).isEmpty();
    assertThat(Fixtures.rebuilt(provenance, HistogramCsvSource.class, directory)).hasSize(6);
  }
}
