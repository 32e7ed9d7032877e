package dev.wasserstein.internal.geometry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PowerTest {
  @ParameterizedTest
  @ValueSource(doubles = {0.5000001, 0.75, 1.25, 1.5, 3.7, 7.999, 8, 8.001, 40})
  void staysWithinFourUnitsOfTheLastPlace(double exponent) {
    Power power = new Power(exponent);
    Random random = new Random(1);
    double worst = 0;
    for (int draw = 0; draw < 20_000; draw++) {
      // Reaches past both ends of the tables, and the last number before each step.
      double mantissa = draw % 2 == 0 ? 1 + random.nextDouble() : 1 + random.nextInt(128) / 128.0;
      double x = Math.nextDown(Math.scalb(mantissa, random.nextInt(-70, 70)));
      double expected = StrictMath.pow(x, exponent);
      if (Double.isFinite(expected)) {
        worst = Math.max(worst, Math.abs(power.of(x) - expected) / Math.ulp(expected));
      }
    }
    assertThat(worst).isLessThanOrEqualTo(4);
    assertThat(power.of(0)).isZero();
    assertThat(power.of(1)).isOne();
    assertThat(power.of(Double.POSITIVE_INFINITY)).isInfinite();
  }
}
