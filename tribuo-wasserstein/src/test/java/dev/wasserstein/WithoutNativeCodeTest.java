package dev.wasserstein;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.RelativeError;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.CylinderTrainer;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas;
import org.junit.jupiter.api.Test;

class WithoutNativeCodeTest {
  private static final java.util.logging.Logger LOGGER =
      java.util.logging.Logger.getLogger("dev.wasserstein");

  @Test
  void trainersWorkOnAPlatformThatOpenBlasLacks() throws IOException, InterruptedException {
    List<String> lines =
        ChildJvm.run("-Dorg.bytedeco.javacpp.platform=linux-riscv64", WithoutNativeCodeTest.class)
            .lines()
            .toList();
    assertThat(lines).hasSize(4).startsWith("WARNING").endsWith("not loaded");
    assertThat(lines.subList(1, 3)).allMatch(error -> Double.parseDouble(error) < 0.1);
  }

  public static void main(String[] arguments) {
    LOGGER.setFilter(entry -> {
      System.out.println(entry.getLevel().getName());
      return false;
    });
    Grid grid = Grid.of(6);
    MeasureSpace space = MeasureSpace.histograms(grid);
    SplittableRandom random = new SplittableRandom(1);
    List<Measure> measures =
        Stream.generate(() -> Measure.on(grid, random.doubles(6).toArray())).limit(300).toList();
    DistanceTarget target =
        DistanceTarget.cost(Measure.on(grid, new double[] {3, 2, 1, 0, 0, 0}), 2);
    for (CylinderTrainer trainer :
        List.of(
            new TikhonovTrainer(space),
            NetworkTrainer.builder(space).width(16).epochs(40).build())) {
      var model = trainer.train(target.label(space, measures.subList(0, 200)));
      System.out.println(
          RelativeError.MEAN.of(model.predict(target.label(space, measures.subList(200, 300)))));
    }
    try {
      Loader.load(openblas.class);
    } catch (LinkageError e) {
      System.out.println("not loaded");
    }
  }
}
