package dev.wasserstein.transport;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.RandomMeasures.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WassersteinTest {
  private static final Grid GRID = Grid.of(12, 9);

  private final Random random = new Random(1);
  private final Measure reference = Weights.RANDOM.on(GRID, random);
  private final List<Measure> images =
      Stream.generate(() -> Weights.SMALL_INTEGERS.on(GRID, random)).limit(12).toList();

  @ParameterizedTest
  @ValueSource(doubles = {1, 2})
  void resultsDependOnNeitherThreadsNorEarlierSolves(double order) {
    Wasserstein wasserstein = Wasserstein.order(order);
    List<Long> reports = new ArrayList<>();
    List<Transport> together =
        Threads.limit(
            4,
            () ->
                wasserstein.to(reference).solveAll(images, (task, done, of) -> reports.add(done)));
    assertThat(reports).hasSize(12).isSorted().endsWith(12L);
    for (int i = 0; i < images.size(); i++) {
      Transport alone = wasserstein.solve(images.get(i), reference);
      assertThat(together.get(i).sourcePotential()).isEqualTo(alone.sourcePotential());
      assertThat(together.get(i).targetPotential()).isEqualTo(alone.targetPotential());
      assertThat(together.get(i).plan()).isEqualTo(alone.plan());
    }
  }

  @Test
  void pairwiseDistancesAreThoseOfSingleSolves() {
    Wasserstein wasserstein = Wasserstein.order(2);
    List<Measure> measures = List.of(reference, images.get(0), RandomMeasures.cloud(9, 2, random));
    double[][] distances = wasserstein.distances(measures);
    for (int i = 0; i < 3; i++) {
      for (int j = 0; j < 3; j++) {
        double single = wasserstein.solve(measures.get(i), measures.get(j)).distance();
        assertThat(distances[i][j]).isCloseTo(single, within(1e-12));
      }
    }
  }

  @Test
  void sharedMassStaysInPlaceAtOrderOne() {
    Measure source = Measure.on(Grid.of(3), new double[] {2, 2, 0});
    Measure target = Measure.on(Grid.of(3), new double[] {0, 2, 2});
    assertThat(Wasserstein.order(1).solve(source, target).plan())
        .containsExactlyInAnyOrder(new Transport.Move(1, 1, 0.5), new Transport.Move(0, 2, 0.5));
  }

  @Test
  void anInterruptEndsASolve() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> Wasserstein.order(2).solve(images.get(0), reference))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void refusesBadInputWithCauseAndPlace() {
    Wasserstein wasserstein = Wasserstein.order(2);
    Measure line = RandomMeasures.cloud(3, 1, random);
    assertRejected(() -> Wasserstein.order(0.5), "the order p must be finite and at least 1");
    assertRejected(() -> Wasserstein.order(400).solve(reference, reference), "too far apart");
    assertRejected(
        () -> wasserstein.to(reference).solveAll(List.of(reference, line)),
        "measure 1: dimensions differ");
    assertRejected(
        () -> wasserstein.distances(List.of(reference, reference, line)),
        "measures 0 and 2: dimensions differ");
    assertRejected(() -> wasserstein.cTransform(line, new double[2], Grid.of(3)), "has 2 values");
    assertRejected(
        () -> wasserstein.cTransform(line, new double[] {0, Double.NaN, 0}, Grid.of(3)),
        "not finite: NaN at point 1");
    assertRejected(() -> CostMatrix.of(new double[][] {{1, 2}, {3}}), "row 1 has 1 costs");
    assertRejected(() -> CostMatrix.of(new double[][] {{1, Double.NaN}}), "row 0, column 1");
    assertRejected(
        () -> CostMatrix.of(new double[][] {{1, 2}}).solve(new double[] {1}, new double[] {1, -1}),
        "the target: negative mass");
  }

  @Test
  void refusesProblemsPastTheLimits() {
    Wasserstein wasserstein = Wasserstein.order(2);
    Measure huge = Weights.EQUAL.on(Grid.of(1025, 1024), random);
    assertRejected(() -> wasserstein.solve(huge, reference), "limit of 1048576 a side");
    Measure deep = Weights.EQUAL.on(Grid.of(14, 14, 14, 14), random);
    assertRejected(() -> wasserstein.solve(deep, deep), "in more than 3 dimensions");
    assertRejected(
        () -> wasserstein.distances(Collections.nCopies(20_000, reference)), "limit of 16384");
    double[][] rows = new double[40_000][];
    Arrays.fill(rows, new double[40_000]);
    assertRejected(() -> CostMatrix.of(rows), "40000 by 40000 costs exceed");
  }
}
