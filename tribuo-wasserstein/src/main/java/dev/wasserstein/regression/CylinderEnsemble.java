package dev.wasserstein.regression;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.internal.model.Explainer;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.protos.CompositeModelProto;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.model.MeasureModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.tribuo.Example;
import org.tribuo.Excuse;
import org.tribuo.Model;
import org.tribuo.Prediction;
import org.tribuo.ensemble.EnsembleModel;
import org.tribuo.impl.ModelDataCarrier;
import org.tribuo.protos.core.ModelProto;
import org.tribuo.provenance.EnsembleModelProvenance;
import org.tribuo.regression.Regressor;

/**
 * The median of several {@link CylinderModel}s. A batch is read once and runs through all members.
 */
public final class CylinderEnsemble extends EnsembleModel<Regressor>
    implements MeasureModel<Regressor> {
  private static final long serialVersionUID = 1L;

  private final transient Predictor predictor;
  private final transient OutputCodec<Regressor> codec;

  CylinderEnsemble(
      String name, EnsembleModelProvenance provenance, List<Model<Regressor>> members) {
    super(
        name,
        provenance,
        members.getFirst().getFeatureIDMap(),
        members.getFirst().getOutputIDInfo(),
        members);
    this.predictor =
        Predictor.combine(
                members.stream().map(Predictor::of).toList(), Vectors.fill(members.size(), 1), true)
            .withColumnsOf(provenance);
    this.codec = OutputCodec.of(outputIDInfo);
  }

  @Override
  public Predictor predictor() {
    return predictor;
  }

  @Override
  public Model<Regressor> asModel() {
    return this;
  }

  @Override
  public Prediction<Regressor> predict(Example<Regressor> example) {
    return codec.decode(example, predictor.computeOutput(predictor.readExample(example)));
  }

  @Override
  protected List<Prediction<Regressor>> innerPredict(Iterable<Example<Regressor>> examples) {
    return predictor.predict(examples, codec);
  }

  /** Returns the attributions of the member or members that give the median. */
  @Override
  public Optional<Excuse<Regressor>> getExcuse(Example<Regressor> example) {
    Explainer explainer = ((CylinderModel) models.getFirst()).explainer();
    return Optional.of(
        new Excuse<>(
            example,
            predict(example),
            explainer.explain(
                predictor, featureIDMap, predictor.readExample(example).readInput(0))));
  }

  @Override
  protected CylinderEnsemble copy(
      String newName, EnsembleModelProvenance newProvenance, List<Model<Regressor>> newModels) {
    return new CylinderEnsemble(newName, newProvenance, newModels);
  }

  @Override
  public ModelProto serialize() {
    return ModelEnvelope.wrapWithChecksum(
        this,
        CompositeModelProto.newBuilder()
            .setModelData(createDataCarrier().serialize().toByteString())
            .addAllModels(models.stream().map(model -> model.serialize().toByteString()).toList())
            .build());
  }

  /** Tribuo calls this to read the form of {@link #serialize}. */
  public static CylinderEnsemble deserializeFromProto(int version, String className, Any message)
      throws InvalidProtocolBufferException {
    CompositeModelProto proto =
        CompositeModelProto.parseFrom(ModelEnvelope.unwrap(version, message));
    ModelDataCarrier<Regressor> data =
        ModelEnvelope.readModelData(proto.getModelData(), Regressor.class);
    List<Model<Regressor>> members = new ArrayList<>();
    for (ByteString member : proto.getModelsList()) {
      members.add(ModelEnvelope.readNested(member, CylinderModel.class));
    }
    return new CylinderEnsemble(data.name(), (EnsembleModelProvenance) data.provenance(), members);
  }

  /** Writes the model. An existing file is replaced only once the new one is whole. */
  @Override
  public void serializeToFile(Path file) throws IOException {
    ModelEnvelope.save(this, file);
  }

  private Object writeReplace() {
    return new ModelEnvelope.SerialForm(serialize());
  }
}
