package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.classification.ClassifierTrainer;
import dev.wasserstein.measure.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.classification.Label;
import org.tribuo.classification.baseline.DummyClassifierTrainer;

class ClassificationSourceTest {
  private static final MeasureSpace BINS = MeasureSpace.histograms(Grid.of(2), List.of("a", "b"));
  private static final MeasureSpace LINE = MeasureSpace.pointClouds(1);

  @TempDir Path directory;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Files.writeString(directory.resolve(name), text);
  }

  private static List<String> listClasses(Iterable<Example<Label>> examples) {
    return StreamSupport.stream(examples.spliterator(), false)
        .map(example -> example.getOutput().getLabel())
        .toList();
  }

  @Test
  void classColumnTrainsStratifiesAndRebuildsFromProvenance() throws IOException {
    String rows =
        IntStream.range(0, 24)
            .mapToObj(i -> i % 2 == 0 ? (40 + i) + ",3,fine\n" : "3," + (40 + i) + ",coarse\n")
            .collect(Collectors.joining());
    Dataset<Label> data =
        HistogramCsvSource.builder(write("soil.csv", "a,b,Soil\n" + rows), BINS)
            .classColumn("soil")
            .build()
            .classificationDataset();
    Model<Label> model = new ClassifierTrainer(BINS).train(data);

    assertThat(model.predict(data))
        .extracting(prediction -> prediction.getOutput().getLabel())
        .isEqualTo(listClasses(data))
        .startsWith("fine", "coarse");
    assertThat(
            Folds.stratify(BINS, data, 2)
                .predictHeldOut(DummyClassifierTrainer.createMostFrequentTrainer()))
        .hasSize(24);
    assertThat(
            listClasses(
                Fixtures.rebuilt(model.getProvenance(), ClassificationSource.class, directory)))
        .isEqualTo(listClasses(data));
  }

  @Test
  void cloudsTakeClassesFromRowsTargetFilesAndDirectories() throws IOException {
    Path points = write("points.csv", "id,x,kind\nu,1,ill\nv,2,well\nu,3,ill\n");
    assertThat(
            listClasses(
                PointCsvSource.builder(points, LINE)
                    .coordinates(List.of("x"))
                    .classColumn("kind")
                    .build()
                    .classificationSource()))
        .containsExactly("ill", "well");

    write("clouds/ill/u.csv", "x\n1\n");
    write("clouds/well/site/v.csv", "x\n2\n");
    Supplier<CloudSource.Builder<CloudFolderSource>> clouds =
        () ->
            CloudFolderSource.builder(directory.resolve("clouds"), LINE).coordinates(List.of("x"));
    assertThat(listClasses(clouds.get().classFromDirectory().build().classificationDataset()))
        .containsExactly("ill", "well");
    Path targets = write("targets.csv", "id,kind\nill/u,A\nwell/site/v,B\n");
    assertThat(
            listClasses(
                clouds
                    .get()
                    .targetFile(targets)
                    .classColumn("kind")
                    .build()
                    .classificationDataset()))
        .containsExactly("A", "B");
    assertThat(clouds.get().build().classificationDataset().getOutputInfo().getUnknownCount())
        .isEqualTo(2);

    write("clouds/w.csv", "x\n2\n");
    assertRejected(
        clouds.get().classFromDirectory().build()::classificationDataset, "w.csv", "subdirectory");
    assertRejected(clouds.get().classFromDirectory().classColumn("kind")::build, "classColumn");
    assertRejected(
        HistogramCsvSource.builder(points, BINS).classFromDirectory()::build, "classFromDirectory");
  }

  @Test
  void contentHashCoversClasses() throws IOException {
    List<Object> hashes = new ArrayList<>();
    for (String name : List.of("fine", "coarse")) {
      hashes.add(
          HistogramCsvSource.builder(write("soil.csv", "a,b,soil\n1,2," + name), BINS)
              .classColumn("soil")
              .build()
              .getProvenance()
              .getInstanceValues());
    }
    assertThat(hashes).doesNotHaveDuplicates();
  }
}
