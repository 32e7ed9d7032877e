package dev.wasserstein.anomaly;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.model.FunctionModel;
import dev.wasserstein.model.MeasureModel;
import java.io.IOException;
import java.nio.file.Path;
import org.tribuo.anomaly.Event;
import org.tribuo.provenance.ModelProvenance;

/** A {@link FunctionModel} of a novelty score. An event whose score is above 1 is anomalous. */
public final class AnomalyModel extends FunctionModel<Event> {
  /** The version of the saved form. */
  public static final int CURRENT_VERSION = ModelEnvelope.VERSION;

  private static final long serialVersionUID = 1L;

  AnomalyModel(TrainedFunction<Event> function) {
    super(function);
  }

  @Override
  protected AnomalyModel copy(String newName, ModelProvenance newProvenance) {
    return new AnomalyModel(function().rename(newName, newProvenance));
  }

  /** Tribuo calls this to read the form of {@link #serialize}. */
  public static AnomalyModel deserializeFromProto(int version, String className, Any message)
      throws InvalidProtocolBufferException {
    return new AnomalyModel(
        TrainedFunction.read(ModelEnvelope.unwrap(version, message), Event.class));
  }

  /** Reads a file of {@link #serializeToFile}, with the errors of {@link MeasureModel#load}. */
  public static AnomalyModel load(Path file) throws IOException {
    return ModelEnvelope.load(file, AnomalyModel.class);
  }
}
