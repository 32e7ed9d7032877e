package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tribuo.Dataset;
import org.tribuo.MutableDataset;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

class DatasetFileTest {
  private static final Grid GRID = Grid.of(3, 4);
  private static final MeasureSpace SPACE = MeasureSpace.histograms(GRID);
  private static final List<Measure> MEASURES = Fixtures.histograms(GRID, 10, 1);
  private static final DistanceTarget TARGET =
      DistanceTarget.costs(Map.of("a", MEASURES.get(0), "b", MEASURES.get(1)), 1);

  @TempDir Path folder;

  private Dataset<Regressor> reloaded(MeasureSpace space, Dataset<Regressor> data)
      throws IOException {
    new DatasetFile(space, data).save(folder.resolve("data"));
    DatasetFile loaded = DatasetFile.load(folder.resolve("data"));
    assertThat(loaded.space()).isEqualTo(space);
    assertThat(Fixtures.contents(loaded.dataset())).isEqualTo(Fixtures.contents(data));
    return loaded.dataset();
  }

  @Test
  void histogramsAndCloudsKeepTheirPotentialsAndProvenance() throws IOException {
    MeasureSpace clouds = MeasureSpace.pointClouds(2).withAxisTransforms(AxisTransform.log());
    for (MeasureSpace space : List.of(SPACE, clouds)) {
      List<Measure> measures = space == SPACE ? MEASURES : Fixtures.clouds(2, 10, 1);
      DistanceTarget target =
          DistanceTarget.costs(
              Map.of("a", space.transform(measures.get(0)), "b", space.transform(measures.get(1))),
              1);
      Dataset<Regressor> data = target.label(space, measures);
      data.getExample(2).setWeight(0.3f);
      data.getExample(2).setMetadataValue(Groups.KEY, 7);
      Dataset<Regressor> loaded = reloaded(space, data);
      assertThat(loaded.getProvenance()).isEqualTo(data.getProvenance());
      assertThat(loaded)
          .allSatisfy(e -> assertThat(target.carriedLabel(e, space.measure(e), "b")).isPresent());
    }
    assertThat(folder.toFile().list()).containsExactly("data");
  }

  @Test
  void savesViewsAndUnlabelledExamples() throws IOException {
    Dataset<Regressor> view = Folds.of(SPACE, TARGET.label(SPACE, MEASURES), 2).test(1);
    assertThat(reloaded(SPACE, view).getSourceProvenance()).isEqualTo(view.getProvenance());
    Dataset<Regressor> unlabelled =
        new MutableDataset<>(
            List.of(SPACE.example(MEASURES.get(0))),
            Datasets.provenance(MEASURES),
            new RegressionFactory());
    assertThat(reloaded(SPACE, unlabelled).getOutputInfo().getUnknownCount()).isOne();
  }

  @Test
  void refusesAFileThatIsCutOffAlteredOrForeign() throws IOException {
    Path file = folder.resolve("data");
    new DatasetFile(SPACE, TARGET.label(SPACE, MEASURES)).save(file);
    byte[] whole = Files.readAllBytes(file);
    for (int at = 0; at < whole.length; at += 211) {
      byte[] altered = whole.clone();
      altered[at] ^= 4;
      for (byte[] bytes : List.of(altered, Arrays.copyOf(whole, at))) {
        Files.write(file, bytes);
        assertThatIOException()
            .isThrownBy(() -> DatasetFile.load(file))
            .withMessageContaining(file.toString());
      }
    }
  }

  @Test
  void aFailedSaveLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("data"), "old");
    DatasetFile mismatched =
        new DatasetFile(MeasureSpace.pointClouds(2), TARGET.label(SPACE, MEASURES));
    assertRejected(() -> mismatched.save(file), "example 0");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("data");
  }
}
