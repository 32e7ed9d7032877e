package dev.wasserstein.onnx;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.regression.AdversarialTrainer;
import dev.wasserstein.regression.AutoTrainer;
import dev.wasserstein.regression.ConformalModel;
import dev.wasserstein.regression.EnsembleTrainer;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.NoveltyTrainer;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.Trainer;
import org.tribuo.ensemble.BaggingTrainer;
import org.tribuo.ensemble.WeightedEnsembleModel;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.ensemble.AveragingCombiner;

/** The kinds of model that can be exported. Each is trained once for each problem. */
enum Kind {
  HARD_MAXIMUM,
  SMOOTH_MAXIMUM,
  TWO_DISTANCES,
  TIKHONOV,
  KERNELS,
  AUTO,
  TRUNCATED,
  NETWORK,
  SMOOTHED,
  MAXIMUM_NETWORK,
  RELU_TREE,
  ADVERSARIAL,
  BAGGED,
  WEIGHTED,
  MEDIAN,
  NOVELTY,
  INTERVALS;

  private final Map<Problem, Model<Regressor>> models = new ConcurrentHashMap<>();

  static Stream<Arguments> withEveryProblem() {
    return Stream.of(values())
        .flatMap(kind ->
            Stream.of(Problem.values())
                .filter(kind::suits)
                .map(problem -> Arguments.of(kind, problem)));
  }

  private boolean suits(Problem problem) {
    return problem != Problem.CLOUDS || (this != MAXIMUM_NETWORK && this != RELU_TREE);
  }

  Model<Regressor> model(Problem problem) {
    return models.computeIfAbsent(problem, this::train);
  }

  Path export(Problem problem, Path folder) throws IOException {
    Path file = folder.resolve("model.onnx");
    OnnxExport.export(model(problem), problem.unseen(5), file);
    return file;
  }

  private Model<Regressor> train(Problem problem) {
    DistanceTarget target =
        switch (this) {
          case TWO_DISTANCES, INTERVALS -> problem.distances();
          case SMOOTH_MAXIMUM -> DistanceTarget.cost(problem.reference(), 1);
          default -> problem.cost();
        };
    Dataset<Regressor> data = problem.labelled(target);
    PotentialTrainer.Builder potentials = PotentialTrainer.builder(problem.space, target);
    TikhonovTrainer.Builder tikhonov = TikhonovTrainer.builder(problem.space).ridgeFunctions(16);
    NetworkTrainer.Builder network = NetworkTrainer.builder(problem.space).width(16).epochs(3);
    return switch (this) {
      case HARD_MAXIMUM, TWO_DISTANCES -> potentials.build().train(data);
      case SMOOTH_MAXIMUM -> potentials.temperature(0.02).build().train(data);
      case TIKHONOV -> tikhonov.build().train(data);
      case KERNELS -> new TikhonovTrainer(problem.space).train(data);
      case AUTO -> AutoTrainer.builder(problem.space).budget(0.15).build().train(data);
      case TRUNCATED ->
          tikhonov.bound(data.getExample(0).getOutput().getValues()[0]).build().train(data);
      case NETWORK -> network.build().train(data);
      case SMOOTHED -> network.smoothing(0.2).build().train(data);
      case MAXIMUM_NETWORK -> network.head(NetworkTrainer.Head.MAXIMUM).build().train(data);
      case RELU_TREE ->
          network.head(NetworkTrainer.Head.RELU_TREE).testFunctions(8).build().train(data);
      case ADVERSARIAL ->
          AdversarialTrainer.builder(problem.space).width(16).epochs(2).build().train(data);
      case BAGGED -> bagged(network.build()).train(data);
      case MEDIAN -> new EnsembleTrainer(network.build(), 4).train(data);
      case NOVELTY -> new NoveltyTrainer(problem.space).train(data);
      case WEIGHTED ->
          WeightedEnsembleModel.createEnsembleFromExistingModels(
              "mixed",
              List.of(HARD_MAXIMUM.model(problem), TIKHONOV.model(problem), BAGGED.model(problem)),
              new AveragingCombiner(),
              new float[] {0.5f, 2, 1});
      case INTERVALS -> ConformalModel.train(bagged(network.build()), problem.space, data, 0.8);
    };
  }

  private static Trainer<Regressor> bagged(Trainer<Regressor> trainer) {
    return new BaggingTrainer<>(trainer, new AveragingCombiner(), 2);
  }
}
