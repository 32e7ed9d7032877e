package dev.wasserstein.internal.model;

import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.oracle.labs.mlrg.olcut.provenance.ConfiguredObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.ObjectProvenance;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.cylinder.ExpressionCodec;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.protos.CylinderModelProto;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.util.Protos;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import org.tribuo.FeatureMap;
import org.tribuo.ImmutableFeatureMap;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.MutableFeatureMap;
import org.tribuo.Output;
import org.tribuo.VariableInfo;
import org.tribuo.impl.ModelDataCarrier;
import org.tribuo.provenance.ModelProvenance;

/**
 * All that a model of one function holds, whatever its kind of output, and its saved form.
 *
 * @param data Tribuo's part: the name, provenance, features and output domain
 * @param boundedTargets see {@link Fit}
 */
public record TrainedFunction<T extends Output<T>>(
    ModelDataCarrier<T> data,
    Predictor predictor,
    Report report,
    Explainer explainer,
    List<String> boundedTargets) {
  /** Checks that the parts fit. */
  public TrainedFunction {
    require(
        predictor.output().width() == predictor.outputNames().size(),
        "%d outputs have the names %s",
        predictor.output().width(),
        predictor.outputNames());
    require(
        predictor.output().listNetworks().stream()
            .allMatch(network ->
                network.covariateScaler().dimension() == predictor.space().covariateCount()),
        "the function does not fit the space");
  }

  /**
   * Returns the model of a fit. Its feature map covers bins that had no mass, which Tribuo would
   * strip.
   */
  public static <T extends Output<T>> TrainedFunction<T> of(
      Fit fit,
      InputSet inputs,
      FeatureMap seen,
      ImmutableOutputInfo<T> outputs,
      ModelProvenance provenance,
      SplittableRandom random) {
    MutableFeatureMap features = new MutableFeatureMap();
    for (String name : inputs.layout().listFeatures(seen)) {
      VariableInfo info = seen.get(name);
      if (info == null) {
        features.add(name, 0.0);
      } else {
        features.put(info);
      }
    }
    OutputCodec<T> codec = OutputCodec.of(outputs);
    Predictor predictor =
        new Predictor(inputs.space(), inputs.layout(), codec.names(), new LinkedHashMap<>())
            .withOutput(fit.function());
    return new TrainedFunction<>(
        new ModelDataCarrier<>(
            "cylinder-model",
            provenance,
            new ImmutableFeatureMap(features),
            outputs,
            codec instanceof OutputCodec.Classification,
            provenance.getTribuoVersion()),
        predictor,
        fit.report(),
        Explainer.fit(predictor, inputs, random),
        fit.boundedTargets());
  }

  /** Returns this function under another name and provenance. */
  public TrainedFunction<T> rename(String name, ModelProvenance provenance) {
    return new TrainedFunction<>(
        new ModelDataCarrier<>(
            name,
            provenance,
            data.featureDomain(),
            data.outputDomain(),
            data.generatesProbabilities(),
            provenance.getTribuoVersion()),
        predictor,
        report,
        explainer,
        boundedTargets);
  }

  /** Returns the saved form. */
  public CylinderModelProto toProto() {
    return CylinderModelProto.newBuilder()
        .setModelData(data.serialize().toByteString())
        .setSpace(SpaceCodec.write(predictor.space()))
        .setExpression(ExpressionCodec.write(predictor.output()))
        .setReport(report.proto())
        .addAllImportance(Protos.repeated(explainer.importance()))
        .addAllMeanInput(Protos.repeated(explainer.meanInput()))
        .addAllBoundedTargets(boundedTargets)
        .build();
  }

  /** Reads the saved form of any version. */
  public static <T extends Output<T>> TrainedFunction<T> read(
      ByteString content, Class<T> outputType) throws InvalidProtocolBufferException {
    CylinderModelProto proto = CylinderModelProto.parseFrom(content);
    ModelDataCarrier<T> data = ModelEnvelope.readModelData(proto.getModelData(), outputType);
    MeasureSpace space = SpaceCodec.read(proto.getSpace());
    Layout layout = Layout.of(space);
    double[] importance = Protos.array(proto.getImportanceList());
    return new TrainedFunction<>(
        data,
        new Predictor(
                space, layout, OutputCodec.of(data.outputDomain()).names(), new LinkedHashMap<>())
            .withOutput(
                proto.hasFunction()
                    ? ExpressionCodec.readFormat1(proto.getFunction(), space.support())
                    : ExpressionCodec.read(proto.getExpression(), space.support())),
        new Report(proto.getReport()),
        proto.hasFunction()
            ? Explainer.migrate(importance, layout, data.featureDomain())
            : new Explainer(Protos.array(proto.getMeanInputList()), importance),
        proto.hasFunction()
            ? findBoundedTargets(data.provenance().getTrainerProvenance())
            : proto.getBoundedTargetsList());
  }

  /**
   * In format 1 only the provenance tells that a model is a maximum of potentials, and of which
   * target.
   */
  private static List<String> findBoundedTargets(ConfiguredObjectProvenance trainer) {
    if (trainer.getClassName().equals("dev.wasserstein.regression.PotentialTrainer")
        && trainer.getConfiguredParameters().get("target") instanceof ObjectProvenance provenance) {
      return Protos.instantiate(provenance, DistanceTarget.class).identities();
    }
    return List.of();
  }
}
