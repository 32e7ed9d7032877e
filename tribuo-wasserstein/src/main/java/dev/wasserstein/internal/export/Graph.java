package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.internal.cylinder.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXRef;

/** The ONNX graph of named expressions on one space. A row that is not a measure gives NaN. */
public final class Graph {
  /** How exactly the outputs are computed and returned. */
  public enum Precision {
    /** Links and outputs in float32. */
    FLOAT,
    /** Links in float64, outputs in float32. */
    MIXED,
    /** Links and outputs in float64. */
    DOUBLE
  }

  private final GraphInputs inputs;
  private final SequencedMap<String, Tensor> outputs = new LinkedHashMap<>();

  /** Builds the graph; with {@code derivatives}, also those of {@link GraphFormat#OUTPUT}. */
  public Graph(
      GraphSpace space,
      SequencedMap<String, Expression> expressions,
      Precision precision,
      boolean derivatives) {
    this.inputs = new GraphInputs(space, derivatives);
    ExpressionEmitter emitter = new ExpressionEmitter(inputs, precision == Precision.FLOAT);
    DataType type = precision == Precision.DOUBLE ? DataType.DOUBLE : DataType.FLOAT;
    // Maxima and bounds can swallow a NaN, so the check acts on the final values.
    Tensor isValid = inputs.emitValidity();
    expressions.forEach((name, expression) ->
        outputs.put(name, emitter.emit(expression).cast(type).keepWhere(isValid, Double.NaN)));
    if (derivatives) {
      DerivativeEmitter slopes =
          new DerivativeEmitter(inputs, emitter.emit(expressions.firstEntry().getValue()));
      outputs.put(
          GraphFormat.FIRST_VARIATION,
          slopes
              .emitFirstVariation()
              .cast(DataType.FLOAT)
              .keepWhere(isValid.unsqueeze(2), Double.NaN));
      outputs.put(
          GraphFormat.GRADIENT,
          slopes
              .emitGradient()
              .cast(DataType.FLOAT)
              .keepWhere(isValid.unsqueeze(2).unsqueeze(3), Double.NaN));
    }
  }

  public OnnxMl.GraphProto toProto(String name) {
    return GraphWriter.write(name, inputs.listDeclared(), outputs, inputs.integrands.keySet());
  }

  /** Appends the first output to a graph of Tribuo's. */
  public ONNXNode appendTo(ONNXRef<?> input) {
    return GraphWriter.append(outputs.firstEntry().getValue(), input);
  }

  /** Returns about how much memory a run needs for each atom of a cloud, or else for each input. */
  public long estimateBytes(boolean perAtom) {
    Map<Tensor, Long> useCounts =
        Tensor.sortTopologically(outputs.values()).stream()
            .flatMap(node -> node.inputs.stream())
            .collect(Collectors.groupingBy(input -> input, Collectors.counting()));
    ToLongFunction<Tensor> size =
        tensor -> {
          List<Integer> axes = IntStream.of(tensor.shape).boxed().toList();
          return axes.contains(Tensor.BATCH) && axes.contains(Tensor.ATOMS) == perAtom
              ? GraphWriter.countBytes(tensor)
              : 0;
        };
    // Each tensor lives from its node to its last use.
    long live = 0;
    long peak = 1;
    for (Tensor node : Tensor.sortTopologically(outputs.values())) {
      live += size.applyAsLong(node);
      peak = Math.max(peak, live);
      for (Tensor input : node.inputs) {
        live -= useCounts.merge(input, -1L, Long::sum) == 0 ? size.applyAsLong(input) : 0;
      }
    }
    return peak;
  }
}
