package dev.wasserstein.data;

import java.util.List;
import org.tribuo.Dataset;
import org.tribuo.Prediction;
import org.tribuo.Trainer;
import org.tribuo.classification.Label;
import org.tribuo.classification.evaluation.LabelEvaluation;
import org.tribuo.classification.evaluation.LabelEvaluator;

/** The {@link Folds} of a data set of classes. */
public final class LabelFolds extends AbstractFolds<Label> {
  LabelFolds(Dataset<Label> data, int[] foldOfExample, String description) {
    super(data, foldOfExample, description);
  }

  /** Makes one fold for each value of a metadata key, like {@link Folds#byMetadata}. */
  public static LabelFolds byMetadata(Dataset<Label> data, String key) {
    return new LabelFolds(data, rankMetadata(data, key), "by " + key);
  }

  /** Trains without each fold in turn, and returns Tribuo's evaluation of that fold. */
  public List<LabelEvaluation> validate(Trainer<Label> trainer) {
    return evaluateFolds(trainer, new LabelEvaluator());
  }

  /** Returns, for each example in order, the prediction of the model that did not see it. */
  public List<Prediction<Label>> predictHeldOut(Trainer<Label> trainer) {
    return mergePredictions(validate(trainer));
  }
}
