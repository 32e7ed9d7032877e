package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.FoldAssignment;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Trainer;
import org.tribuo.classification.Label;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.evaluation.RegressionEvaluation;
import org.tribuo.regression.evaluation.RegressionEvaluator;

/**
 * Cross-validation for any Tribuo regression trainer that keeps each of the {@link Groups} on one
 * side, which Tribuo's own does not. Every trainer meets the same folds. Immutable.
 *
 * <pre>{@code
 * List<Validation> ranking = Folds.of(space, data, 5).rank(Map.of("a", trainerA, "b", trainerB));
 * Model<Regressor> model = ranking.get(0).trainer().train(data);
 * }</pre>
 */
public final class Folds extends AbstractFolds<Regressor> {
  private Folds(Dataset<Regressor> data, int[] foldOfExample, String description) {
    super(data, foldOfExample, description);
  }

  /**
   * Assigns whole groups to folds that each get their share of every class, with Tribuo's default
   * seed.
   */
  public static LabelFolds stratify(MeasureSpace space, Dataset<Label> data, int count) {
    return stratify(space, data, count, Trainer.DEFAULT_SEED);
  }

  /** Assigns whole groups to folds that each get their share of every class. */
  public static LabelFolds stratify(MeasureSpace space, Dataset<Label> data, int count, long seed) {
    List<Example<Label>> examples = data.getData();
    int[] classes =
        rankValues(examples.stream().map(example -> example.getOutput().getLabel()).toList());
    int[] groups =
        IntStream.range(0, classes.length)
            .map(Groups.of(space, examples)::findFirstExample)
            .toArray();
    return new LabelFolds(
        data,
        FoldAssignment.assign(groups, index -> classes[index], count, seed),
        "by group and class, seed " + seed);
  }

  /** Deals whole groups at random into folds, with Tribuo's default seed. */
  public static Folds of(MeasureSpace space, Dataset<Regressor> data, int count) {
    return of(space, data, count, Trainer.DEFAULT_SEED);
  }

  /** Deals whole groups at random into folds with equally many groups, up to one. */
  public static Folds of(MeasureSpace space, Dataset<Regressor> data, int count, long seed) {
    List<Example<Regressor>> examples =
        IntStream.range(0, data.size()).mapToObj(data::getExample).toList();
    return new Folds(data, Groups.of(space, examples).folds(count, seed), "by group, seed " + seed);
  }

  /**
   * Makes one fold for each value of a metadata key, in text order: a published split, or with
   * {@link Groups#KEY}, one fold for each group. The split is taken as it is given.
   */
  public static Folds byMetadata(Dataset<Regressor> data, String key) {
    return new Folds(data, rankMetadata(data, key), "by " + key);
  }

  /** Trains without each fold in turn, and predicts that fold. */
  public Validation validate(Trainer<Regressor> trainer) {
    return validate(trainer.getClass().getSimpleName(), trainer);
  }

  private Validation validate(String name, Trainer<Regressor> trainer) {
    List<RegressionEvaluation> evaluations = evaluateFolds(trainer, new RegressionEvaluator());
    return new Validation(name, trainer, mergePredictions(evaluations), evaluations);
  }

  /** Validates each named trainer, and returns them by {@link Validation#rmse}, the best first. */
  public List<Validation> rank(Map<String, ? extends Trainer<Regressor>> trainers) {
    return rank(trainers, Validation::rmse);
  }

  /**
   * Ranks by another error, the lowest first. The winner's error is a little too low, because it
   * was chosen for it; quote one from data that played no part in the choice.
   */
  public List<Validation> rank(
      Map<String, ? extends Trainer<Regressor>> trainers, ToDoubleFunction<Validation> error) {
    require(!trainers.isEmpty(), "there are no trainers to rank");
    Map<String, Trainer<Regressor>> byName = new TreeMap<>(trainers);
    return byName.entrySet().stream()
        .map(entry -> validate(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingDouble(error))
        .toList();
  }
}
