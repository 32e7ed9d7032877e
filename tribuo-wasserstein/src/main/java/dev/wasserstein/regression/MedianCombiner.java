package dev.wasserstein.regression;

import com.google.protobuf.Any;
import com.oracle.labs.mlrg.olcut.provenance.ConfiguredObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.impl.ConfiguredObjectProvenanceImpl;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Median;
import dev.wasserstein.internal.export.ExpressionEmitter;
import dev.wasserstein.internal.util.Checks;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.Prediction;
import org.tribuo.ensemble.EnsembleCombiner;
import org.tribuo.protos.core.EnsembleCombinerProto;
import org.tribuo.regression.Regressor;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXRef;

/**
 * Combines an ensemble by the weighted median of each output. Where members disagree about which of
 * two regimes an input is in, their mean is wrong for both, and the median is right for one.
 */
public final class MedianCombiner implements EnsembleCombiner<Regressor> {
  private static final long serialVersionUID = 1L;
  private static final int VERSION = 1;

  /** Creates the combiner, which has no options. */
  public MedianCombiner() {}

  @Override
  public Prediction<Regressor> combine(
      ImmutableOutputInfo<Regressor> outputs, List<Prediction<Regressor>> predictions) {
    float[] weights = new float[predictions.size()];
    Arrays.fill(weights, 1);
    return combine(outputs, predictions, weights);
  }

  @Override
  public Prediction<Regressor> combine(
      ImmutableOutputInfo<Regressor> outputs,
      List<Prediction<Regressor>> predictions,
      float[] weights) {
    Prediction<Regressor> first = predictions.get(0);
    double[] values =
        predictions.stream()
            .flatMapToDouble(member -> Arrays.stream(member.getOutput().getValues()))
            .toArray();
    double[] medians =
        Median.of(Matrices.widen(FMatrixRMaj.wrap(1, weights.length, weights)).data)
            .evaluate(List.of(DMatrixRMaj.wrap(1, values.length, values)))
            .data;
    return new Prediction<>(
        new Regressor(first.getOutput().getNames(), medians),
        first.getNumActiveFeatures(),
        first.getExample());
  }

  @Override
  public <U extends ONNXRef<?>> ONNXNode exportCombiner(ONNXNode input, U weights) {
    return ExpressionEmitter.appendMedian(input, weights);
  }

  @Override
  public Class<Regressor> getTypeWitness() {
    return Regressor.class;
  }

  @Override
  public ConfiguredObjectProvenance getProvenance() {
    return new ConfiguredObjectProvenanceImpl(this, "EnsembleCombiner");
  }

  @Override
  public EnsembleCombinerProto serialize() {
    return EnsembleCombinerProto.newBuilder()
        .setClassName(MedianCombiner.class.getName())
        .setVersion(VERSION)
        .build();
  }

  /** Tribuo calls this to read the form of {@link #serialize}. */
  public static MedianCombiner deserializeFromProto(int version, String className, Any message) {
    Checks.require(version == VERSION, "a MedianCombiner of version %d is unknown", version);
    return new MedianCombiner();
  }

  @Override
  public String toString() {
    return "MedianCombiner";
  }
}
