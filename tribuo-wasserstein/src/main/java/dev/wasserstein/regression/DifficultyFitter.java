package dev.wasserstein.regression;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.kernel.KernelSearch;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Targets;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Sampling;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.tribuo.Dataset;
import org.tribuo.Prediction;
import org.tribuo.Trainer;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.regression.Regressor;

/** Learns how large a trainer's error is near an input, from two-fold cross-validation. */
final class DifficultyFitter {
  /** With fewer groups, the estimate would be mostly noise. */
  static final int MIN_GROUPS = 60;

  private static final int MAX_ROWS = 4000;

  /** No input's difficulty is below this share of the mean. */
  private static final double FLOOR = 0.15;

  private DifficultyFitter() {}

  /**
   * Returns a model of each output's absolute error, relative to its mean.
   *
   * @param inputs those of {@code data}, with the rows in use that the trainer may see
   */
  static CylinderModel fit(
      Trainer<Regressor> trainer,
      Dataset<Regressor> data,
      InputSet inputs,
      ModelProvenance provenance,
      SplittableRandom random) {
    InputSet sample = inputs.selectRows(Sampling.subset(inputs.rows(), MAX_ROWS, random));
    OutputCodec<Regressor> codec = OutputCodec.of(data.getOutputIDInfo());
    DMatrixRMaj errors = new DMatrixRMaj(data.size(), codec.names().size());
    for (DataSplit split : sample.split(2, _ -> 0, random)) {
      List<Prediction<Regressor>> predictions =
          trainer
              .train(ConformalModel.createView(data, split.training(), "difficulty"))
              .predict(IntStream.of(split.heldOut()).mapToObj(data::getExample).toList());
      for (int i = 0; i < predictions.size(); i++) {
        for (int output = 0; output < errors.numCols; output++) {
          errors.set(
              split.heldOut()[i],
              output,
              ConformalModel.computeError(
                  predictions.get(i), codec.names().get(output), split.heldOut()[i]));
        }
      }
    }
    CommonOps_DDRM.divideCols(
        errors,
        Arrays.stream(CommonOps_DDRM.sumCols(errors, null).data)
            .map(sum -> sum > 0 ? sum / sample.rows().length : 1)
            .toArray());
    TrainingSet targets =
        new TrainingSet(sample, new Targets(codec.names(), errors, new GradientLabel[0][], false));
    Fit fit = new KernelSearch(targets, 0, random, ProgressListener.NONE).fit(targets);
    return new CylinderModel(
        TrainedFunction.of(
            new Fit(fit.function().apply(Binary.MAX, FLOOR), fit.report()),
            sample,
            data.getFeatureMap(),
            data.getOutputIDInfo(),
            provenance,
            random));
  }
}
