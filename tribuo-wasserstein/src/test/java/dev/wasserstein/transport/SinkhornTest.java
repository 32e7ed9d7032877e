package dev.wasserstein.transport;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.transport.RandomMeasures.Weights;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SinkhornTest {
  /** A plan of the Gibbs form with the right marginals is the unique optimum. */
  @Property(tries = 120, seed = "1")
  void thePlanHasItsMarginalsAndItsStatedValues(
      @ForAll @IntRange(min = 2, max = 5) int twiceTheOrder,
      @ForAll @IntRange(min = 1, max = 3) int rank,
      @ForAll @IntRange(min = -2, max = 1) int decade,
      @ForAll boolean onGrids,
      @ForAll Weights weights,
      @ForAll Random random) {
    double order = twiceTheOrder / 2.0;
    double epsilon = Math.pow(10, decade);
    Measure source = weights.on(support(rank, onGrids, random), random);
    Measure target = weights.on(support(rank, onGrids, random), random);
    EntropicTransport transport = Sinkhorn.of(order, epsilon).solve(source, target);
    ToDoubleBiFunction<Integer, Integer> costs =
        Certificate.costs(source.support(), target.support(), order);
    double[] unsent = source.masses();
    double[] unreceived = target.masses();
    double[] f = transport.sourcePotential();
    double[] g = transport.targetPotential();
    double cost = 0;
    for (int i = 0; i < f.length; i++) {
      double density = 0;
      for (int j = 0; j < g.length; j++) {
        double mass = transport.mass(i, j);
        unsent[i] -= mass;
        unreceived[j] -= mass;
        cost += mass * costs.applyAsDouble(i, j);
        density +=
            Math.exp(
                (f[i] + g[j] - costs.applyAsDouble(i, j)) / epsilon + Math.log(target.mass(j)));
      }
      assertThat(density).as("f at point %d, empty or not", i).isCloseTo(1, within(1e-8));
    }
    assertThat(unsent).containsExactly(new double[f.length], within(1e-9));
    assertThat(unreceived).containsExactly(new double[g.length], within(1e-6));
    assertThat(transport.transportCost()).isCloseTo(cost, within(1e-5 * (1 + cost)));
    assertThat(transport.objective())
        .isCloseTo(source.integrate(f) + target.integrate(g), within(1e-9 * (1 + cost)));
  }

  private static Support support(int rank, boolean grid, Random random) {
    return grid
        ? Grid.of(random.ints(rank, 1, 12 / rank + 2).toArray())
            .withSpacing(random.doubles(rank, 0.5, 2).toArray())
            .withOrigin(random.doubles(rank, -3, 3).toArray())
        : RandomMeasures.Layout.NORMAL.points(1 + random.nextInt(30), rank, random);
  }

  static Stream<HardCase> hardCases() {
    return HardCasesTest.solvable().filter(problem -> problem.x().length < 100);
  }

  /** The entropic plan costs at most ε·log(atoms) more than the optimum. */
  @ParameterizedTest
  @MethodSource("hardCases")
  void staysNearTheCertifiedCost(HardCase problem) {
    double epsilon = Math.max(1e-3 * problem.cost(), problem.cost() < 1e-3 ? 1e-3 : 0);
    double cost =
        Sinkhorn.of(problem.p(), epsilon).solve(problem.source(), problem.target()).objective();
    assertThat(cost).isBetween(problem.cost() - epsilon, problem.cost() + 5 * epsilon);
  }

  @ParameterizedTest
  @CsvSource({
    "far-translation, 1",
    "far-translation, 0.001",
    "sparse-histogram-1d, 0.1",
    "sparse-histogram-1d, 0.001"
  })
  void isRightWhereThePlainKernelUnderflows(String name, double epsilon) {
    HardCase problem = HardCase.all().filter(c -> c.name().equals(name)).findFirst().orElseThrow();
    EntropicTransport transport =
        Sinkhorn.of(problem.p(), epsilon).solve(problem.source(), problem.target());
    assertThat(transport.transportCost())
        .isBetween(problem.cost() - 1e-4, problem.cost() + epsilon * Math.log(problem.x().length));
  }

  /** The closed form for normal laws on a line; the second axis, equal on both sides, adds zero. */
  @Test
  void theDivergenceOfNormalLawsHasItsClosedForm() {
    Grid grid = Grid.of(120, 24);
    double epsilon = 4;
    Measure narrow = RandomMeasures.normal(grid, new double[] {25, 12}, new double[] {2, 2});
    Measure wide = RandomMeasures.normal(grid, new double[] {70, 12}, new double[] {7, 2});
    double expected =
        45 * 45
            + normalObjective(2, 7, epsilon)
            - (normalObjective(2, 2, epsilon) + normalObjective(7, 7, epsilon)) / 2;
    Sinkhorn sinkhorn = Sinkhorn.of(2, epsilon);
    assertThat(sinkhorn.divergence(narrow, wide).value()).isCloseTo(expected, within(1e-5));
    assertThat(sinkhorn.divergence(wide, wide).value()).isCloseTo(0, within(1e-9));
  }

  /** Minimises a² + b² − 2abρ − (ε/2)·log(1 − ρ²) over the correlation ρ. */
  private static double normalObjective(double a, double b, double epsilon) {
    double ratio = epsilon / (4 * a * b);
    double correlation = Math.hypot(1, ratio) - ratio;
    return a * a
        + b * b
        - 2 * a * b * correlation
        - epsilon / 2 * Math.log(2 * ratio * correlation);
  }

  @Test
  void theDivergencesPotentialIsItsFirstVariation() {
    Random random = new Random(2);
    Measure source = RandomMeasures.cloud(12, 2, random);
    Measure target = RandomMeasures.cloud(9, 2, random);
    Sinkhorn sinkhorn = Sinkhorn.of(2, 0.5).withTolerance(1e-12);
    SinkhornDivergence divergence = sinkhorn.divergence(source, target);
    double[] masses = source.masses();
    masses[0] += 1e-7;
    masses[1] -= 1e-7;
    double moved = sinkhorn.divergence(Measure.on(source.support(), masses), target).value();
    double[] potential = divergence.sourcePotential();
    assertThat((moved - divergence.value()) / 1e-7)
        .isCloseTo(potential[0] - potential[1], within(1e-4));
    assertThat(sinkhorn.divergence(target, source).targetPotential()[0] - potential[0])
        .isCloseTo(
            sinkhorn.divergence(target, source).targetPotential()[1] - potential[1], within(1e-9));
  }

  @Test
  void notConvergingIsAnError() {
    Random random = new Random(3);
    Measure source = RandomMeasures.cloud(30, 2, random);
    Measure target = RandomMeasures.cloud(30, 2, random);
    assertThatThrownBy(() -> Sinkhorn.of(2, 0.01).withMaxIterations(5).solve(source, target))
        .isInstanceOf(ArithmeticException.class)
        .hasMessageContainingAll("did not converge", "after 5 iterations");
  }

  @Test
  void refusesBadInput() {
    Measure line = Weights.EQUAL.on(Grid.of(300_000), new Random(4));
    Measure plane = Weights.EQUAL.on(Grid.of(2, 2), new Random(4));
    assertRejected(() -> Sinkhorn.of(2, 0), "epsilon must be positive");
    assertRejected(() -> Sinkhorn.of(2, 1).withTolerance(0), "the tolerance must lie between");
    assertRejected(() -> Sinkhorn.of(2, 1).solve(line, plane), "dimensions differ");
    assertRejected(
        () -> Sinkhorn.of(1, 1).solve(line, line), "90000000000 entries, over the limit");
  }
}
