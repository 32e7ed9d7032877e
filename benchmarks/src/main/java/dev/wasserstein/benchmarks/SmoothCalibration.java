package dev.wasserstein.benchmarks;

import dev.wasserstein.data.DriftCheck;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.Resampling;
import dev.wasserstein.smooth.SmoothDistance;
import dev.wasserstein.smooth.SmoothInference;
import dev.wasserstein.smooth.SmoothWasserstein;
import dev.wasserstein.smooth.SobolevDistance;
import dev.wasserstein.smooth.TestResult;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hipparchus.analysis.integration.gauss.GaussIntegratorFactory;
import org.tribuo.Dataset;

/**
 * Simulates the level and power of the smooth tests and the coverage of the intervals. The
 * arguments name the tables to print: {@code level}, {@code coverage}, {@code power}; all by
 * default.
 */
public final class SmoothCalibration {
  private static final int TRIALS = 1000;
  private static final int SIZE = 200;
  private static final int DIMENSION = 10;
  private static final double LEVEL = 0.05;

  /** For the statistics that take a transport solve each, and for the tables of power. */
  private static final int FEWER_RESAMPLES = 199;

  private SmoothCalibration() {}

  public static void main(String[] arguments) {
    for (String table :
        arguments.length > 0 ? List.of(arguments) : List.of("level", "coverage", "power")) {
      switch (table) {
        case "level" -> levels();
        case "coverage" -> coverages();
        case "power" -> powers();
        default -> throw new IllegalArgumentException("there is no table '" + table + "'");
      }
    }
  }

  private static void levels() {
    SmoothInference standard = SmoothInference.standard();
    Table.header("test under the null", "rejects at 5%");
    level("default, normal in 10-D", standard, Law.NORMAL, DIMENSION);
    level("default, heavy tails in 10-D", standard, Law.HEAVY_TAILED, DIMENSION);
    level(
        "default by bootstrap, normal in 10-D",
        standard.withResampling(Resampling.BOOTSTRAP),
        Law.NORMAL,
        DIMENSION);
    SmoothInference transport =
        SmoothInference.using(SmoothWasserstein.of(2, 1)).withResamples(FEWER_RESAMPLES);
    level("W₂^σ, normal in 1-D", transport, Law.NORMAL, 1);
    level(
        "W₂^σ by bootstrap, normal in 1-D",
        transport.withResampling(Resampling.BOOTSTRAP),
        Law.NORMAL,
        1);
    double[][] population = Law.NORMAL.sample(2 * SIZE, DIMENSION, new SplittableRandom(1));
    level(
        "one sample, from 400 atoms in 10-D",
        random -> {
          Law law = (dimension, from) -> population[from.nextInt(population.length)];
          return standard
              .withSeed(random.nextLong())
              .oneSampleTest(law.sample(SIZE, DIMENSION, random), Measure.uniform(population));
        });
    driftLevel(
        "drift check, clouds of 5 points around varying centres",
        MeasureSpace.pointClouds(2),
        SmoothCalibration::cloud);
    Grid grid = Grid.of(8, 8);
    driftLevel(
        "drift check, 8×8 images of a blob in varying places",
        MeasureSpace.histograms(grid),
        random -> blob(grid, random));
  }

  private static void level(String name, SmoothInference inference, Law law, int dimension) {
    level(
        name,
        random ->
            inference
                .withSeed(random.nextLong())
                .twoSampleTest(
                    law.sample(SIZE, dimension, random), law.sample(SIZE, dimension, random)));
  }

  private static void driftLevel(
      String name, MeasureSpace space, Function<SplittableRandom, Measure> law) {
    level(
        name,
        random -> {
          Supplier<Dataset<?>> data =
              () ->
                  space.dataset(
                      Stream.generate(() -> law.apply(random)).limit(SIZE).toList(),
                      new double[SIZE]);
          SmoothInference inference = SmoothInference.standard().withSeed(random.nextLong());
          return DriftCheck.of(space, inference).test(data.get(), data.get());
        });
  }

  private static void level(String name, Function<SplittableRandom, TestResult> test) {
    Table.row("%s | %.1f%%", name, percent(name, random -> test.apply(random).rejects(LEVEL)));
  }

  private static Measure cloud(SplittableRandom random) {
    return Measure.uniform(Law.normal(random.nextGaussian(), 0.3).sample(5, 2, random));
  }

  private static Measure blob(Grid grid, SplittableRandom random) {
    double[] centre = random.doubles(2, 1, 6).toArray();
    double[] masses = new double[grid.size()];
    Arrays.setAll(
        masses,
        i ->
            Math.exp(
                -Math.hypot(grid.coordinate(i, 0) - centre[0], grid.coordinate(i, 1) - centre[1])));
    return Measure.on(grid, masses);
  }

  private static void coverages() {
    Table.header("shift of the mean", "W₂^σ in 1-D", "W₁^σ in 1-D", "Sobolev in 10-D");
    SobolevDistance sobolev = SobolevDistance.of(2).centredAt(new double[DIMENSION]);
    for (double shift : new double[] {1, 0.2, 0.1, 0}) {
      Table.row(
          "%s | %.1f%% | %.1f%% | %.1f%%",
          shift,
          coverage(SmoothWasserstein.of(2, 1), 1, shift, shift),
          coverage(SmoothWasserstein.of(1, 1), 1, shift, shift),
          coverage(sobolev, DIMENSION, shift, sobolevBetweenNormals(sobolev.sigma(), shift)));
    }
  }

  private static double coverage(
      SmoothDistance distance, int dimension, double shift, double truth) {
    SmoothInference inference = SmoothInference.using(distance).withResamples(FEWER_RESAMPLES);
    return percent(
        distance + " at " + shift,
        random -> {
          double[][] first = Law.NORMAL.sample(SIZE, dimension, random);
          double[][] second = Law.normal(shift, 1).sample(SIZE, dimension, random);
          return inference
              .withSeed(random.nextLong())
              .interval(first, second, 1 - LEVEL)
              .contains(truth);
        });
  }

  /**
   * The kernel is σ²∫₀¹ (exp(s⟨x, y⟩/σ²) − 1)/s ds, and exp(a⟨X, Y⟩) has a closed-form mean for
   * independent normal X and Y.
   */
  private static double sobolevBetweenNormals(double sigma, double shift) {
    double square =
        new GaussIntegratorFactory()
            .legendre(32, 0, 1)
            .integrate(s -> {
              double a = s / (sigma * sigma);
              double across = Math.expm1(a * a * shift * shift / (2 * (1 - a * a)));
              double within = Math.expm1(a * shift * shift / (1 - a));
              return Math.pow(1 - a * a, -DIMENSION / 2.0) * (within - 2 * across) / s;
            });
    return sigma * Math.sqrt(square);
  }

  private static void powers() {
    Table.header("second sample in 10-D", "default test", "Gaussian-kernel MMD");
    power("mean shifted by 0.6", Law.normal(0.6, 1));
    power("mean shifted by 0.3", Law.normal(0.3, 1));
    power("scale 1.3", Law.normal(0, 1.3));
    power("scale 1.1", Law.normal(0, 1.1));
    power("shape: skewed", Law.SKEWED);
    power("shape: uniform", Law.UNIFORM);
    power("shape: heavy tails", Law.HEAVY_TAILED);
  }

  /** Both tests see the same samples, because the name seeds them. */
  private static void power(String name, Law law) {
    SmoothInference inference = SmoothInference.standard().withResamples(FEWER_RESAMPLES);
    Table.row(
        "%s | %.1f%% | %.1f%%",
        name,
        percent(
            name,
            random -> {
              double[][] first = Law.NORMAL.sample(SIZE, DIMENSION, random);
              double[][] second = law.sample(SIZE, DIMENSION, random);
              return inference
                  .withSeed(random.nextLong())
                  .twoSampleTest(first, second)
                  .rejects(LEVEL);
            }),
        percent(
            name,
            random -> {
              double[][] first = Law.NORMAL.sample(SIZE, DIMENSION, random);
              double[][] second = law.sample(SIZE, DIMENSION, random);
              return GaussianMmd.pValue(first, second, FEWER_RESAMPLES, random) <= LEVEL;
            }));
  }

  private static double percent(String name, Predicate<SplittableRandom> event) {
    long[] seeds = new SplittableRandom(name.hashCode()).longs(TRIALS).toArray();
    List<Boolean> outcomes = Parallel.map(TRIALS, i -> event.test(new SplittableRandom(seeds[i])));
    return 100.0 * outcomes.stream().filter(outcome -> outcome).count() / TRIALS;
  }
}
