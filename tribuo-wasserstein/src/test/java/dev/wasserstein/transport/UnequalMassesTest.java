package dev.wasserstein.transport;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnequalMassesTest {
  private final SplittableRandom random = new SplittableRandom(1);

  private Measure drawCloud(int size, double total) {
    return Measure.on(
        Support.of(random.doubles(2 * size).toArray(), 2),
        MathArrays.normalizeArray(random.doubles(size, 0.2, 1).toArray(), total));
  }

  private static Measure addMass(Measure measure, int point, double mass) {
    double[] masses = measure.givenMasses();
    masses[point] += mass;
    return Measure.on(measure.support(), masses);
  }

  private static double differentiate(
      ToDoubleFunction<Measure> function, Measure measure, int point) {
    return (function.applyAsDouble(addMass(measure, point, 1e-6))
            - function.applyAsDouble(addMass(measure, point, -1e-6)))
        / 2e-6;
  }

  @Test
  void partialTransportLeavesTheOutlier() {
    Measure source = Measure.of(new double[][] {{0}, {1}, {1e6}}, new double[] {2, 2, 1});
    Measure target = Measure.of(new double[][] {{3}}, new double[] {10});
    PartialTransport transport = PartialWasserstein.of(2, 3).solve(source, target);
    assertThat(transport.cost()).isCloseTo(2 * 4 + 9, within(1e-9));
    assertThat(transport.plan().stream().mapToDouble(Transport.Move::mass).sum())
        .isCloseTo(3, within(1e-12));
    assertRejected(
        () -> PartialWasserstein.of(2, 6).solve(source, target),
        "transportedMass is 6.0",
        "source's total mass is 5.0");
  }

  @Test
  void partialTransportOfAllMassIsBalancedAndItsPotentialIsTheDerivative() {
    for (int trial = 0; trial < 20; trial++) {
      Measure source = drawCloud(12, 3);
      Measure target = drawCloud(9, 3);
      assertThat(PartialWasserstein.of(1.5, 3).solve(source, target).cost())
          .isCloseTo(3 * Wasserstein.order(1.5).solve(source, target).cost(), within(1e-10));
      PartialWasserstein half = PartialWasserstein.of(2, 1.5);
      assertThat(half.solve(source, target).sourcePotential()[trial % 12])
          .isCloseTo(
              differentiate(measure -> half.solve(measure, target).cost(), source, trial % 12),
              within(1e-7));
    }
  }

  @ParameterizedTest
  @CsvSource({"0.1, 1", "0.01, 0.3", "1, 50"})
  void unbalancedTransportBetweenTwoAtomsHasAClosedForm(double epsilon, double rho) {
    double a = 2;
    double b = 5;
    double cost = 0.49;
    double mass = Math.exp(((epsilon + rho) * Math.log(a * b) - cost) / (epsilon + 2 * rho));
    EntropicTransport transport =
        Sinkhorn.of(2, epsilon)
            .withMarginalPenalty(rho)
            .withTolerance(1e-10)
            .solve(
                Measure.of(new double[][] {{0}}, new double[] {a}),
                Measure.of(new double[][] {{0.7}}, new double[] {b}));
    assertThat(transport.mass(0, 0)).isCloseTo(mass, within(1e-8));
    assertThat(transport.transportCost()).isCloseTo(cost * mass, within(1e-8));
    assertThat(transport.objective())
        .isCloseTo(rho * (a + b) + epsilon * a * b - (2 * rho + epsilon) * mass, within(1e-7));
  }

  @Test
  void aLargePenaltyGivesBalancedTransport() {
    Measure source = drawCloud(30, 1);
    Measure target = drawCloud(20, 1);
    Sinkhorn balanced = Sinkhorn.of(2, 0.002).withTolerance(1e-9);
    assertThat(balanced.withMarginalPenalty(1e6).solve(source, target).transportCost())
        .isCloseTo(balanced.solve(source, target).transportCost(), within(1e-6));
    assertThat(balanced.withMarginalPenalty(1e6).divergence(source, target).value())
        .isCloseTo(balanced.divergence(source, target).value(), within(1e-6));
  }

  @Test
  void unbalancedPotentialsAreTheDerivatives() {
    Grid grid = Grid.of(4, 3);
    Measure source = Measure.on(grid, random.doubles(12).toArray());
    Measure target =
        Measure.on(grid, random.doubles(12).map(mass -> mass < 0.3 ? 0 : 2 * mass).toArray());
    Sinkhorn sinkhorn = Sinkhorn.of(2, 0.3).withMarginalPenalty(2).withTolerance(1e-12);
    assertThat(sinkhorn.divergence(source, source).value()).isCloseTo(0, within(1e-9));
    assertThat(sinkhorn.divergence(source, target).sourcePotential()[5])
        .isCloseTo(
            differentiate(measure -> sinkhorn.divergence(measure, target).value(), source, 5),
            within(1e-4));
    assertThat(sinkhorn.solve(source, target).sourcePotential()[5])
        .isCloseTo(
            differentiate(measure -> sinkhorn.solve(measure, target).objective(), source, 5),
            within(1e-4));
  }

  @Test
  void cloudsBeyondAStoredKernelGiveTheCostOfATranslation() {
    double[] line = IntStream.range(0, 5800).mapToDouble(i -> i / 5800.0).toArray();
    Measure source = Measure.on(Support.of(line, 1), Vectors.fill(line.length, 1));
    Measure target = source.movedTo(Support.of(Arrays.stream(line).map(x -> x + 2).toArray(), 1));
    // At p = 1 every plan between two disjoint intervals has this cost.
    assertThat(Sinkhorn.of(1, 1).solve(source, target).transportCost()).isCloseTo(2, within(1e-9));
  }

  @Test
  void slicesOfATranslationAverageItsSquaredLengthOverTheAxes() {
    Measure source = drawCloud(50, 1);
    double[] moved = source.support().coordinates();
    Arrays.setAll(moved, i -> moved[i] + 3 + i % 2);
    SlicedWasserstein.Result result =
        SlicedWasserstein.of(2)
            .withDirections(2000)
            .solve(source, source.movedTo(Support.of(moved, 2)));
    // The squared cosine has mean 1/2 and variance 1/8.
    double expected = 5 / Math.sqrt(2);
    assertThat(result.standardError())
        .isCloseTo(expected / 2 * Math.sqrt(0.5 / 2000), withinPercentage(10));
    assertThat(result.distance()).isCloseTo(expected, within(3 * result.standardError()));
  }

  @Test
  void aSliceOfALineIsExactAndItsPotentialIsTheFirstVariation() {
    for (int trial = 0; trial < 20; trial++) {
      Measure source =
          Measure.on(
              Support.of(random.doubles(60).map(x -> Math.pow(x, 6)).toArray(), 1),
              random.doubles(60).map(x -> x < 0.2 ? 0 : x).toArray());
      Measure target = Measure.on(Grid.of(7).withSpacing(0.1), random.doubles(7).toArray());
      assertThat(SlicedWasserstein.of(1.5).computeDistance(source, target))
          .isCloseTo(Wasserstein.order(1.5).solve(source, target).distance(), within(1e-12));
    }
    Measure source = drawCloud(10, 1);
    Measure target = drawCloud(8, 1);
    double[] potential = SlicedWasserstein.of(2).solve(source, target).sourcePotential();
    assertThat(potential[3] - source.integrate(potential))
        .isCloseTo(
            differentiate(
                measure -> SlicedWasserstein.of(2).solve(measure, target).cost(), source, 3),
            within(1e-4));
  }
}
