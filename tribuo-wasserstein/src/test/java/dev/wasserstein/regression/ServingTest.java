package dev.wasserstein.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.ChildJvm;
import dev.wasserstein.data.DatasetFile;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

class ServingTest {
  private static final int THREAD_COUNT = 1000;

  @TempDir Path directory;

  @Test
  void aThousandLiveVirtualThreadsPredictInASmallHeap() throws IOException, InterruptedException {
    assertThat(ChildJvm.run("-Xmx128m", ServingTest.class))
        .isEqualTo(Integer.toString(THREAD_COUNT));
  }

  public static void main(String[] arguments) throws InterruptedException {
    CylinderModel model =
        NetworkTrainer.builder(Problem.GRID.space)
            .width(256)
            .epochs(1)
            .build()
            .train(Problem.GRID.data(40, 1));
    List<Measure> batch = Problem.GRID.measures(256, 2);
    double[] expected = model.evaluate(batch);
    CountDownLatch predicting = new CountDownLatch(THREAD_COUNT);
    CompletableFuture<Void> release = new CompletableFuture<>();
    AtomicInteger correct = new AtomicInteger();
    for (int thread = 0; thread < THREAD_COUNT; thread++) {
      Thread.startVirtualThread(() -> {
        try {
          correct.addAndGet(Arrays.equals(model.evaluate(batch), expected) ? 1 : 0);
        } finally {
          predicting.countDown();
        }
        release.join();
      });
    }
    predicting.await();
    System.out.print(correct);
  }

  @Test
  void aFailedSaveKeepsThePreviousFile() throws IOException {
    Path file = Files.writeString(directory.resolve("model.tribuo"), "previous");
    CylinderModel model = Kind.TIKHONOV.on(Problem.GRID).train(Problem.GRID.data(20, 1));
    // Tribuo's serialization fails on a missing name.
    model.setName(null);
    assertThatThrownBy(() -> model.serializeToFile(file)).isInstanceOf(NullPointerException.class);
    assertThatIOException()
        .isThrownBy(() ->
            AtomicFile.write(
                file,
                out -> {
                  out.write(1);
                  throw new IOException("the disk is full");
                }));
    assertThat(file).hasContent("previous");
    assertThat(directory.toFile().list()).containsExactly("model.tribuo");
  }

  @Test
  void filesOfJavaSerializationLoad() throws IOException, URISyntaxException {
    CylinderModel released =
        CylinderModel.load(
            Path.of(ServingTest.class.getResource("saved/v1-network-grid.ser").toURI()));
    Path file = directory.resolve("model.ser");
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(released);
    }
    assertThat(CylinderModel.load(file).evaluate(Measure.on(Grid.of(4), new double[] {1, 2, 3, 4})))
        .isCloseTo(1.5537059, within(1e-5));
  }

  @Test
  void dataSetsAndCheckpointsOfFormatOneOpen() throws IOException, URISyntaxException {
    Path saved = Path.of(ServingTest.class.getResource("saved").toURI());
    DatasetFile stored = DatasetFile.load(saved.resolve("v1-labels.data"));
    List<Measure> measures =
        stored.dataset().getData().stream().map(stored.space()::measure).toList();
    Path checkpoint =
        Files.copy(saved.resolve("v1-labels.checkpoint"), directory.resolve("checkpoint"));
    DistanceTarget target =
        DistanceTarget.cost(Measure.on(Grid.of(4), new double[] {1, 0, 0, 0}), 1)
            .withCheckpoint(checkpoint);

    Dataset<Regressor> resumed = target.label(stored.space(), measures);

    assertThat(Problem.targets(stored.dataset()))
        .hasSize(20)
        .containsExactly(
            measures.stream().mapToDouble(measure -> measure.mean()[0]).toArray(), within(1e-12));
    assertThat(Problem.targets(resumed)).isEqualTo(Problem.targets(stored.dataset()));
    assertThat(
            GradientLabel.find(
                stored.dataset().getExample(0), measures.getFirst(), MeasureSpace.DEFAULT_OUTPUT))
        .isPresent();
    assertThat(checkpoint)
        .as("no solve is appended")
        .hasSameBinaryContentAs(saved.resolve("v1-labels.checkpoint"));
  }
}
