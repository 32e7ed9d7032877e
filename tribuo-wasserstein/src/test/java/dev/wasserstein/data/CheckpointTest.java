package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.oracle.labs.mlrg.olcut.config.ConfigurationData;
import com.oracle.labs.mlrg.olcut.config.ConfigurationManager;
import com.oracle.labs.mlrg.olcut.config.property.SimpleProperty;
import com.oracle.labs.mlrg.olcut.provenance.ProvenanceUtil;
import dev.wasserstein.Threads;
import dev.wasserstein.internal.codec.RecordFile;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

class CheckpointTest {
  private static final Grid GRID = Grid.of(4, 4);
  private static final MeasureSpace SPACE = MeasureSpace.histograms(GRID);
  private static final List<Measure> MEASURES = Fixtures.histograms(GRID, 60, 1);
  private static final DistanceTarget TARGET =
      DistanceTarget.distances(Map.of("a", MEASURES.get(0), "b", MEASURES.get(1)), 2);

  @TempDir Path folder;

  /** Labels until 25 examples are done, says so, and then waits to be killed. */
  public static void main(String[] arguments) {
    DistanceTarget target =
        TARGET
            .withCheckpoint(Path.of(arguments[0]))
            .withListener((task, done, total) -> {
              if (done == 25) {
                System.out.println("midway");
                new Scanner(System.in).nextLine();
              }
            });
    Threads.limit(4, () -> target.label(SPACE, MEASURES));
  }

  private static List<String> labelled(Path checkpoint) {
    return Fixtures.contents(TARGET.withCheckpoint(checkpoint).label(SPACE, MEASURES));
  }

  private static int solves(Path checkpoint) throws IOException {
    RecordFile records = new RecordFile(new ByteArrayInputStream(Files.readAllBytes(checkpoint)));
    assertThat(records.startsWith(RecordFile.signature("checkpoint 1"))).isTrue();
    int count = 0;
    while (records.next().isPresent()) {
      count++;
    }
    return count;
  }

  @Test
  void aKilledProcessResumesToTheSameDataset() throws Exception {
    Path file = folder.resolve("labels");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                file.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      assertThat(process.inputReader().readLine()).isEqualTo("midway");
      assertRejected(() -> labelled(file), "in use");
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(solves(file)).isBetween(2 * 25, 2 * 28);
    assertThat(labelled(file)).isEqualTo(Fixtures.contents(TARGET.label(SPACE, MEASURES)));
    assertThat(solves(file)).as("nothing is solved twice").isEqualTo(2 * MEASURES.size());
  }

  @Test
  void anInterruptedRunKeepsItsSolves() throws IOException {
    Path file = folder.resolve("labels");
    DistanceTarget target =
        TARGET
            .withCheckpoint(file)
            .withListener((task, done, total) -> {
              if (done == 7) {
                Thread.currentThread().interrupt();
              }
            });
    assertThatThrownBy(() -> Threads.limit(1, () -> target.label(SPACE, MEASURES)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(solves(file)).isEqualTo(2 * 7);
    assertThat(labelled(file)).isEqualTo(Fixtures.contents(TARGET.label(SPACE, MEASURES)));
  }

  @Test
  void aTornOrAlteredRecordIsSolvedAgain() throws IOException {
    Path file = folder.resolve("labels");
    List<String> expected = labelled(file);
    byte[] whole = Files.readAllBytes(file);
    byte[] altered = whole.clone();
    altered[whole.length - 20] ^= 1;
    for (byte[] bytes :
        List.of(
            altered,
            Arrays.copyOf(whole, whole.length - 3),
            Arrays.copyOf(whole, 35),
            Arrays.copyOf(whole, whole.length + 99))) {
      Files.write(file, bytes);
      assertThat(labelled(file)).isEqualTo(expected);
      assertThat(file).hasSize(whole.length);
    }
  }

  @Test
  void labelsOfAnotherTargetOrOrderAreNotMistaken() {
    Path file = folder.resolve("labels");
    DistanceTarget.costs(Map.of("a", MEASURES.get(0)), 2)
        .withCheckpoint(file)
        .label(SPACE, MEASURES);
    TARGET.withCheckpoint(file).label(SPACE, MEASURES.subList(30, 60));
    assertThat(labelled(file)).isEqualTo(Fixtures.contents(TARGET.label(SPACE, MEASURES)));
  }

  @Test
  void aConfiguredSourceTakesACheckpoint() throws IOException {
    Path file = folder.resolve("labels");
    int[] image = {0, 255, 0, 0, 3, 0, 0, 0, 0, 0, 7, 200};
    Dataset<Regressor> data =
        TARGET.label(MeasureSpace.histograms(Grid.of(3, 4)), Fixtures.idx(folder, image));
    List<ConfigurationData> parts = ProvenanceUtil.extractConfiguration(data.getProvenance());
    ConfigurationData source =
        parts.stream()
            .filter(part -> part.getClassName().endsWith("LabelledSource"))
            .findFirst()
            .orElseThrow();
    source.add("checkpoint", new SimpleProperty(file.toString()));
    try (ConfigurationManager manager = new ConfigurationManager()) {
      manager.addConfiguration(parts);
      assertThat(Fixtures.contents((LabelledSource) manager.lookup(source.getName())))
          .isEqualTo(Fixtures.contents(data));
    }
    assertThat(solves(file)).isEqualTo(2);
  }

  @Test
  void leavesAForeignFileAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("notes"), "a,b\n");
    assertRejected(() -> labelled(file), "notes", "not a checkpoint");
    assertThat(file).hasContent("a,b\n");
  }

  @Test
  void anAlteredRecordCostsOnlyItsOwnSolve() throws IOException {
    Path file = folder.resolve("labels");
    List<String> expected = labelled(file);
    byte[] bytes = Files.readAllBytes(file);
    bytes[100] ^= 1;
    Files.write(file, bytes);

    assertThat(labelled(file)).isEqualTo(expected);
    assertThat(Files.readAllBytes(file)).startsWith(bytes).hasSizeLessThan(bytes.length + 300);
  }

  @Test
  void aDamagedLengthCostsOneRecordOnly(@TempDir Path directory) throws IOException {
    Path path = directory.resolve("damaged");
    MeasureSpace space = MeasureSpace.pointClouds(2);
    List<Measure> clouds = Fixtures.clouds(2, 20, 1);
    DistanceTarget target = DistanceTarget.cost(clouds.getLast(), 2).withCheckpoint(path);
    Threads.limit(1, () -> target.label(space, clouds));
    byte[] intact = Files.readAllBytes(path);
    int start = RecordFile.signature("checkpoint 1").length;
    int firstRecordSize = 8 + ByteBuffer.wrap(intact).getInt(start);

    for (int bit = 0; bit < Integer.SIZE; bit++) {
      byte[] damaged = intact.clone();
      damaged[start + bit / 8] ^= (byte) (1 << bit % 8);
      Files.write(path, damaged);
      target.label(space, clouds);

      assertThat(Files.readAllBytes(path))
          .startsWith(damaged)
          .hasSize(intact.length + firstRecordSize);
    }
  }
}
