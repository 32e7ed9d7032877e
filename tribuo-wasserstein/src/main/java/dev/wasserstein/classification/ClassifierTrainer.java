package dev.wasserstein.classification;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.blend.BlendFitter;
import dev.wasserstein.internal.model.ConformalQuantile;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Targets;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.model.MeasureTrainer;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.classification.Label;
import org.tribuo.provenance.ModelProvenance;

/**
 * Classifies measures into two or more classes. It blends a kernel closed form with an ensemble of
 * networks, like {@link dev.wasserstein.regression.AutoTrainer}, and calibrates the probabilities
 * on held-out groups.
 */
public final class ClassifierTrainer extends MeasureTrainer<Label, ClassifierModel> {
  @Config(
      description = "The work to spend on networks, as a multiple of the default. 0 trains none.")
  private double budget = 1;

  @Config(
      description =
          "True to give the probabilities that would hold if all classes were equally frequent.")
  private boolean balanceClasses;

  @Config(
      description =
          "The probability with which a prediction set holds the true class. 0 gives no sets.")
  private double coverageLevel;

  /** For OLCUT. */
  private ClassifierTrainer() {}

  /** Creates a trainer with the default options, which adapt to the data. */
  public ClassifierTrainer(MeasureSpace space) {
    super(space);
  }

  /** Returns a builder for other options. */
  public static Builder builder(MeasureSpace space) {
    return new Builder(space);
  }

  @Override
  public void postConfig() {
    Checks.atLeast("the budget", budget, 0.0);
    if (coverageLevel != 0) {
      Checks.fraction("the coverage level", coverageLevel);
    }
  }

  @Override
  protected ClassifierModel createModel(
      Dataset<Label> examples,
      InputSet inputs,
      Function<Class<ClassifierModel>, ModelProvenance> provenance,
      SplittableRandom random,
      ProgressListener listener) {
    TrainingSet data = new TrainingSet(inputs, readClasses(examples));
    Fit fit =
        coverageLevel == 0 ? fit(data, random, listener) : fitWithSets(data, random, listener);
    return new ClassifierModel(
        TrainedFunction.of(
            fit,
            inputs,
            examples.getFeatureMap(),
            examples.getOutputIDInfo(),
            provenance.apply(ClassifierModel.class),
            random));
  }

  private static Targets readClasses(Dataset<Label> dataset) {
    List<String> names = OutputCodec.of(dataset.getOutputIDInfo()).names();
    List<Example<Label>> examples = dataset.getData();
    DMatrixRMaj indicators = new DMatrixRMaj(examples.size(), names.size());
    for (int row = 0; row < examples.size(); row++) {
      int column = Collections.binarySearch(names, examples.get(row).getOutput().getLabel());
      if (column < 0) {
        throw createIllegalArgument("example %d: its class is unknown", row);
      }
      indicators.set(row, column, 1);
    }
    require(
        names.size() >= 2, "classification needs at least two classes, but there are %s", names);
    return new Targets(names, indicators, new GradientLabel[0][], true);
  }

  private Fit fit(TrainingSet data, SplittableRandom random, ProgressListener listener) {
    // A link's offset is its class's weighted frequency. An absent class keeps its low logit.
    double[] shifts =
        data.fitStandardLinks().stream()
            .mapToDouble(link -> balanceClasses && link.offset() > 0 ? -Math.log(link.offset()) : 0)
            .toArray();
    return new BlendFitter(data, budget, random, listener).fit(shifts);
  }

  /**
   * Split conformal sets of the classes above one probability (Sadinle, Lei and Wasserman, 2019).
   */
  private Fit fitWithSets(TrainingSet data, SplittableRandom random, ProgressListener listener) {
    DataSplit split = ConformalQuantile.holdOutCalibration(data.inputs(), coverageLevel, random);
    Fit fit = fit(data.selectRows(split.training()), random, listener);
    int[] rows = split.heldOut();
    DMatrixRMaj probabilities = data.inputs().evaluate(fit.function(), rows);
    double[] scores =
        IntStream.range(0, rows.length)
            .mapToDouble(i -> -probabilities.get(i, data.targets().findStratum(rows[i])))
            .toArray();
    double threshold =
        -ConformalQuantile.compute(
            scores, IntStream.of(rows).map(data.inputs()::getGroup).toArray(), coverageLevel);
    return new Fit(
        fit.function(),
        fit.report()
            .withFigure(ClassifierModel.LEVEL, coverageLevel)
            .withFigure(ClassifierModel.THRESHOLD, threshold));
  }

  /** The options of a {@link ClassifierTrainer}. */
  public static final class Builder extends Options<ClassifierTrainer, Builder> {
    private Builder(MeasureSpace space) {
      super(() -> new ClassifierTrainer(space));
    }

    /**
     * Sets the work to spend on networks, like {@link
     * dev.wasserstein.regression.AutoTrainer.Builder#budget}.
     */
    public Builder budget(double multiple) {
      return set(trainer -> trainer.budget = multiple);
    }

    /**
     * Gives the probabilities of equally frequent classes, so that rare ones are predicted more
     * often.
     */
    public Builder balanceClasses(boolean balance) {
      return set(trainer -> trainer.balanceClasses = balance);
    }

    /**
     * Adds {@linkplain ClassifierModel#predictSet prediction sets}, calibrated on a held-out fifth
     * of the groups.
     */
    public Builder coverageLevel(double level) {
      return set(trainer -> trainer.coverageLevel = Checks.fraction("the coverage level", level));
    }
  }
}
