package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.Trainer;
import org.tribuo.dataset.DatasetView;
import org.tribuo.evaluation.Evaluation;

/**
 * The folds of a data set, for cross-validation. Immutable.
 *
 * @param <T> the kind of output
 */
public abstract sealed class AbstractFolds<T extends Output<T>> permits Folds, LabelFolds {
  private final Dataset<T> data;
  private final int[] foldOfExample;
  private final int count;
  private final String description;

  AbstractFolds(Dataset<T> data, int[] foldOfExample, String description) {
    this.data = data;
    this.foldOfExample = foldOfExample;
    this.count =
        Checks.atLeast("the number of folds", IntStream.of(foldOfExample).max().orElse(-1) + 1, 2);
    this.description = description;
  }

  /** Returns the rank of each example's metadata value among the distinct ones, in text order. */
  static int[] rankMetadata(Dataset<?> data, String key) {
    return rankValues(
        IntStream.range(0, data.size())
            .mapToObj(i ->
                data.getExample(i)
                    .getMetadataValue(key)
                    .orElseThrow(
                        () -> createIllegalArgument("example %d has no metadata '%s'", i, key))
                    .toString())
            .toList());
  }

  static int[] rankValues(List<String> values) {
    List<String> distinct = values.stream().distinct().sorted().toList();
    return values.stream().mapToInt(value -> Collections.binarySearch(distinct, value)).toArray();
  }

  /** Returns the number of folds. */
  public final int count() {
    return count;
  }

  /** Returns a view of the examples outside one fold. Folds count from zero. */
  public final Dataset<T> training(int fold) {
    return createView(fold, false);
  }

  /** Returns a view of the examples in one fold. */
  public final Dataset<T> test(int fold) {
    return createView(fold, true);
  }

  private int[] findIndices(int fold, boolean inside) {
    require(fold >= 0 && fold < count, "there is no fold %d among %d", fold, count);
    return IntStream.range(0, foldOfExample.length)
        .filter(i -> (foldOfExample[i] == fold) == inside)
        .toArray();
  }

  private Dataset<T> createView(int fold, boolean inside) {
    String tag = (inside ? "fold " : "all but fold ") + fold + " of " + count + " " + description;
    DatasetView<T> view = new DatasetView<>(data, findIndices(fold, inside), tag);
    // The tag says how to make the fold again, and every index would swell each model's file.
    view.setStoreIndices(false);
    return view;
  }

  /** Trains without each fold in turn, and evaluates on that fold. */
  final <E extends Evaluation<T>> List<E> evaluateFolds(
      Trainer<T> trainer, org.tribuo.evaluation.Evaluator<T, E> evaluator) {
    List<E> evaluations = new ArrayList<>();
    for (int fold = 0; fold < count; fold++) {
      Parallel.checkInterrupted();
      evaluations.add(evaluator.evaluate(trainer.train(training(fold)), test(fold)));
    }
    return evaluations;
  }

  /** Returns the predictions of all folds' evaluations, in the order of the examples. */
  final List<Prediction<T>> mergePredictions(List<? extends Evaluation<T>> evaluations) {
    List<Iterator<Prediction<T>>> byFold =
        evaluations.stream().map(evaluation -> evaluation.getPredictions().iterator()).toList();
    return IntStream.of(foldOfExample).mapToObj(fold -> byFold.get(fold).next()).toList();
  }
}
