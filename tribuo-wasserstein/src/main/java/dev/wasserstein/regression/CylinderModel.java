package dev.wasserstein.regression;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.internal.model.Explainer;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.model.FunctionModel;
import java.io.IOException;
import java.nio.file.Path;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.regression.Regressor;

/** A {@link FunctionModel} of one or several numeric outputs. */
public final class CylinderModel extends FunctionModel<Regressor> {
  /** The version of the saved form. */
  public static final int CURRENT_VERSION = ModelEnvelope.VERSION;

  private static final long serialVersionUID = 1L;

  CylinderModel(TrainedFunction<Regressor> function) {
    super(function);
  }

  Explainer explainer() {
    return function().explainer();
  }

  /** Returns true if each output is a lower bound on that of the target. */
  boolean isLowerBound(DistanceTarget target) {
    return function().boundedTargets().equals(target.identities());
  }

  @Override
  protected CylinderModel copy(String newName, ModelProvenance newProvenance) {
    return new CylinderModel(function().rename(newName, newProvenance));
  }

  /** Tribuo calls this to read the form of {@link #serialize}. */
  public static CylinderModel deserializeFromProto(int version, String className, Any message)
      throws InvalidProtocolBufferException {
    return new CylinderModel(
        TrainedFunction.read(ModelEnvelope.unwrap(version, message), Regressor.class));
  }

  /**
   * Reads a file of {@link #serializeToFile}, or of Java serialization.
   *
   * @throws IOException naming the file, if it is cut off, altered, too new, or not such a model
   */
  public static CylinderModel load(Path file) throws IOException {
    return ModelEnvelope.load(file, CylinderModel.class);
  }
}
