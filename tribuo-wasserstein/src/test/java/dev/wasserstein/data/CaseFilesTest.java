package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.internal.model.ModelExporter;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.regression.AutoTrainer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.regression.Regressor;

/** Synthetic files in the forms in which users and instruments save them. */
class CaseFilesTest {
  private static final MeasureSpace SPACE =
      MeasureSpace.histograms(Grid.of(4)).withCovariates(List.of("water"));
  private static final MeasureSpace FIVE_BINS =
      MeasureSpace.histograms(Support.ofEdges(1, 2, 4, 8, 16, 32));
  private static final MeasureSpace PLANE = MeasureSpace.pointClouds(2);
  private static final List<String> MICRO_BINS =
      List.of("1 \u00b5m", "2 \u00b5m", "5 \u00b5m", "10 \u00b5m");

  @TempDir Path directory;

  static Path locate(String name) {
    try {
      return Path.of(
          Objects.requireNonNull(CaseFilesTest.class.getResource("cases/" + name)).toURI());
    } catch (java.net.URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static HistogramCsvSource.Builder createBase(String name) {
    return HistogramCsvSource.builder(locate(name), SPACE)
        .id("sample")
        .group("batch")
        .targets("strength");
  }

  private static HistogramCsvSource.Builder createSource(String name) {
    return createBase(name).binPattern("\\d+ um");
  }

  private static void assertEqualsClean(HistogramCsvSource.Builder source) {
    assertThat(Fixtures.contents(source.build()))
        .hasSize(6)
        .isEqualTo(Fixtures.contents(createSource("clean.csv").build()));
  }

  private static HistogramCsvSource.Builder createMicroSource(String name) {
    return createBase(name)
        .bins(MICRO_BINS)
        .recordedColumns(List.of("1 um", "2 um", "5 um", "10 um"));
  }

  static List<double[]> listMasses(FileSource source) {
    return Fixtures.list(source).stream()
        .map(example -> source.space().measure(example).givenMasses())
        .toList();
  }

  private static void assertInstrumentHistograms(FileSource source, double... targets) {
    assertThat(listMasses(source))
        .containsExactly(new double[] {10, 40, 30, 15, 5}, new double[] {5, 15, 30, 40, 10});
    assertThat(
            Fixtures.list(source).stream()
                .mapToDouble(example -> example.getOutput().getValues()[0])
                .toArray())
        .containsExactly(targets);
  }

  private CloudSource.Builder<CloudFolderSource> createCloudSource(String name) {
    return CloudFolderSource.builder(locate(name), PLANE).coordinatePattern("CD\\d+");
  }

  @Test
  void readsCleanFile() {
    assertThat(Fixtures.contents(createSource("clean.csv").build()))
        .hasSize(6)
        .first()
        .isEqualTo(
            "[0=20.5, 1=60.0, 2=9.5, 3=10.0, water=0.45]strength=1231.2 1.0{name=Alpha, wasserstein.columns=[1 um, 2 um, 5 um, 10 um], wasserstein.group=North, wasserstein.shape=4}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"book.xlsx", "hist.csv.gz", "r_write_table.csv", "percent.csv"})
  void readsOtherFormats(String name) {
    assertEqualsClean(createSource(name));
  }

  @Test
  void comparesNamesInNfkc() {
    assertEqualsClean(createMicroSource("greek_mu.csv"));
  }

  @Test
  void namesEncodingWhereRequestedColumnNeedsIt() {
    assertRejected(
        createMicroSource("cp1252_micro.csv").build()::dataset,
        "cp1252_micro.csv, line 1",
        "encoding",
        "UTF-8",
        "charset");
    assertEqualsClean(
        createMicroSource("cp1252_micro.csv").charset(Charset.forName("windows-1252")));
    HistogramCsvSource.Builder smps =
        HistogramCsvSource.builder(locate("smps-latin1-header.txt"), FIVE_BINS)
            .binPattern("[\\d.]+");
    assertInstrumentHistograms(smps.targets("Median(nm)").build(), 30.1, 55.2);
    assertRejected(
        smps.targets("Total Conc.(#/cm\u00b3)").build()::dataset, "line 5", "encoding", "charset");
    assertInstrumentHistograms(smps.charset(StandardCharsets.ISO_8859_1).build(), 25, 25);
  }

  @Test
  void suggestsAndReadsSamplesInColumns() {
    assertRejected(
        createSource("transposed.csv").build()::dataset,
        "transposed.csv, line",
        "set samplesInColumns");
    assertEqualsClean(createSource("transposed.csv").samplesInColumns());
    HistogramCsvSource.Builder smps =
        HistogramCsvSource.builder(locate("smps-samples-as-columns.txt"), FIVE_BINS)
            .binPattern("[\\d.]+")
            .targets("Median(nm)");
    assertRejected(smps.build()::dataset, "set samplesInColumns");
    assertInstrumentHistograms(smps.samplesInColumns().build(), 30.1, 55.2);
  }

  @Test
  void rejectsAndConvertsCumulativeCurves() throws IOException {
    assertRejected(
        createSource("cumulative.csv").build()::dataset, "line 2", "monotone", "binValues");
    FileSource source = createSource("cumulative.csv").binValues(BinValues.CUMULATIVE).build();
    assertThat(
            Fixtures.contents(
                Fixtures.rebuilt(source.getProvenance(), HistogramCsvSource.class, directory)))
        .isEqualTo(Fixtures.contents(createSource("clean.csv").build()));
    assertThat(
            listMasses(createSource("cumulative.csv").binValues(BinValues.MASSES).build())
                .getFirst())
        .containsExactly(20.5, 80.5, 90, 100);
    assertRejected(
        createSource("clean.csv").binValues(BinValues.CUMULATIVE).build()::dataset, "not monotone");
  }

  @Test
  void blankBinNeedsOption() {
    assertRejected(
        createSource("blank_zero.csv").build()::dataset, "line 5, column '1 um'", "blankAsZero");
    assertEqualsClean(createSource("blank_zero.csv").blankAsZero());
  }

  @Test
  void skipsAndCountsMissingTargets() {
    assertThatIllegalArgumentException()
        .isThrownBy(createSource("r_na_target.csv").build()::dataset)
        .withMessageContainingAll("line 4", "skipMissingTargets")
        .withMessageNotContaining("write 0");
    FileSource source = createSource("r_na_target.csv").skipMissingTargets().build();
    assertThat(source).hasSize(5);
    assertThat(source.getReport().missingTargetCount()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "mean_after_pandas_index.csv,8,1",
    "mean_unlabelled.csv,8,1",
    "std_dev_row.csv,8,1",
    "subtotals_grand.csv,4,4"
  })
  void rejectsOrSkipsSummaryRows(String name, int line, long count) {
    assertRejected(
        createSource(name).build()::dataset,
        name + ", line " + line + ":",
        "summary",
        "summaryRows");
    assertRejected(
        HistogramCsvSource.builder(locate(name), MeasureSpace.histograms(Grid.of(4)))
                .binPattern("\\d+ um")
                .build()
            ::dataset,
        "line " + line + ":",
        "summary");
    assertEqualsClean(createSource(name).summaryRows(SummaryRows.SKIP));
    assertThat(
            createSource(name).summaryRows(SummaryRows.SKIP).build().getReport().summaryRowCount())
        .isEqualTo(count);
  }

  @Test
  void sampleNamedMeanIsData() {
    assertThat(listMasses(createSource("sample_named_mean.csv").build()))
        .containsExactlyElementsOf(listMasses(createSource("clean.csv").build()));
    assertThat(createSource("subtotals_grand.csv").summaryRows(SummaryRows.KEEP).build())
        .hasSize(10);
  }

  @Test
  void modelRejectsOtherBinsAfterSaving() throws IOException {
    Dataset<Regressor> clean = createSource("clean.csv").build().dataset();
    Model<Regressor> trained = new AutoTrainer(SPACE).train(clean);
    FileSource other = createSource("other_bin_sizes.csv").build();
    for (Model<Regressor> model :
        List.of(trained, Model.deserialize(trained.serialize()).castModel(Regressor.class))) {
      assertThat(model.predict(createSource("book.xlsx").build())).hasSize(6);
      assertRejected(
          () -> model.predict(other.dataset()),
          "[100 um, 200 um",
          "differ from those in training",
          "[1 um, 2 um");
      assertRejected(() -> model.predict(other.iterator().next()), "recordedColumns");
      assertThat(model.predict(createMicroSource("greek_mu.csv").build())).hasSize(6);
    }
    assertThat(ModelExporter.export(trained, "com.example", 1, false).getMetadataPropsList())
        .filteredOn(entry -> entry.getKey().equals("wasserstein.columns"))
        .extracting(entry -> entry.getValue())
        .containsExactly("1 um\n2 um\n5 um\n10 um");
  }

  @Test
  void readsSecondHeaderRowOfBinEdges() {
    HistogramCsvSource.Builder source =
        HistogramCsvSource.builder(locate("mastersizer-two-row-header.csv"), FIVE_BINS)
            .binPattern("[\\d.]+")
            .targets("Obscuration");
    assertInstrumentHistograms(source.build(), 11.5, 12.5);
    assertInstrumentHistograms(source.id("Sample Name").keep("Operator Notes").build(), 11.5, 12.5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"numpy_header.csv", "space_separated.csv"})
  void readsNumpyHeaderAndSpaces(String name) {
    assertThat(createCloudSource(name).build())
        .map(PLANE::measure)
        .containsExactly(Measure.uniform(new double[][] {{1.5, 2}}));
  }

  @Test
  void findsImageJSummaryBelowRowThatEqualsMean() {
    assertRejected(createCloudSource("imagej_summary.csv").build()::dataset, "line 5", "summary");
    FileSource source =
        createCloudSource("imagej_summary.csv").summaryRows(SummaryRows.SKIP).build();
    assertThat(PLANE.measure(source.iterator().next()).support().coordinates())
        .containsExactly(100.5, 200, 300.5, 800, 200.5, 500);
  }

  @Test
  void readsGzipAndTextFilesOfDirectory() {
    List<Example<Regressor>> clouds = Fixtures.list(createCloudSource("mixed").build());
    assertThat(clouds)
        .extracting(example -> example.getMetadata().get(Example.NAME))
        .containsExactly("a", "b", "c");
    assertThat(clouds)
        .map(PLANE::measure)
        .containsOnly(PLANE.measure(clouds.getFirst()))
        .allMatch(cloud -> cloud.size() == 4);
  }

  private static ImageFolderSource.Builder createImageSource(String name) throws IOException {
    BufferedImage reference =
        ImageIO.read(
            locate(name.contains("_123") ? "images/png4_trns_1230.png" : "images/grey.png")
                .toFile());
    return ImageFolderSource.builder(
        locate("images/" + name),
        MeasureSpace.histograms(Grid.of(reference.getHeight(), reference.getWidth())));
  }

  private static double[] readImage(String name) throws IOException {
    return listMasses(createImageSource(name).build()).getFirst();
  }

  @ParameterizedTest
  @ValueSource(strings = {"cmyk.jpg", "exif6.jpg", "mpo.jpg"})
  void readsJpegAsDisplayed(String name) throws IOException {
    assertThat(readImage(name)).containsExactly(readImage("grey.png"), within(8.0));
  }

  @Test
  void invertingTwelveBitsNeedsWhiteLevel() throws IOException {
    ImageFolderSource.Builder source = createImageSource("twelve_bit_invert.png").invert();
    assertRejected(source.build()::dataset, "twelve_bit_invert.png", "ambiguous", "whiteLevel");
    assertThat(listMasses(source.whiteLevel(4080).build()).getFirst())
        .containsExactly(readImage("grey.png"), within(0.5));
  }

  @ParameterizedTest
  @CsvSource({
    "tif_extra_unspecified_1234.tif,4",
    "tif_premultiplied_1234.tif,4",
    "png4_trns_1230.png,0"
  })
  void readsExtraChannels(String name, double last) throws IOException {
    double[] masses = readImage(name);
    assertThat(DoubleStream.of(masses).map(mass -> mass / masses[0]).toArray())
        .containsExactly(new double[] {1, 2, 3, last}, within(1e-9));
  }

  @Test
  void rejectsHalfFloats() throws IOException {
    assertRejected(
        createImageSource("tifhalf_1234.tif").build()::dataset, "pixel format", "16-bit");
  }
}
