package dev.wasserstein.smooth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.wasserstein.Threads;
import dev.wasserstein.internal.sobolev.SobolevSeries;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Scale;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SobolevDistanceTest {
  @Property(seed = "1", tries = 200)
  void theSeriesMatchesLongArithmetic(
      @ForAll @DoubleRange(min = -45, max = 45) @Scale(6) double t) {
    double exact = series(t);
    assertThat(SobolevSeries.at(t)).isCloseTo(exact, within(1e-13 * Math.abs(exact)));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-300, -1e-12, 0.031, 40, -40, 40.001, -40.001, -300, 690})
  void theSeriesIsAccurateAtItsExtremes(double t) {
    assertThat(SobolevSeries.at(t)).isCloseTo(series(t), withinPercentage(1e-11));
  }

  private static double series(double t) {
    MathContext digits = new MathContext(30 + (int) Math.abs(t) / 2);
    BigDecimal power = BigDecimal.ONE;
    BigDecimal sum = BigDecimal.ZERO;
    for (int j = 1; j < 40 + 4 * Math.abs(t); j++) {
      power = power.multiply(new BigDecimal(t)).divide(BigDecimal.valueOf(j), digits);
      sum = sum.add(power.divide(BigDecimal.valueOf(j), digits), digits);
    }
    return sum.doubleValue();
  }

  @Test
  void largeCloudsMatchTheDoubleSumOnAnyNumberOfThreads() {
    SplittableRandom random = new SplittableRandom(2);
    Measure mu = Samples.cloud(300, 4, random);
    Measure nu = Samples.cloud(290, 4, random);
    SobolevDistance distance = SobolevDistance.of(1.5).centredAt(0, 0, 0, 0);
    double square = meanKernel(mu, mu) - 2 * meanKernel(mu, nu) + meanKernel(nu, nu);

    double alone = Threads.limit(1, () -> distance.distance(mu, nu));

    assertThat(alone).isCloseTo(1.5 * Math.sqrt(square), withinPercentage(1e-9));
    assertThat(Threads.limit(3, () -> distance.distance(mu, nu))).isEqualTo(alone);
  }

  private static double meanKernel(Measure mu, Measure nu) {
    double sum = 0;
    for (int i = 0; i < mu.size(); i++) {
      for (int j = 0; j < nu.size(); j++) {
        double inner = MathArrays.linearCombination(mu.support().point(i), nu.support().point(j));
        sum += mu.mass(i) * nu.mass(j) * SobolevSeries.at(inner / (1.5 * 1.5));
      }
    }
    return sum;
  }

  @Test
  void aLargeSigmaSeesTheMeans() {
    Measure mu = Samples.cloud(20, 2, new SplittableRandom(3));
    assertThat(SobolevDistance.of(1e6).distance(mu, Samples.translated(mu, 3, 4)))
        .isCloseTo(5, within(1e-9));
  }

  @Test
  void theDefaultOriginMovesWithTheData() {
    SplittableRandom random = new SplittableRandom(4);
    Measure mu = Samples.cloud(9, 2, random);
    Measure nu = Samples.cloud(7, 2, random);
    SobolevDistance distance = SobolevDistance.of(1);
    assertThat(distance.distance(Samples.translated(mu, 500, 9), Samples.translated(nu, 500, 9)))
        .isCloseTo(distance.distance(mu, nu), withinPercentage(1e-8));
  }

  @Test
  void distantEmptyBinsDoNotCount() {
    double[] a = new double[100];
    double[] b = new double[100];
    a[0] = 1;
    b[1] = 1;
    SobolevDistance distance = SobolevDistance.of(1);
    assertThat(distance.distance(Measure.on(Grid.of(100), a), Measure.on(Grid.of(100), b)))
        .isCloseTo(
            distance.distance(
                Measure.uniform(new double[][] {{0}}), Measure.uniform(new double[][] {{1}})),
            within(1e-14));
  }

  @Property(seed = "5", tries = 20)
  void itBoundsTheSmoothedWassersteinDistance(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 2) int dimension,
      @ForAll @DoubleRange(min = 0.7, max = 4) double sigma) {
    SplittableRandom random = new SplittableRandom(seed);
    Measure mu = Samples.cloud(6, dimension, random);
    Measure nu = Samples.cloud(5, dimension, random);
    assertThat(SobolevDistance.of(sigma).wassersteinBound(mu, nu))
        .isGreaterThan(SmoothWasserstein.of(2, sigma).estimate(mu, nu).upper());
  }

  @Test
  void overflowAndBadArgumentsAreRefused() {
    Measure near = Measure.uniform(new double[][] {{0}});
    Measure far = Measure.uniform(new double[][] {{60}});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SobolevDistance.of(1).distance(near, far))
        .withMessageContainingAll("overflows", "30.0 from the origin", "at least 1.14");
    assertThat(SobolevDistance.of(1.15).distance(near, far)).isFinite();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SobolevDistance.of(0))
        .withMessageContaining("sigma");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SobolevDistance.of(1).centredAt(0, Double.NaN))
        .withMessageContaining("axis 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SobolevDistance.of(1).centredAt(0, 0).distance(near, near))
        .withMessageContaining("dimensions differ");
  }
}
