package dev.wasserstein.internal.export;

import static dev.wasserstein.internal.util.Checks.require;

import ai.onnx.proto.OnnxMl;
import ai.onnx.proto.OnnxMl.AttributeProto.AttributeType;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.tribuo.util.onnx.ONNXAttribute;
import org.tribuo.util.onnx.ONNXContext;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXOperator;
import org.tribuo.util.onnx.ONNXOperators;
import org.tribuo.util.onnx.ONNXRef;

/** Writes {@link Tensor}s as an ONNX graph of their own, or into one of Tribuo's. */
public final class GraphWriter {
  private GraphWriter() {}

  /**
   * Returns the graph that computes the named outputs. The integrals get names that a runner can
   * find.
   */
  static OnnxMl.GraphProto write(
      String name,
      List<Tensor> inputs,
      SequencedMap<String, Tensor> outputs,
      Collection<Tensor> integrals) {
    OnnxMl.GraphProto.Builder graph = OnnxMl.GraphProto.newBuilder().setName(name);
    Map<Tensor, String> names = new HashMap<>();
    for (Tensor input : inputs) {
      names.put(input, (String) input.attributes.get(Tensor.INPUT));
      graph.addInput(describe(Objects.requireNonNull(names.get(input)), input));
    }
    outputs.forEach((output, tensor) -> {
      names.put(tensor, output);
      graph.addOutput(describe(output, tensor));
    });
    long weightBytes = 0;
    for (Tensor tensor : Tensor.sortTopologically(outputs.values())) {
      String prefix = integrals.contains(tensor) ? GraphFormat.INTEGRALS : tensor.operator;
      String tensorName = names.computeIfAbsent(tensor, _ -> prefix + "_" + names.size());
      if (tensor.operator.equals(Tensor.CONSTANT)) {
        weightBytes += countBytes(tensor);
        require(
            weightBytes <= GraphFormat.MAX_FILE_BYTES,
            "the weights take over 2 GB, which an ONNX file cannot hold; use fewer functions or members");
        graph.addInitializer(writeConstant(tensorName, tensor));
      } else if (!tensor.operator.equals(Tensor.INPUT)) {
        OnnxMl.NodeProto.Builder node =
            graph.addNodeBuilder().setOpType(tensor.operator).addOutput(tensorName);
        tensor.inputs.forEach(input -> node.addInput(Objects.requireNonNull(names.get(input))));
        tensor.attributes.forEach(
            (key, value) -> node.addAttribute(createAttribute(key).build(value)));
      }
      if (integrals.contains(tensor)) {
        graph.addValueInfo(describe(tensorName, tensor));
      }
    }
    return graph.build();
  }

  private static ONNXAttribute createAttribute(String name) {
    return new ONNXAttribute(
        name,
        name.equals("axes") || name.equals("perm") ? AttributeType.INTS : AttributeType.INT,
        false);
  }

  private static OnnxMl.ValueInfoProto describe(String name, Tensor tensor) {
    OnnxMl.ValueInfoProto.Builder info = OnnxMl.ValueInfoProto.newBuilder().setName(name);
    OnnxMl.TensorShapeProto.Builder shape =
        info.getTypeBuilder()
            .getTensorTypeBuilder()
            .setElemType(tensor.type.getNumber())
            .getShapeBuilder();
    for (int length : tensor.shape) {
      if (length < 0) {
        shape.addDimBuilder().setDimParam(length == Tensor.BATCH ? "batch" : "atoms");
      } else {
        shape.addDimBuilder().setDimValue(length);
      }
    }
    return info.build();
  }

  static long countBytes(Tensor tensor) {
    return IntStream.of(tensor.shape)
        .filter(length -> length > 0)
        .asLongStream()
        .reduce(tensor.type == DataType.FLOAT ? Float.BYTES : Long.BYTES, Math::multiplyExact);
  }

  private static OnnxMl.TensorProto writeConstant(String name, Tensor tensor) {
    ByteBuffer bytes = ByteBuffer.allocate((int) countBytes(tensor)).order(ByteOrder.LITTLE_ENDIAN);
    for (double value : tensor.getValues()) {
      switch (tensor.type) {
        case FLOAT -> bytes.putFloat((float) value);
        case INT64 -> bytes.putLong((long) value);
        default -> bytes.putDouble(value);
      }
    }
    return OnnxMl.TensorProto.newBuilder()
        .setName(name)
        .setDataType(tensor.type.getNumber())
        .addAllDims(IntStream.of(tensor.shape).asLongStream().boxed().toList())
        .setRawData(ByteString.copyFrom(bytes.flip()))
        .build();
  }

  /**
   * Appends the nodes of {@code output} to the graph of {@code input}, which stands for its one
   * input.
   */
  public static ONNXNode append(Tensor output, ONNXRef<?> input) {
    ONNXContext context = input.onnxContext();
    Map<Tensor, ONNXRef<?>> references = new HashMap<>();
    for (Tensor tensor : Tensor.sortTopologically(List.of(output))) {
      references.put(
          tensor,
          switch (tensor.operator) {
            case Tensor.INPUT -> input;
            case Tensor.CONSTANT -> appendConstant(context, tensor);
            default ->
                appendNode(
                    context,
                    tensor.operator,
                    tensor.inputs.stream().<ONNXRef<?>>map(references::get).toList(),
                    tensor.attributes);
          });
    }
    return (ONNXNode) Objects.requireNonNull(references.get(output));
  }

  /** Tribuo writes only vectors in every type. */
  private static ONNXRef<?> appendConstant(ONNXContext context, Tensor tensor) {
    double[] values = tensor.getValues();
    if (tensor.type == DataType.INT64) {
      return context.array(
          "indices", Arrays.stream(values).mapToLong(value -> (long) value).toArray());
    }
    ONNXRef<?> vector = context.array("constant", values, tensor.type == DataType.FLOAT);
    return appendNode(
        context,
        "Reshape",
        List.of(
            vector, context.array("shape", IntStream.of(tensor.shape).asLongStream().toArray())),
        Map.of());
  }

  private static ONNXNode appendNode(
      ONNXContext context,
      String operator,
      List<ONNXRef<?>> inputs,
      Map<String, Object> attributes) {
    return context.operation(
        new AnyOperator(operator, attributes.keySet()), inputs, operator + "_out", attributes);
  }

  /** Tribuo's own list of operators lacks most of ours. */
  private record AnyOperator(String name, Set<String> attributeNames) implements ONNXOperator {
    @Override
    public String getOpName() {
      return name;
    }

    @Override
    public int getNumInputs() {
      return ONNXAttribute.VARIADIC_INPUT;
    }

    @Override
    public int getNumOptionalInputs() {
      return 0;
    }

    @Override
    public int getNumOutputs() {
      return 1;
    }

    @Override
    public Map<String, ONNXAttribute> getAttributes() {
      return attributeNames.stream()
          .collect(Collectors.toMap(key -> key, GraphWriter::createAttribute));
    }

    @Override
    public Set<String> getMandatoryAttributeNames() {
      return Set.of();
    }

    @Override
    public int getOpVersion() {
      return ONNXOperators.getOpsetVersion();
    }

    @Override
    public String getOpDomain() {
      return "";
    }
  }
}
