package dev.wasserstein.transport;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.transport.RandomMeasures.Weights;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BarycenterTest {
  private static final Grid GRID = Grid.of(44, 36);
  private static final double[] SPREAD = {2, 2};
  private static final List<Measure> BELLS =
      List.of(
          RandomMeasures.normal(GRID, new double[] {12, 14}, SPREAD),
          RandomMeasures.normal(GRID, new double[] {32, 22}, SPREAD));
  private static final double[] WEIGHTS = {3, 1};
  private static final double[] MEAN = {17, 16};

  @Test
  void translatesMeetAtTheirMeanBlurredByHalfEpsilon() {
    Measure barycenter = Sinkhorn.of(2, 3).barycenter(BELLS, WEIGHTS);
    double spread = Math.sqrt(4 + 3 / 2.0);
    Measure expected = RandomMeasures.normal(GRID, MEAN, new double[] {spread, spread});
    assertThat(barycenter.masses()).containsExactly(expected.masses(), within(1e-6));
  }

  @Test
  void theDebiasedBarycenterKeepsTheirShape() {
    Measure barycenter = Sinkhorn.of(2, 3).debiasedBarycenter(BELLS, WEIGHTS);
    Measure expected = RandomMeasures.normal(GRID, MEAN, SPREAD);
    assertThat(barycenter.masses()).containsExactly(expected.masses(), within(1e-4));
  }

  @Test
  void pointMassesMeetHalfwayWhereTheKernelUnderflows() {
    Grid grid = Grid.of(41, 3);
    double[] first = new double[grid.size()];
    double[] last = new double[grid.size()];
    first[0] = 1;
    last[grid.size() - 1] = 1;
    List<Measure> ends = List.of(Measure.on(grid, first), Measure.on(grid, last));
    assertThat(Sinkhorn.of(2, 0.05).barycenter(ends).mass(61)).isCloseTo(1, within(1e-6));
  }

  @Test
  void dependsOnNeitherThreadsNorTheKindOfSupport() {
    Random random = new Random(1);
    Grid grid = Grid.of(5, 4);
    Support listed = Support.of(grid.coordinates(), 2);
    List<Measure> images =
        Stream.generate(() -> Weights.MOSTLY_EMPTY.on(grid, random)).limit(50).toList();
    List<Measure> clouds = images.stream().map(m -> Measure.on(listed, m.masses())).toList();
    Sinkhorn sinkhorn = Sinkhorn.of(2, 0.5);
    Measure serial = Threads.limit(1, () -> sinkhorn.barycenter(images));
    assertThat(Threads.limit(4, () -> sinkhorn.barycenter(images))).isEqualTo(serial);
    assertThat(sinkhorn.barycenter(clouds).masses()).containsExactly(serial.masses(), within(1e-6));
  }

  @Test
  void refusesBadInput() {
    Sinkhorn sinkhorn = Sinkhorn.of(2, 1);
    Measure other = Weights.EQUAL.on(Grid.of(2, 2), new Random(2));
    assertRejected(() -> sinkhorn.barycenter(List.of()), "at least one measure");
    assertRejected(
        () -> sinkhorn.barycenter(List.of(BELLS.get(0), other)), "supports differ: measure 1");
    assertRejected(() -> sinkhorn.barycenter(BELLS, new double[] {1, -1}), "the weights: negative");
    assertRejected(() -> sinkhorn.barycenter(Collections.nCopies(30_000, BELLS.get(0))), "limit");
  }
}
