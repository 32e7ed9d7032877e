package dev.wasserstein.regression;

import dev.wasserstein.data.MeasureSpace;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Each trainer, small enough for a test. All can learn {@link Problem#costs} at order two. */
enum Kind {
  POTENTIAL,
  TIKHONOV,
  KERNELS,
  NETWORK,
  ADVERSARIAL;

  CylinderTrainer on(Problem problem) {
    return on(problem, problem.space);
  }

  CylinderTrainer on(Problem problem, MeasureSpace space) {
    return switch (this) {
      case POTENTIAL -> PotentialTrainer.builder(space, problem.cost(2)).budget(48).build();
      case TIKHONOV -> TikhonovTrainer.builder(space).testFunctions(16).ridgeFunctions(64).build();
      case KERNELS -> new TikhonovTrainer(space);
      case NETWORK -> NetworkTrainer.builder(space).width(16).epochs(30).learningRate(0.02).build();
      case ADVERSARIAL ->
          AdversarialTrainer.builder(space).width(16).epochs(60).learningRate(0.02).build();
    };
  }

  static Stream<Arguments> onEveryProblem() {
    return Arrays.stream(values())
        .flatMap(
            kind -> Arrays.stream(Problem.values()).map(problem -> Arguments.of(kind, problem)));
  }
}
