package dev.wasserstein.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.PointCosts;
import dev.wasserstein.internal.simplex.Arcs;
import dev.wasserstein.internal.simplex.Atoms;
import dev.wasserstein.internal.simplex.Flow;
import dev.wasserstein.internal.simplex.Marginal;
import dev.wasserstein.internal.simplex.Masses;
import dev.wasserstein.internal.simplex.NetworkSimplex;
import dev.wasserstein.internal.simplex.Plan;
import dev.wasserstein.internal.simplex.TreePricing;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.transport.RandomMeasures.Layout;
import dev.wasserstein.transport.RandomMeasures.Weights;
import java.util.Arrays;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** The searches that skip arcs, against a plain loop over all of them. */
class SearchTest {
  /** At the smaller scale the squared distances are subnormal. */
  @Property(tries = 4, seed = "3")
  void theCTransformScalesWithThePoints(@ForAll boolean tiny, @ForAll Random random) {
    double scale = tiny ? 0x1p-516 : 0x1p300;
    double[] coordinates = random.doubles(400).toArray();
    Support points = Support.of(coordinates, 2);
    Support scaled = Support.of(Arrays.stream(coordinates).map(x -> scale * x).toArray(), 2);
    double[] potential = random.doubles(200).toArray();
    double factor = Math.pow(scale, 1.5);
    Wasserstein wasserstein = Wasserstein.order(1.5);
    double[] transform =
        wasserstein.cTransform(
            Weights.EQUAL.on(scaled, random),
            Arrays.stream(potential).map(x -> factor * x).toArray(),
            scaled);
    assertThat(Arrays.stream(transform).map(x -> x / factor).toArray())
        .containsExactly(
            wasserstein.cTransform(Weights.EQUAL.on(points, random), potential, points),
            within(1e-9));
  }

  @Property(tries = 60, seed = "1")
  void theCTransformIsTheLeastOverAtomsOfPositiveMass(
      @ForAll @IntRange(min = 2, max = 6) int twiceTheOrder,
      @ForAll @IntRange(min = 1, max = 4) int dimension,
      @ForAll Layout layout,
      @ForAll Random random) {
    double order = twiceTheOrder / 2.0;
    int size = 1 + random.nextInt(order == 1 || order == 2 ? 2400 : 300);
    Measure measure = Weights.SMALL_INTEGERS.on(layout.points(size, dimension, random), random);
    Support points = layout.points(size, dimension, random);
    double[] potential = random.doubles(size, -1, 1).toArray();
    ToDoubleBiFunction<Integer, Integer> costs =
        Certificate.costs(points, measure.support(), order);
    double[] transform = Wasserstein.order(order).cTransform(measure, potential, points);
    for (int i = 0; i < size; i += 7) {
      double least = Double.POSITIVE_INFINITY;
      for (int j = 0; j < size; j++) {
        if (measure.mass(j) > 0) {
          least = Math.min(least, costs.applyAsDouble(i, j) - potential[j]);
        }
      }
      assertThat(transform[i]).isCloseTo(least, within(1e-13 * (1 + Math.abs(least))));
    }
  }

  /** Only very large problems choose trees at p = 1 and 2, so this test chooses them itself. */
  @Property(tries = 80, seed = "2")
  void treePricingEndsAtTheOptimum(
      @ForAll @IntRange(min = 1, max = 3) int order,
      @ForAll @IntRange(min = 2, max = 3) int dimension,
      @ForAll Layout layout,
      @ForAll Random random) {
    Measure source = Weights.RANDOM.on(layout.points(150, dimension, random), random);
    Measure target = Weights.EQUAL.on(layout.points(90, dimension, random), random);
    Atoms sources = atoms(source);
    Atoms targets = atoms(target);
    Masses.balance(sources.masses(), targets.masses());
    Masses.perturb(sources.masses(), targets.masses());
    PointCosts costs = new PointCosts(new GroundCost(order), sources.points(), targets.points());
    NetworkSimplex simplex =
        new NetworkSimplex(costs, Flow.monotone(sources.masses(), targets.masses()), new Arcs(0));
    simplex.solve(new TreePricing(costs));
    Plan plan = new Plan(240);
    plan.append(simplex.flow(), Vectors.range(150), Vectors.range(90));
    double optimum = Certificate.solveAndCheck(source, target, order).cost();
    assertThat(plan.cost(costs)).isCloseTo(optimum, within(1e-11 * optimum));
  }

  private static Atoms atoms(Measure measure) {
    Marginal side = Marginal.of(measure);
    int[] order = side.orderedAtoms();
    return new Atoms(side.points.select(order), side.masses.select(order));
  }
}
