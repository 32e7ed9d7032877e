package dev.wasserstein.transport;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HardCasesTest {
  static Stream<HardCase> solvable() {
    return HardCase.all().filter(problem -> problem.error() == null);
  }

  static Stream<HardCase> invalid() {
    return HardCase.all().filter(problem -> problem.error() != null);
  }

  @ParameterizedTest
  @MethodSource("solvable")
  void matchesTheCertifiedCostInBothDirections(HardCase problem) {
    double tolerance = problem.cost() == 0 ? 1e-14 : 1e-9 * problem.cost();
    assertThat(Certificate.solveAndCheck(problem.source(), problem.target(), problem.p()).cost())
        .isCloseTo(problem.cost(), within(tolerance));
    assertThat(Certificate.solveAndCheck(problem.target(), problem.source(), problem.p()).cost())
        .isCloseTo(problem.cost(), within(tolerance));
  }

  @ParameterizedTest
  @MethodSource("invalid")
  void namesTheCauseOfARefusal(HardCase problem) {
    assertRejected(
        () -> Wasserstein.order(problem.p()).solve(problem.source(), problem.target()),
        problem.error());
  }
}
