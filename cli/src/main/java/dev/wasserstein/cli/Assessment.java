package dev.wasserstein.cli;

import dev.wasserstein.data.AbstractFolds;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.Trainer;
import org.tribuo.classification.LabelInfo;
import org.tribuo.classification.baseline.DummyClassifierTrainer;
import org.tribuo.classification.dtree.CARTClassificationTrainer;
import org.tribuo.classification.dtree.impurity.GiniIndex;
import org.tribuo.classification.ensemble.VotingCombiner;
import org.tribuo.common.tree.RandomForestTrainer;
import org.tribuo.dataset.DatasetView;
import org.tribuo.impl.ArrayExample;
import org.tribuo.regression.baseline.DummyRegressionTrainer;
import org.tribuo.regression.ensemble.AveragingCombiner;
import org.tribuo.regression.rtree.CARTRegressionTrainer;
import org.tribuo.regression.rtree.impurity.MeanSquaredError;

/**
 * A model's predictions on examples that it was not trained on, beside those of a constant and of a
 * random forest.
 *
 * @param <T> the kind of output
 */
public final class Assessment<T extends Output<T>> {
  static final List<String> SCORE_COLUMNS = List.of("predictor", "output", "score", "value");

  /** Tribuo's trees copy every feature at every node, so the forest's input is bounded. */
  static final int MAX_FOREST_ROWS = 1000;

  static final int MAX_FOREST_BINS = 100;

  private static final int TREE_COUNT = 30;

  final Model<T> model;
  final String method;
  final List<Prediction<T>> predictions = new ArrayList<>();
  final List<String> ids = new ArrayList<>();
  private final MeasureSpace space;
  private final List<boolean[]> covered = new ArrayList<>();
  private final SequencedMap<String, List<Prediction<T>>> baselines = new LinkedHashMap<>();

  private Assessment(Model<T> model, String method) {
    this.model = model;
    this.method = method;
    this.space = Predictor.of(model).space();
  }

  /** Assesses a model on a test set. The baselines learn from {@code training}. */
  public static <T extends Output<T>> Assessment<T> test(
      Model<T> model, Dataset<T> training, Dataset<T> test) {
    Assessment<T> assessment =
        new Assessment<>(model, "a test set of " + test.size() + " examples");
    assessment.add(model, training, test);
    assessment.ids.addAll(Subcommand.listIds(test.getData()));
    return assessment;
  }

  /** Assesses the way in which {@code model} was trained on {@code examples}. */
  static <T extends Output<T>> Assessment<T> crossValidate(
      Model<T> model,
      Dataset<T> examples,
      Function<Dataset<T>, Model<T>> train,
      AbstractFolds<T> folds) {
    Assessment<T> assessment =
        new Assessment<>(
            model,
            "%d-fold cross-validation on %d examples, with replicates and groups kept together"
                .formatted(folds.count(), examples.size()));
    List<String> ids = Subcommand.listIds(examples.getData());
    for (int fold = 0; fold < folds.count(); fold++) {
      assessment.add(train.apply(folds.training(fold)), folds.training(fold), folds.test(fold));
      IntStream.of(((DatasetView<T>) folds.test(fold)).getExampleIndices())
          .mapToObj(ids::get)
          .forEach(assessment.ids::add);
    }
    return assessment;
  }

  private void add(Model<T> trained, Dataset<T> training, Dataset<T> test) {
    predictions.addAll(trained.predict(test.getData()));
    covered.addAll(Scores.findCovered(Predictor.of(trained), test.getData()));
    Dataset<T> summaries =
        summarize(
            new DatasetView<>(
                training,
                Sampling.subset(
                    Vectors.range(training.size()),
                    MAX_FOREST_ROWS,
                    new SplittableRandom(Trainer.DEFAULT_SEED)),
                "forest"));
    List<Example<T>> testSummaries = summarize(test).getData();
    createBaselines(summaries.getFeatureMap().size())
        .forEach((name, trainer) ->
            baselines
                .computeIfAbsent(name, _ -> new ArrayList<>())
                .addAll(trainer.train(summaries).predict(testSummaries)));
  }

  /**
   * Returns a histogram's normalized masses, or a cloud's mean and deviation on each axis, with the
   * covariates.
   */
  private Dataset<T> summarize(Dataset<T> data) {
    MutableDataset<T> summaries =
        new MutableDataset<>(data.getProvenance(), data.getOutputFactory());
    String[] names = {};
    for (Example<T> example : data.getData()) {
      Measure measure = space.measure(example);
      double[] values =
          MathArrays.concatenate(
              space.support().isPresent()
                  ? mergeBins(measure)
                  : MathArrays.concatenate(measure.mean(), measure.spread()),
              space.covariates(example));
      names =
          names.length > 0
              ? names
              : IntStream.range(0, values.length)
                  .mapToObj("%07d"::formatted)
                  .toArray(String[]::new);
      summaries.add(new ArrayExample<>(example.getOutput(), names, values));
    }
    return summaries;
  }

  private static double[] mergeBins(Measure histogram) {
    int run = Math.ceilDiv(histogram.size(), MAX_FOREST_BINS);
    double[] masses = new double[Math.ceilDiv(histogram.size(), run)];
    IntStream.range(0, histogram.size()).forEach(bin -> masses[bin / run] += histogram.mass(bin));
    return masses;
  }

  @SuppressWarnings("unchecked")
  private SequencedMap<String, Trainer<T>> createBaselines(int featureCount) {
    float share = (float) Math.min(0.99, 1 / Math.sqrt(featureCount));
    boolean hasClasses = model.getOutputIDInfo() instanceof LabelInfo;
    SequencedMap<String, Trainer<T>> trainers = new LinkedHashMap<>();
    trainers.put(
        "random forest",
        (Trainer<T>)
            (hasClasses
                ? new RandomForestTrainer<>(
                    new CARTClassificationTrainer(
                        Integer.MAX_VALUE, 1, 0, share, new GiniIndex(), Trainer.DEFAULT_SEED),
                    new VotingCombiner(),
                    TREE_COUNT)
                : new RandomForestTrainer<>(
                    new CARTRegressionTrainer(
                        Integer.MAX_VALUE,
                        3,
                        0,
                        Math.max(share, 1f / 3),
                        new MeanSquaredError(),
                        Trainer.DEFAULT_SEED),
                    new AveragingCombiner(),
                    TREE_COUNT)));
    trainers.put(
        "constant",
        (Trainer<T>)
            (hasClasses
                ? DummyClassifierTrainer.createMostFrequentTrainer()
                : DummyRegressionTrainer.createMeanTrainer()));
    return trainers;
  }

  /** Returns rows of {@link #SCORE_COLUMNS}. */
  List<List<Object>> listScores() {
    List<List<Object>> rows = new ArrayList<>(Scores.list("model", model, predictions, covered));
    baselines.forEach((name, results) -> rows.addAll(Scores.list(name, model, results, List.of())));
    return rows;
  }
}
