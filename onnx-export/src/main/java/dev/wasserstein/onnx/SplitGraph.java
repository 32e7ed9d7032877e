package dev.wasserstein.onnx;

import ai.onnx.proto.OnnxMl;
import dev.wasserstein.internal.export.GraphFormat;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * A graph for clouds, opened at its integrals. They are linear in the measure, so a large cloud can
 * be integrated chunk by chunk in the first graph, and their mean be given to the second.
 *
 * @param integrating the graph with its integrals as further outputs
 * @param finishing the graph with its integrals as further inputs
 * @param integrals the types of those tensors, by name
 */
record SplitGraph(
    OnnxMl.ModelProto integrating,
    OnnxMl.ModelProto finishing,
    SequencedMap<String, OnnxMl.TypeProto.Tensor> integrals) {
  static SplitGraph of(OnnxMl.ModelProto model) {
    Map<String, OnnxMl.ValueInfoProto> declared = new HashMap<>();
    model.getGraph().getValueInfoList().forEach(info -> declared.put(info.getName(), info));
    OnnxMl.ModelProto.Builder first = model.toBuilder();
    OnnxMl.ModelProto.Builder second = model.toBuilder();
    first.getGraphBuilder().clearValueInfo();
    second.getGraphBuilder().clearValueInfo();
    SequencedMap<String, OnnxMl.TypeProto.Tensor> integrals = new LinkedHashMap<>();
    for (OnnxMl.NodeProto.Builder node : second.getGraphBuilder().getNodeBuilderList()) {
      String name = node.getOutputCount() == 1 ? node.getOutput(0) : "";
      if (name.startsWith(GraphFormat.INTEGRALS)) {
        OnnxMl.ValueInfoProto tensor = declared.getOrDefault(name, describeFormat1(name));
        first.getGraphBuilder().addOutput(tensor);
        second.getGraphBuilder().addInput(tensor);
        node.setOutput(0, "unused_" + name);
        integrals.put(name, tensor.getType().getTensorType());
      }
    }
    return new SplitGraph(first.build(), second.build(), integrals);
  }

  /** Format 1 declares nothing of its integrals, which are float32. */
  private static OnnxMl.ValueInfoProto describeFormat1(String name) {
    OnnxMl.ValueInfoProto.Builder info = OnnxMl.ValueInfoProto.newBuilder().setName(name);
    info.getTypeBuilder()
        .getTensorTypeBuilder()
        .setElemType(OnnxMl.TensorProto.DataType.FLOAT_VALUE);
    return info.build();
  }
}
