package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

class CloudSourceTest {
  private static final MeasureSpace SPACE =
      MeasureSpace.pointClouds(2).withCovariates(List.of("age"));
  private static final MeasureSpace LINE = MeasureSpace.pointClouds(1);
  private static final String POINTS =
      "id,w,x10,x2,age,y\nb,2,1,5,0,7\na,1,0,-1,30,8\nb,0.5,3,4,0,7\n";
  private static final String TARGETS = "id,y,age\nother,,\na,8,30\nb,7,0\n";

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private CloudSource.Builder<PointCsvSource> points(String text) throws IOException {
    return PointCsvSource.builder(write("points.csv", text), SPACE)
        .coordinatePattern("x\\d+")
        .mass("w")
        .targets("y");
  }

  private static void assertHoldsTheClouds(FileSource source, String... order) {
    List<Example<Regressor>> examples = Fixtures.list(source);
    assertThat(examples)
        .extracting(e -> e.getMetadata().get(Example.NAME))
        .containsExactly((Object[]) order);
    Example<Regressor> a = examples.get(List.of(order).indexOf("a"));
    Example<Regressor> b = examples.get(List.of(order).indexOf("b"));
    assertThat(SPACE.measure(a)).isEqualTo(Measure.uniform(new double[][] {{-1, 0}}));
    assertThat(SPACE.measure(b))
        .isEqualTo(Measure.of(new double[][] {{5, 1}, {4, 3}}, new double[] {2, 0.5}));
    assertThat(List.of(a, b))
        .extracting(e -> e.getOutput().getValues()[0])
        .containsExactly(8.0, 7.0);
    assertThat(List.of(a, b))
        .extracting(e -> e.lookup("age").getValue())
        .containsExactly(30.0, 0.0);
  }

  @Test
  void readsCloudsWhoseRowsAreApart() throws IOException {
    assertHoldsTheClouds(points(POINTS).build(), "b", "a");
    FileSource joined =
        points(POINTS.replace("age,y", "c,d")).targetFile(write("t.csv", TARGETS)).build();
    assertHoldsTheClouds(
        Fixtures.rebuilt(joined.getProvenance(), PointCsvSource.class, folder), "b", "a");
  }

  @Test
  void namesTheLineOfAFault() throws IOException {
    assertRejected(
        points(POINTS.replace("4,0,7", "4,0,9")).build()::dataset, "line 4", "'b'", "line 2");
    assertRejected(
        points(POINTS.replace("a,1", "a,0")).build()::dataset, "line 3", "'a'", "mass is zero");
    assertRejected(points(POINTS.replace("a,1", ",1")).build()::dataset, "line 3", "'id'", "blank");
    assertRejected(
        points(POINTS).targetFile(write("t.csv", TARGETS.replace("a,8", "c,8"))).build()::dataset,
        "points.csv, line 3",
        "t.csv has no row with the id 'a'");
    assertRejected(
        points(POINTS).targetFile(write("t.csv", TARGETS + "a,9,30")).build()::dataset,
        "t.csv, line 5",
        "line 3 too");
    assertRejected(
        PointCsvSource.builder(write("p.csv", POINTS), LINE.withAxisTransforms(AxisTransform.log()))
                .coordinates(List.of("x2"))
                .build()
            ::dataset,
        "line 3, column 'x2'",
        "positive");
    assertRejected(PointCsvSource.builder(folder, LINE)::build, "by name or by pattern");
  }

  @Test
  void readsAFolderWhoseFilesDifferInForm() throws IOException {
    write("b.CSV", "x10;x2;w\n1;5;2\n3;4;0.5\n");
    write("a.tsv", "w\tx2\tx10\n1\t-1\t0\n");
    write("._a.csv", "left by a file manager");
    write("notes.txt", "not a cloud");
    CloudSource.Builder<CloudFolderSource> source =
        CloudFolderSource.builder(folder, SPACE).coordinatePattern("x\\d+").mass("w").targets("y");
    assertRejected(source.build()::dataset, "needs a targetFile");
    source.targetFile(write("targets.csv", TARGETS));
    assertHoldsTheClouds(
        Fixtures.rebuilt(source.build().getProvenance(), CloudFolderSource.class, folder),
        "a",
        "b");
    write("b.CSV", "x11,x2,w\n1,5,2\n");
    assertRejected(source.build()::dataset, "b.CSV, line 1", "no column 'x10'");
  }

  private CloudSource.Builder<CloudFolderSource> line(
      String name, IntFunction<String> row, int rows) throws IOException {
    write(
        "line/" + name,
        IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", "x,w\n", "")));
    return CloudFolderSource.builder(folder.resolve("line"), LINE).coordinates(List.of("x"));
  }

  @Test
  void refusesAnUnlabelledRowOfTotals() throws IOException {
    assertRejected(
        line("a.csv", i -> (i < 10 ? i : 45) + ",1", 11).build()::dataset, "line 12", "summary");
    assertThat(line("a.csv", i -> i + ",1", 4).build()).as("0 + 1 + 2 is 3 by chance").hasSize(1);
  }

  @Test
  void aCapKeepsTheTrueCountAndDependsOnTheSeedAlone() throws IOException {
    CloudSource.Builder<CloudFolderSource> source = line("b.csv", i -> i + ",1", 1000).maxAtoms(50);
    List<String> alone = Fixtures.contents(source.build());
    Example<Regressor> example = source.build().iterator().next();
    assertThat(LINE.measure(example).support().coordinates()).hasSize(50).doesNotHaveDuplicates();
    assertThat(LINE.measure(example).givenMasses()).containsOnly(new double[] {20}, within(1e-12));
    assertThat(example.getMetadataValue(CloudSource.ATOM_COUNT)).contains("1000");

    line("a.csv", i -> i + ",1", 50);
    List<String> both = Threads.limit(4, () -> Fixtures.contents(source.build()));
    assertThat(both)
        .isEqualTo(Threads.limit(1, () -> Fixtures.contents(source.build())))
        .endsWith(alone.get(0));
    assertThat(Fixtures.contents(source.seed(2).build()))
        .startsWith(both.get(0))
        .doesNotContain(alone.get(0));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 400})
  void cappedCloudsHaveTheRightMeanOnAverage(double lastMass) {
    double sum = 0;
    for (int seed = 0; seed < 1000; seed++) {
      AtomSample sample = new AtomSample(1, 25, seed, new AtomicLong());
      for (int i = 0; i <= 200; i++) {
        sample.add(new double[] {i}, i == 200 ? lastMass : 1);
      }
      sum += sample.measure().mean()[0];
    }
    // One sample's mean has a deviation of about 11, so the average has one of about 0.35.
    assertThat(sum / 1000).isCloseTo((19_900 + 200 * lastMass) / (200 + lastMass), within(1.2));
  }

  @Test
  void refusesToOutgrowTheHeap() {
    AtomSample sample =
        new AtomSample(1, 10, 1, new AtomicLong(Runtime.getRuntime().maxMemory() / 2));
    assertRejected(() -> sample.add(new double[1], 1), "heap", "maxAtoms");
  }

  @Test
  void rejectsMistypedIdButNotDistinctCase() throws IOException {
    assertRejected(
        points(POINTS.replace("b,0.5", "B,0.5")).build()::dataset, "line 4", "'B' and 'b'");
    assertThat(points(POINTS.replace("a,1", "B,1")).build()).hasSize(2);
  }
}
