package dev.wasserstein.measure;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeasureTest {
  private static final Grid PAIR = Grid.of(2);

  @Test
  void normalisesAndKeepsTheGivenMasses() {
    Measure measure = Measure.of(new double[][] {{0, 10}, {4, 10}}, new double[] {6, 2});
    assertThat(measure.masses()).containsExactly(0.75, 0.25);
    assertThat(measure.givenMasses()).containsExactly(6, 2);
    assertThat(measure.logTotalMass()).isCloseTo(Math.log(8), within(1e-15));
    assertThat(measure.mean()).containsExactly(1, 10);
    assertThat(measure.spread()).containsExactly(Math.sqrt(3), 0);
    assertThat(measure.integrate(new double[] {4, 8})).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.MIN_VALUE, 1e-300, 1e300, Double.MAX_VALUE})
  void normalisesMassesOfAnySize(double mass) {
    Measure measure = Measure.on(PAIR, new double[] {mass, mass});
    double[] scaled = new double[2];
    measure.writeMasses((masses, _, scale, total) ->
        Arrays.setAll(scaled, i -> (float) (masses[i] * scale) / total));
    assertThat(measure.masses()).containsExactly(0.5, 0.5);
    assertThat(scaled).containsExactly(new double[] {0.5, 0.5}, within(1e-7));
    assertThat(measure.logTotalMass()).isCloseTo(Math.log(mass) + Math.log(2), within(1e-12));
  }

  @Test
  void refusesBadMasses() {
    assertRejected(() -> Measure.on(PAIR, new double[] {1, -1}), "negative mass", "point 1");
    assertRejected(() -> Measure.on(PAIR, new double[] {Double.NaN, 1}), "not finite", "point 0");
    assertRejected(() -> Measure.on(PAIR, new double[] {1, 1 / 0.0}), "not finite", "point 1");
    assertRejected(() -> Measure.on(PAIR, new double[2]), "total mass is zero");
    assertRejected(() -> Measure.on(PAIR, new double[] {1}), "1 masses for 2 points");
    assertRejected(() -> Measure.on(PAIR, new double[] {1, 1}).movedTo(Grid.of(3)), "3 points");
  }

  @Test
  void sharesNoArrayWithItsCaller() {
    double[][] points = {{1}, {2}};
    double[] masses = {1, 3};
    Measure measure = Measure.of(points, masses);
    points[0][0] = 9;
    masses[0] = 9;
    measure.givenMasses()[1] = 9;
    measure.support().coordinates()[1] = 9;
    assertThat(measure).isEqualTo(Measure.of(new double[][] {{1}, {2}}, new double[] {1, 3}));
  }

  @Test
  void negativeZeroEqualsZero() {
    assertThat(Measure.of(new double[][] {{-0.0}, {1}}, new double[] {-0.0, 1}))
        .isEqualTo(Measure.of(new double[][] {{0}, {1}}, new double[] {0, 1}));
    assertThat(PAIR.withOrigin(-0.0)).isEqualTo(PAIR).hasSameHashCodeAs(PAIR);
  }
}
