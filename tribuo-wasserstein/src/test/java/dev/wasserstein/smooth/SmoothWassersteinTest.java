package dev.wasserstein.smooth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.wasserstein.Threads;
import dev.wasserstein.internal.bounds.Bounds;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.Estimate.Method;
import dev.wasserstein.transport.Wasserstein;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmoothWassersteinTest {
  @ParameterizedTest
  @CsvSource({
    "1, 1, 1e-6",
    "1, 1.5, 1e-6",
    "1, 3, 1e-6",
    "2, 1, 0.01",
    "2, 2, 0.01",
    "3, 1, 0.01",
    "3, 2, 0.01",
    "2, 1.5, 0.01",
    "3, 4, 0.01",
    "10, 1, 0.01",
    "10, 2, 0.01"
  })
  void aTranslationIsItsLengthAway(int dimension, double p, double tolerance) {
    SplittableRandom random = new SplittableRandom(dimension);
    Measure mu = Samples.cloud(14, dimension, random);
    double[] shift = random.doubles(dimension, -0.6, 0.6).toArray();

    Estimate estimate = SmoothWasserstein.of(p, 1).estimate(mu, Samples.translated(mu, shift));

    assertCovers(estimate, MathArrays.safeNorm(shift), tolerance);
    assertThat(MathArrays.safeNorm(shift)).isBetween(estimate.lower(), estimate.upper());
  }

  @ParameterizedTest
  @CsvSource({"2, 5, 0.3, 0.01", "2, 5, 1, 0.01", "3, 3, 1, 0.01", "5, 3, 1, 0.1", "8, 2, 1, 0.1"})
  void squaresAddOverRotatedProducts(int dimension, int atoms, double sigma, double tolerance) {
    SplittableRandom random = new SplittableRandom(7);
    List<Measure> first =
        Stream.generate(() -> Samples.cloud(atoms, 1, random)).limit(dimension).toList();
    List<Measure> second =
        Stream.generate(() -> Samples.cloud(atoms, 1, random)).limit(dimension).toList();
    SmoothWasserstein distance = SmoothWasserstein.of(2, sigma);
    double[] parts =
        IntStream.range(0, dimension)
            .mapToDouble(i -> distance.distance(first.get(i), second.get(i)))
            .toArray();

    Estimate estimate =
        distance.estimate(
            Samples.rotated(Samples.product(first), 1),
            Samples.rotated(Samples.product(second), 1));

    assertCovers(estimate, MathArrays.safeNorm(parts), tolerance);
  }

  @ParameterizedTest
  @CsvSource({"2, 1, 0.01", "3, 1, 0.01", "2, 1.5, 0.1", "3, 3, 0.1", "6, 1, 0.1", "10, 2, 0.1"})
  void commonFactorsDoNotCount(int dimension, double p, double tolerance) {
    SplittableRandom random = new SplittableRandom(8);
    List<Measure> common =
        Stream.generate(() -> Samples.cloud(2, 1, random)).limit(dimension - 1).toList();
    Measure mu = Samples.cloud(2, 1, random);
    Measure nu = Measure.uniform(new double[][] {{-1}, {2.5}});
    SmoothWasserstein distance = SmoothWasserstein.of(p, 1);

    Estimate estimate = distance.estimate(times(mu, common), times(nu, common));

    assertCovers(estimate, distance.distance(mu, nu), tolerance);
  }

  /** Mass then moves only a few nodes far, where the lattice's errors are largest. */
  @ParameterizedTest
  @CsvSource({"0.9, 1", "0.2, 1.4"})
  void nearlyCancellingDensitiesAreResolvedInSpace(double inner, double outer) {
    SplittableRandom random = new SplittableRandom(20);
    List<Measure> common = List.of(Samples.cloud(3, 1, random), Samples.cloud(3, 1, random));
    Measure mu = Measure.uniform(new double[][] {{-outer}, {-inner}, {inner}, {outer}});
    Measure nu = Measure.uniform(new double[][] {{-1}, {1}});
    SmoothWasserstein distance = SmoothWasserstein.of(1, 1);

    Estimate estimate = distance.estimate(times(mu, common), times(nu, common));

    assertCovers(estimate, distance.distance(mu, nu), 0.011);
  }

  private static Measure times(Measure first, List<Measure> others) {
    return Samples.rotated(
        Samples.product(Stream.concat(Stream.of(first), others.stream()).toList()), 2);
  }

  private static void assertCovers(Estimate estimate, double truth, double tolerance) {
    assertThat(estimate.value()).isCloseTo(truth, within(estimate.error() + 1e-6 * truth));
    assertThat(estimate.error()).isLessThanOrEqualTo(tolerance * truth);
  }

  @ParameterizedTest
  @CsvSource({"1, 40", "2, 40", "2, 12"})
  void tenDimensionalCloudsAreBoundedWithinATenth(int p, int size) {
    SplittableRandom random = new SplittableRandom(9);
    Measure mu = Measure.uniform(Samples.normal(size, 10, 0, 1, random));
    Measure nu = Measure.uniform(Samples.normal(size, 10, 1, 1, random));

    Estimate estimate = SmoothWasserstein.of(p, 1).estimate(mu, nu);

    assertThat(estimate.method()).isEqualTo(Method.BOUNDS);
    assertThat(estimate.error()).isLessThan(0.1 * estimate.value());
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "2, 2", "3, 1", "3, 2"})
  void theBoundsHoldTheGridValue(int dimension, int p) {
    SplittableRandom random = new SplittableRandom(10);
    Measure mu = Samples.cloud(8, dimension, random);
    Measure nu = Samples.cloud(9, dimension, random);
    Estimate grid = SmoothWasserstein.of(p, 1).estimate(mu, nu);

    Estimate bounds = new Bounds(mu, nu, p, 0, 0).estimate(random, (task, done, total) -> {});

    assertThat(grid.method()).isEqualTo(Method.GRID);
    assertThat(bounds.value()).isCloseTo(grid.value(), within(bounds.error() + grid.error()));
  }

  @Test
  void aLightDistantAtomIsNotMissed() {
    SplittableRandom random = new SplittableRandom(11);
    double[][] points = Samples.normal(7, 4, 0, 1, random);
    points[6][0] = 1000;
    Measure mu = Measure.of(points, new double[] {1, 1, 1, 1, 1, 1, 6e-6});
    Measure nu = Measure.uniform(Arrays.copyOf(points, 6));
    // A millionth of the mass goes about a thousand far.
    assertCovers(SmoothWasserstein.of(2, 1).estimate(mu, nu), 0.997, 0.1);
  }

  @Property(seed = "12", tries = 40)
  void smoothingShrinksTheDistanceButNotFast(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 2) int dimension,
      @ForAll @IntRange(min = 1, max = 2) int p,
      @ForAll @DoubleRange(min = 0.4, max = 2) double sigma) {
    assertProperties(seed, dimension, p, sigma);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1.3, 0.001",
    "1, 5, 0.5",
    "2, 2, 0.002",
    "2, 3, 1",
    "3, 1, 1",
    "3, 2, 1",
    "6, 2, 1"
  })
  void thePropertiesHoldForEveryMethod(int dimension, double p, double sigma) {
    assertProperties(13, dimension, p, sigma);
  }

  private static void assertProperties(long seed, int dimension, double p, double sigma) {
    SplittableRandom random = new SplittableRandom(seed);
    Measure mu = Samples.cloud(1 + random.nextInt(8), dimension, random);
    Measure nu = Samples.cloud(6, dimension, random);
    double tau = 1.5 * sigma;
    double plain = Wasserstein.order(p).solve(mu, nu).distance();
    Estimate less = SmoothWasserstein.of(p, sigma).estimate(mu, nu);
    Estimate more = SmoothWasserstein.of(p, tau).estimate(mu, nu);

    assertThat(SmoothWasserstein.of(p, 0).estimate(mu, nu))
        .isEqualTo(new Estimate(plain, plain, plain, Method.LIMIT));
    assertThat(less.lower()).isLessThanOrEqualTo(plain * (1 + 1e-12));
    assertThat(more.lower()).isLessThanOrEqualTo(less.upper());
    if (p <= 2) {
      assertThat(plain - less.upper()).isLessThan(2 * Math.sqrt(dimension) * sigma);
      assertThat(less.lower() - more.upper())
          .isLessThan(2 * Math.sqrt(dimension * (tau * tau - sigma * sigma)));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 2", "2, 1", "2, 2", "3, 2", "5, 1", "5, 2"})
  void aMeasureIsAtDistanceZeroFromItself(int dimension, int p) {
    Measure mu = Samples.cloud(9, dimension, new SplittableRandom(14));
    assertThat(SmoothWasserstein.of(p, 1).distance(mu, mu)).isCloseTo(0, within(1e-6));
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 0.1", "1, 2, 0.1", "1, 3.5, 0.1", "2, 1, 3", "2, 2, 1", "3, 2, 1"})
  void theFirstVariationMatchesFiniteDifferences(int dimension, double p, double percent) {
    SplittableRandom random = new SplittableRandom(15);
    int[] shape = new int[dimension];
    Arrays.fill(shape, dimension == 1 ? 8 : 3);
    Grid grid = Grid.of(shape);
    double[] masses = random.doubles(grid.size(), 0.5, 1).toArray();
    masses[0] = 0;
    Measure mu = Measure.on(grid, masses);
    Measure nu = Samples.cloud(5, dimension, random);
    SmoothWasserstein distance = SmoothWasserstein.of(p, 0.9);
    double[] variation = distance.linearise(mu, nu).firstVariation().orElseThrow();

    for (int bin : new int[] {0, grid.size() - 1}) {
      double step = 1e-4;
      double[] changed = mu.masses();
      changed[bin] += step;
      double change =
          Math.pow(distance.distance(Measure.on(grid, changed), nu), p)
              - Math.pow(distance.distance(mu, nu), p);
      assertThat(variation[bin] - mu.integrate(variation))
          .isCloseTo(change / step, withinPercentage(percent));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 30", "1, 2, 1e4", "2, 1, 1e4", "3, 1.5, 1e5", "5, 2, 1e200"})
  void aHugeSigmaLeavesTheDistanceOfTheMeans(int dimension, double p, double sigma) {
    SplittableRandom random = new SplittableRandom(18);
    Measure mu = Samples.cloud(8, dimension, random);
    Measure nu = Samples.cloud(8, dimension, random);
    double[] shift = MathArrays.ebeSubtract(mu.mean(), nu.mean());
    double length = MathArrays.safeNorm(shift);

    Linearisation result = SmoothWasserstein.of(p, sigma).linearise(mu, nu);

    assertCovers(result.estimate(), length, dimension == 1 ? 1e-6 : 1e-4);
    double[] variation = result.firstVariation().orElseThrow();
    double[] step = MathArrays.ebeSubtract(mu.support().point(1), mu.support().point(0));
    assertThat(variation[1] - variation[0])
        .isCloseTo(
            p * Math.pow(length, p - 2) * MathArrays.linearCombination(shift, step),
            withinPercentage(0.1));
  }

  @ParameterizedTest
  @CsvSource({"1, 10, 1e170", "1, 2, 1e-170", "2, 1, 1e-170", "2, 2, 1e170"})
  void theDistanceScalesWithTheData(int dimension, double p, double scale) {
    Function<Double, Estimate> atScale =
        unit -> {
          SplittableRandom random = new SplittableRandom(19);
          return SmoothWasserstein.of(p, unit)
              .estimate(
                  Measure.uniform(Samples.normal(9, dimension, 0, unit, random)),
                  Measure.uniform(Samples.normal(9, dimension, unit, unit, random)));
        };
    assertCovers(
        atScale.apply(scale), scale * atScale.apply(1.0).value(), dimension == 1 ? 1e-5 : 0.01);
  }

  @Test
  void boundsDependOnTheSeedAloneAndGiveNoVariation() {
    SplittableRandom random = new SplittableRandom(16);
    Measure mu = Samples.cloud(6, 4, random);
    Measure nu = Samples.cloud(6, 4, random);
    SmoothWasserstein distance = SmoothWasserstein.of(2, 1);

    Linearisation alone = Threads.limit(1, () -> distance.linearise(mu, nu));

    assertThat(alone.firstVariation()).isEmpty();
    assertThat(Threads.limit(3, () -> distance.estimate(mu, nu))).isEqualTo(alone.estimate());
    assertThat(distance.withSeed(1).estimate(mu, nu)).isNotEqualTo(alone.estimate());
    SmoothWasserstein interrupting =
        distance.withListener((task, done, total) -> Thread.currentThread().interrupt());
    assertThatThrownBy(() -> Threads.limit(1, () -> interrupting.estimate(mu, nu)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void badArgumentsAreRefused() {
    SplittableRandom random = new SplittableRandom(17);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SmoothWasserstein.of(0.5, 1))
        .withMessageContaining("order");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SmoothWasserstein.of(1, Double.NaN))
        .withMessageContaining("sigma");
    assertThatIllegalArgumentException()
        .isThrownBy(() ->
            SmoothWasserstein.of(1, 1)
                .estimate(Samples.cloud(3, 1, random), Samples.cloud(3, 2, random)))
        .withMessageContaining("dimensions differ");
  }

  @Test
  void longThinDataGetsBounds() {
    Measure mu = Measure.uniform(new double[][] {{0, 0}, {3000, 0}, {1500, 1}});
    Measure nu = Measure.uniform(new double[][] {{0, 0}, {3000, 0}, {1500, -2}});

    Estimate estimate = SmoothWasserstein.of(2, 1).estimate(mu, nu);

    assertThat(Math.sqrt(3)).isBetween(estimate.lower() - 1e-9, estimate.upper() + 1e-9);
  }

  @Test
  void emptyPointsFarAwayDoNotSpoilALinearisationsValue() {
    double[][] points = {{0, 0}, {1, 0}, {0, 2}, {900, 0}, {0, 900}};
    Measure mu = Measure.of(points, new double[] {1, 1, 1, 0, 0});
    Measure nu = Measure.uniform(new double[][] {{0, 0}, {3, 1}});
    SmoothWasserstein distance = SmoothWasserstein.of(1, 1);

    assertThat(distance.linearise(mu, nu).estimate()).isEqualTo(distance.estimate(mu, nu));
  }
}
