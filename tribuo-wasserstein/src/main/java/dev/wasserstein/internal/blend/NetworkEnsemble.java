package dev.wasserstein.internal.blend;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Median;
import dev.wasserstein.internal.training.CrossEntropyLoss;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.HeldOutPredictions;
import dev.wasserstein.internal.training.LossFunction;
import dev.wasserstein.internal.training.NetworkConfig;
import dev.wasserstein.internal.training.NetworkFactory;
import dev.wasserstein.internal.training.NetworkFitter;
import dev.wasserstein.internal.training.Objective;
import dev.wasserstein.internal.training.RegressionLoss;
import dev.wasserstein.internal.training.SupervisedObjective;
import dev.wasserstein.internal.training.TrainingLoop;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.internal.util.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;

/** Networks that each hold out another fold of the data. Not thread-safe. */
final class NetworkEnsemble {
  private final TrainingSet data;
  private final List<DataSplit> folds;
  private final SplittableRandom random;
  private final List<Member> members = new ArrayList<>();
  private boolean isCautious;

  private record Member(Expression function, HeldOutPredictions heldOut) {}

  NetworkEnsemble(TrainingSet data, List<DataSplit> folds, SplittableRandom random) {
    this.data = data;
    this.folds = folds;
    this.random = random;
  }

  /**
   * Trains the first members. If both modes suit the data, both are trained and the better is kept.
   *
   * @param error scores held-out predictions
   */
  void start(int count, ToDoubleFunction<HeldOutPredictions> error, Progress progress) {
    List<Member> trained =
        train(
            NetworkFitter.suitsCautiousRun(data) ? 2 * count : count,
            i -> i % count,
            i -> i >= count,
            progress);
    List<Member> precise = trained.subList(0, count);
    List<Member> cautious = trained.subList(count, trained.size());
    isCautious =
        !cautious.isEmpty()
            && error.applyAsDouble(join(cautious)) <= error.applyAsDouble(join(precise));
    members.addAll(isCautious ? cautious : precise);
  }

  /** Trains members in the chosen mode until there are {@code count}. */
  void grow(int count, Progress progress) {
    int first = members.size();
    members.addAll(train(count - first, i -> first + i, _ -> isCautious, progress));
  }

  private List<Member> train(
      int count, IntUnaryOperator foldOfRun, IntPredicate isCautiousRun, Progress progress) {
    long[] seeds = random.longs(count).toArray();
    return Parallel.map(
        count,
        run -> {
          DataSplit split = folds.get(foldOfRun.applyAsInt(run) % folds.size());
          SplittableRandom source = new SplittableRandom(seeds[run]);
          boolean cautious = isCautiousRun.test(run);
          NetworkFactory factory =
              new NetworkFactory(data, split.training(), NetworkConfig.AUTOMATIC, cautious, source);
          LossFunction loss =
              data.targets().areClasses()
                  ? new CrossEntropyLoss(data.targets())
                  : new RegressionLoss(data, RegressionLoss.selectKind(data, cautious), false);
          Objective<Expression> objective =
              new SupervisedObjective(
                  data,
                  factory.createLearner(data.targets().width(), 0),
                  loss,
                  new SupervisedObjective.Weights(
                      SupervisedObjective.Weights.DEFAULT_LABELS, 0, false));
          Expression function =
              new TrainingLoop<>(objective, factory.config(), split)
                  .run(source, ProgressListener.NONE)
                  .model();
          progress.step();
          return new Member(
              function, HeldOutPredictions.evaluate(function, data.inputs(), split.heldOut()));
        });
  }

  private HeldOutPredictions join(List<Member> some) {
    return HeldOutPredictions.concat(
        some.stream().limit(folds.size()).map(Member::heldOut).toList());
  }

  HeldOutPredictions predictHeldOut() {
    return join(members);
  }

  int size() {
    return members.size();
  }

  boolean isCautious() {
    return isCautious;
  }

  /** Returns the mean of the logits for classes, and otherwise the median. */
  Expression combine() {
    List<Expression> functions = members.stream().map(Member::function).toList();
    double[] weights = Vectors.fill(size(), 1.0 / size());
    return data.targets().areClasses()
        ? Expression.sum(functions, weights)
        : Expression.concat(functions).apply(Median.of(weights));
  }
}
