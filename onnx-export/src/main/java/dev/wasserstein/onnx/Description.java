package dev.wasserstein.onnx;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import ai.onnx.proto.OnnxMl;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.util.Protos;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SequencedMap;
import org.tribuo.impl.ModelDataCarrier;
import org.tribuo.protos.core.ModelDataProto;

/**
 * What an exported file says about itself. {@link GraphFormat} explains the entries.
 *
 * @param outputTypes the type of each output tensor, in the order of the graph
 */
record Description(
    MeasureSpace space,
    ModelDataCarrier<?> data,
    SequencedMap<String, OnnxMl.TypeProto.Tensor> outputTypes,
    long bytesPerPoint,
    long bytesPerInput,
    double root,
    OptionalDouble level) {

  /** Parses a file, or throws {@link IllegalArgumentException}. */
  static OnnxMl.ModelProto parse(byte[] file) {
    try {
      return OnnxMl.ModelProto.parseFrom(UnsafeByteOperations.unsafeWrap(file));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("it is cut off, or is not an ONNX file", e);
    }
  }

  /** Reads the metadata, or throws {@link IllegalArgumentException} with the reason. */
  static Description read(OnnxMl.ModelProto model) {
    Map<String, String> entries = new HashMap<>();
    model.getMetadataPropsList().forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    String version = getEntry(entries, GraphFormat.VERSION_KEY);
    require(
        List.of("1", GraphFormat.VERSION).contains(version),
        "it has layout version %s, and this release reads versions 1 to %s",
        version,
        GraphFormat.VERSION);
    SequencedMap<String, OnnxMl.TypeProto.Tensor> outputTypes = new LinkedHashMap<>();
    model
        .getGraph()
        .getOutputList()
        .forEach(output -> outputTypes.put(output.getName(), output.getType().getTensorType()));
    String level = entries.get(GraphFormat.LEVEL_KEY);
    try {
      return new Description(
          SpaceCodec.read(
              ByteString.copyFrom(
                  Base64.getDecoder().decode(getEntry(entries, GraphFormat.SPACE_KEY)))),
          ModelDataCarrier.deserialize(
              Protos.parse(
                  getEntry(entries, GraphFormat.MODEL_DATA_KEY), ModelDataProto.parser(), "model")),
          outputTypes,
          Math.max(1, Long.parseLong(getEntry(entries, GraphFormat.BYTES_PER_POINT_KEY))),
          Math.max(1, Long.parseLong(getEntry(entries, GraphFormat.BYTES_PER_INPUT_KEY))),
          Double.parseDouble(getEntry(entries, GraphFormat.ROOT_KEY)),
          level == null ? OptionalDouble.empty() : OptionalDouble.of(Double.parseDouble(level)));
    } catch (InvalidProtocolBufferException | IllegalStateException e) {
      throw new IllegalArgumentException("its metadata cannot be read: " + e.getMessage(), e);
    }
  }

  private static String getEntry(Map<String, String> entries, String key) {
    String value = entries.get(key);
    if (value == null) {
      throw createIllegalArgument(
          "its metadata lacks %s, so it is cut off or OnnxExport did not write it", key);
    }
    return value;
  }
}
