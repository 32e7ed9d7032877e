package dev.wasserstein;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import dev.wasserstein.smooth.SmoothInference;
import dev.wasserstein.transport.CostMatrix;
import dev.wasserstein.transport.Sinkhorn;
import dev.wasserstein.transport.Wasserstein;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

/** Input past each limit of docs/limits.md is refused before memory is spent on it. */
class LimitsTest {
  private static final MeasureSpace SMALL = MeasureSpace.histograms(Grid.of(4));

  @Test
  void eachLimitIsARefusalInASmallHeap() throws IOException, InterruptedException {
    List<String> lines = ChildJvm.run("-Xmx256m", LimitsTest.class).lines().toList();
    assertThat(lines)
        .hasSameSizeAs(attempts().keySet())
        .allMatch(line -> line.matches(".* refused: .*\\d{3}.*"));
  }

  public static void main(String[] arguments) {
    attempts()
        .forEach((name, attempt) -> {
          try {
            attempt.run();
            System.out.println(name + " was accepted");
          } catch (IllegalArgumentException e) {
            System.out.println(name + " refused: " + e.getMessage());
          } catch (OutOfMemoryError e) {
            System.out.println(name + " ran out of memory");
          }
        });
  }

  private static Map<String, Runnable> attempts() {
    Map<String, Runnable> attempts = new LinkedHashMap<>();
    attempts.put("grid", () -> Grid.of(1 << 15, 1 << 15));
    attempts.put("support", () -> Support.of(repeated(1 << 15)));
    attempts.put("bins", () -> MeasureSpace.histograms(Grid.of(4000, 4000)));
    attempts.put("exact", () -> Wasserstein.order(2).solve(cloud((1 << 20) + 1, 2), cloud(10, 2)));
    attempts.put(
        "exact in 4-D", () -> Wasserstein.order(2).solve(cloud(40_000, 4), cloud(40_001, 4)));
    attempts.put("cost matrix", () -> CostMatrix.of(repeated(40_000)));
    attempts.put(
        "all pairs",
        () -> Wasserstein.order(1).distances(Collections.nCopies(20_000, cloud(2, 1))));
    attempts.put("Sinkhorn", () -> Sinkhorn.of(2, 1).solve(cloud(300_000, 1), cloud(300_001, 1)));
    attempts.put(
        "barycenter",
        () -> Sinkhorn.of(2, 1).barycenter(Collections.nCopies(40_000, cloud(1000, 1))));
    attempts.put("resamples", () -> SmoothInference.standard().withResamples(Integer.MAX_VALUE));
    attempts.put("network", () -> NetworkTrainer.builder(SMALL).width(1 << 20).build());
    attempts.put("Tikhonov", () -> TikhonovTrainer.builder(SMALL).ridgeFunctions(1 << 20).build());
    attempts.put("smoothing", LimitsTest::smoothManyBins);
    attempts.put("potentials", LimitsTest::keepManyPotentials);
    return attempts;
  }

  private static void smoothManyBins() {
    MeasureSpace space = MeasureSpace.histograms(cloud(100_000, 2).support());
    NetworkTrainer.builder(space).smoothing(1).build();
  }

  private static void keepManyPotentials() {
    MeasureSpace space = MeasureSpace.pointClouds(2);
    Dataset<Regressor> data =
        space.dataset(
            IntStream.range(0, 3000)
                .mapToObj(i -> Measure.uniform(new double[][] {{i, 0}}))
                .toList(),
            new double[3000]);
    PotentialTrainer.builder(space, DistanceTarget.cost(cloud(100_000, 2), 2))
        .selection(PotentialTrainer.Selection.ALL)
        .build()
        .train(data);
  }

  /** A square array whose rows are one array. */
  private static double[][] repeated(int size) {
    return Collections.nCopies(size, new double[size]).toArray(double[][]::new);
  }

  private static Measure cloud(int size, int dimension) {
    SplittableRandom random = new SplittableRandom(size);
    return Measure.on(
        Support.of(random.doubles((long) size * dimension).toArray(), dimension),
        random.doubles(size).toArray());
  }
}
