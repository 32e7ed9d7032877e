package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.nn.Network;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.tribuo.util.onnx.ONNXOperators;

/**
 * The two ONNX models of a learned distance: measures to embeddings, and pairs of embeddings to
 * distances.
 */
public final class PairGraphs {
  private PairGraphs() {}

  /** Returns the model of {@code scale} times the encoder. */
  public static OnnxMl.ModelProto exportEncoder(
      GraphSpace space, Expression encoder, double scale) {
    SequencedMap<String, Expression> outputs =
        new LinkedHashMap<>(Map.of(GraphFormat.OUTPUT, encoder.apply(Binary.MULTIPLY, scale)));
    return createModel(new Graph(space, outputs, Graph.Precision.DOUBLE, false).toProto("encoder"));
  }

  /**
   * Returns the model of the norm of g(a + b′) − g(a′ + b) + c − c′, for embeddings (a, b, c) and
   * (a′, b′, c′) and a network g.
   */
  public static OnnxMl.ModelProto exportDistance(
      Network network, int embeddingWidth, double scale) {
    List<Tensor> inputs =
        Stream.of("first", "second")
            .map(name -> Tensor.createInput(name, DataType.DOUBLE, Tensor.BATCH, embeddingWidth))
            .toList();
    Tensor first = inputs.getFirst().apply("Div", scale).cast(DataType.FLOAT);
    Tensor second = inputs.getLast().apply("Div", scale).cast(DataType.FLOAT);
    int width = network.inputs();
    Tensor difference = first.apply("Sub", second).slice(2 * width, embeddingWidth);
    if (width > 0) {
      Tensor forward =
          LayerEmitter.emit(
              network, first.slice(0, width).apply("Add", second.slice(width, 2 * width)));
      Tensor reverse =
          LayerEmitter.emit(
              network, second.slice(0, width).apply("Add", first.slice(width, 2 * width)));
      difference = difference.apply("Add", forward.apply("Sub", reverse));
    }
    Tensor distance =
        difference
            .apply("Mul", difference)
            .sum(-1)
            .apply("Sqrt")
            .cast(DataType.DOUBLE)
            .apply("Mul", scale);
    return createModel(
        GraphWriter.write(
            "distance",
            inputs,
            new LinkedHashMap<>(Map.of(GraphFormat.OUTPUT, distance)),
            List.of()));
  }

  /** The versions are those of Tribuo's own export. */
  private static OnnxMl.ModelProto createModel(OnnxMl.GraphProto graph) {
    return OnnxMl.ModelProto.newBuilder()
        .setGraph(graph)
        .setProducerName("tribuo-wasserstein")
        .setIrVersion(6)
        .addOpsetImport(ONNXOperators.getOpsetProto())
        .build();
  }
}
