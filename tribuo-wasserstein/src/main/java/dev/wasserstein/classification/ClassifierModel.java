package dev.wasserstein.classification;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.PredictionColumns;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.model.FunctionModel;
import dev.wasserstein.model.MeasureModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.provenance.ModelProvenance;

/** A {@link FunctionModel} whose outputs are the probabilities of classes. */
public final class ClassifierModel extends FunctionModel<Label> {
  /** The version of the saved form. */
  public static final int CURRENT_VERSION = ModelEnvelope.VERSION;

  /** The report's figure for the coverage of prediction sets. */
  static final String LEVEL = "coverage level";

  /** The report's figure for the probability from which a class is in a prediction set. */
  static final String THRESHOLD = "probability threshold";

  private static final long serialVersionUID = 1L;

  ClassifierModel(TrainedFunction<Label> function) {
    super(function);
  }

  @Override
  public OptionalDouble coverageLevel() {
    return report().figureNames().contains(LEVEL)
        ? OptionalDouble.of(report().figure(LEVEL))
        : OptionalDouble.empty();
  }

  @Override
  public Predictor predictor() {
    Predictor plain = super.predictor();
    return coverageLevel().isEmpty()
        ? plain
        : plain.withTensor(
            GraphFormat.MEMBERSHIP,
            plain.output().apply(Binary.SUBTRACT, report().figure(THRESHOLD)));
  }

  /**
   * Returns the classes, in text order, among which the true one is with probability {@link
   * #coverageLevel}. The set is empty if no class is likely enough.
   *
   * @param prediction one that this model made
   * @throws IllegalStateException if the trainer was given no coverage level
   */
  public List<String> predictSet(Prediction<Label> prediction) {
    if (coverageLevel().isEmpty()) {
      throw new IllegalStateException(
          "the model has no prediction sets; set the trainer's coverageLevel");
    }
    double threshold = report().figure(THRESHOLD);
    return PredictionColumns.selectMembers(
        outputNames(),
        Arrays.stream(new OutputCodec.Classification(outputNames()).encode(prediction))
            .map(probability -> probability - threshold)
            .toArray());
  }

  @Override
  protected ClassifierModel copy(String newName, ModelProvenance newProvenance) {
    return new ClassifierModel(function().rename(newName, newProvenance));
  }

  /** Tribuo calls this to read the form of {@link #serialize}. */
  public static ClassifierModel deserializeFromProto(int version, String className, Any message)
      throws InvalidProtocolBufferException {
    return new ClassifierModel(
        TrainedFunction.read(ModelEnvelope.unwrap(version, message), Label.class));
  }

  /** Reads a file of {@link #serializeToFile}, with the errors of {@link MeasureModel#load}. */
  public static ClassifierModel load(Path file) throws IOException {
    return ModelEnvelope.load(file, ClassifierModel.class);
  }
}
