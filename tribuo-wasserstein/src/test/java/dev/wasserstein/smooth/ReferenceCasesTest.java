package dev.wasserstein.smooth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.Gson;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.bounds.Bounds;
import dev.wasserstein.internal.lattice.GridMethod;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Values from an independent quadrature. The points of each case lie on one line. */
class ReferenceCasesTest {
  private static final double REFERENCE_ERROR = 1e-7;

  record Case(
      String name,
      double sigma,
      double[][] x,
      double[] a,
      double[][] y,
      double[] b,
      double w1,
      double w2,
      Double sobolev2) {
    Measure mu() {
      return Measure.of(x, a);
    }

    Measure nu() {
      return Measure.of(y, b);
    }

    double truth(int p) {
      return p == 1 ? w1 : w2;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Case> cases() throws IOException {
    try (InputStream in = ReferenceCasesTest.class.getResourceAsStream("smooth.jsonl")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> new Gson().fromJson(line, Case.class))
          .toList();
    }
  }

  static List<Case> sobolevCases() throws IOException {
    return cases().stream().filter(c -> c.sobolev2() != null).toList();
  }

  static List<Case> gridCases() throws IOException {
    return cases().stream().filter(c -> List.of(2, 3).contains(c.mu().dimension())).toList();
  }

  static List<Case> higherCases() throws IOException {
    return cases().stream().filter(c -> c.mu().dimension() > 3).toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void linesAreRecognisedInEveryDimension(Case c) {
    for (int p = 1; p <= 2; p++) {
      Estimate estimate = SmoothWasserstein.of(p, c.sigma()).estimate(c.mu(), c.nu());
      assertThat(estimate.value()).isCloseTo(c.truth(p), within(1e-6 * c.truth(p)));
      assertThat(estimate.value())
          .isCloseTo(c.truth(p), within(estimate.error() + REFERENCE_ERROR));
      assertThat(estimate.error()).isLessThan(1e-6 * c.truth(p));
    }
  }

  @ParameterizedTest
  @MethodSource("gridCases")
  void theGridAgreesWithoutKnowingOfTheLine(Case c) {
    for (int p = 1; p <= 2; p++) {
      Estimate estimate =
          GridMethod.refine(inSigmas(c.mu(), c), inSigmas(c.nu(), c), p)
              .orElseThrow()
              .estimate()
              .times(c.sigma());
      assertThat(estimate.value()).isCloseTo(c.truth(p), within(0.01 * c.truth(p)));
      assertThat(c.truth(p)).isBetween(estimate.lower(), estimate.upper());
    }
  }

  @ParameterizedTest
  @MethodSource("higherCases")
  void theBoundsHoldWithoutKnowingOfTheLine(Case c) {
    for (int p = 1; p <= 2; p++) {
      Estimate estimate =
          new Bounds(inSigmas(c.mu(), c), inSigmas(c.nu(), c), p, 0, 0)
              .estimate(new SplittableRandom(1), ProgressListener.NONE)
              .times(c.sigma());
      assertThat(estimate.value())
          .isCloseTo(c.truth(p), within(estimate.error() + REFERENCE_ERROR));
      assertThat(estimate.error()).isLessThan(0.1 * c.truth(p));
    }
  }

  @ParameterizedTest
  @MethodSource("sobolevCases")
  void sobolevDistance(Case c) {
    SobolevDistance distance =
        SobolevDistance.of(c.sigma()).centredAt(new double[c.mu().dimension()]);
    assertThat(distance.distance(c.mu(), c.nu()))
        .isCloseTo(c.sobolev2(), within(1e-9 * c.sobolev2()));
  }

  private static Measure inSigmas(Measure mu, Case c) {
    double[] coordinates =
        Arrays.stream(mu.support().coordinates()).map(x -> x / c.sigma()).toArray();
    return Measure.on(Support.of(coordinates, mu.dimension()), mu.masses());
  }
}
