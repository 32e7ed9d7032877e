package dev.wasserstein.regression;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Targets;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.model.MeasureTrainer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.regression.Regressor;

/** The trainers of {@link CylinderModel}s. */
public abstract sealed class CylinderTrainer extends MeasureTrainer<Regressor, CylinderModel>
    permits AutoTrainer, PotentialTrainer, TikhonovTrainer, DescentTrainer, NoveltyTrainer {
  /** For OLCUT, which sets the fields. */
  CylinderTrainer() {}

  CylinderTrainer(MeasureSpace space) {
    super(space);
  }

  abstract Fit fit(TrainingSet data, SplittableRandom random, ProgressListener listener);

  /** Returns the checked outputs, with the gradient labels that still hold. */
  Targets readTargets(Dataset<Regressor> dataset, InputSet inputs) {
    List<Example<Regressor>> examples = dataset.getData();
    String[] names = examples.getFirst().getOutput().getNames();
    for (int row = 0; row < examples.size(); row++) {
      Regressor output = examples.get(row).getOutput();
      if (!Arrays.stream(output.getValues()).allMatch(Double::isFinite)) {
        throw createIllegalArgument(
            "example %d: its output is unknown or not finite: %s", row, output);
      }
      if (!Arrays.equals(output.getNames(), names)) {
        throw createIllegalArgument(
            "example %d: its outputs are %s, but those of example 0 are %s",
            row, Arrays.toString(output.getNames()), Arrays.toString(names));
      }
    }
    require(
        dataset.getOutputInfo().size() == names.length,
        "the data set declares %d outputs, but its examples have %s",
        dataset.getOutputInfo().size(),
        List.of(names));
    @Nullable GradientLabel[][] labels = new GradientLabel[names.length][examples.size()];
    Parallel.forEach(
        inputs.rows().length,
        i -> {
          int row = inputs.rows()[i];
          Measure measure = inputs.getMeasure(row);
          for (int output = 0; output < names.length; output++) {
            labels[output][row] =
                GradientLabel.find(examples.get(row), measure, names[output]).orElse(null);
          }
        });
    Targets targets =
        new Targets(
            List.of(names),
            Matrices.ofRows(
                examples.size(), names.length, row -> examples.get(row).getOutput().getValues()),
            labels,
            false);
    return Stream.of(labels).flatMap(Stream::of).anyMatch(Objects::nonNull)
        ? targets
        : targets.dropGradientLabels();
  }

  ImmutableOutputInfo<Regressor> describeOutputs(Dataset<Regressor> examples) {
    return examples.getOutputIDInfo();
  }

  @Override
  protected final CylinderModel createModel(
      Dataset<Regressor> examples,
      InputSet inputs,
      Function<Class<CylinderModel>, ModelProvenance> provenance,
      SplittableRandom random,
      ProgressListener listener) {
    Fit fit = fit(new TrainingSet(inputs, readTargets(examples, inputs)), random, listener);
    return new CylinderModel(
        TrainedFunction.of(
            fit,
            inputs,
            examples.getFeatureMap(),
            describeOutputs(examples),
            provenance.apply(CylinderModel.class),
            random));
  }
}
