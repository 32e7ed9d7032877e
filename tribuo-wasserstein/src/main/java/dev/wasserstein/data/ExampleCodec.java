package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.layout.StoredCloud;
import dev.wasserstein.internal.protos.SavedExampleProto;
import dev.wasserstein.internal.util.Protos;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.tribuo.Example;
import org.tribuo.Feature;
import org.tribuo.impl.ArrayExample;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/** An example's saved form. Unlike Tribuo's, it holds clouds and gradient labels as numbers. */
final class ExampleCodec {
  private ExampleCodec() {}

  static SavedExampleProto toProto(Example<Regressor> example, Map<String, Integer> positions) {
    SavedExampleProto.Builder proto = SavedExampleProto.newBuilder().setWeight(example.getWeight());
    for (Feature feature : example) {
      Integer position = positions.get(feature.getName());
      if (position == null) {
        throw createIllegalArgument(
            "feature '%s' is not in the data set's feature map", feature.getName());
      }
      proto.addFeatures(position).addValues(feature.getValue());
    }
    Regressor output = example.getOutput();
    if (!output.fullEquals(RegressionFactory.UNKNOWN_REGRESSOR)) {
      proto
          .addAllOutputs(List.of(output.getNames()))
          .addAllOutputValues(Protos.repeated(output.getValues()));
    }
    example
        .getMetadata()
        .forEach((key, value) -> {
          if (key.equals(StoredCloud.KEY)) {
            proto.setCloud(MeasureCodec.toProto(StoredCloud.of(value).measure()));
          } else if (value instanceof GradientLabel label) {
            proto.putLabels(key, label.toProto());
          } else {
            proto.putMetadata(key, String.valueOf(value));
          }
        });
    return proto.build();
  }

  static Example<Regressor> example(SavedExampleProto proto, List<String> features) {
    Map<String, Object> metadata = new HashMap<>(proto.getMetadataMap());
    proto.getLabelsMap().forEach((key, label) -> metadata.put(key, GradientLabel.of(label)));
    if (proto.hasCloud()) {
      metadata.put(StoredCloud.KEY, new StoredCloud(MeasureCodec.measure(proto.getCloud())));
    }
    Regressor output =
        proto.getOutputsCount() == 0
            ? RegressionFactory.UNKNOWN_REGRESSOR
            : new Regressor(
                proto.getOutputsList().toArray(String[]::new),
                Protos.array(proto.getOutputValuesList()));
    Example<Regressor> example =
        new ArrayExample<>(
            output,
            proto.getFeaturesList().stream().map(features::get).toArray(String[]::new),
            Protos.array(proto.getValuesList()),
            metadata);
    example.setWeight(proto.getWeight());
    return example;
  }
}
