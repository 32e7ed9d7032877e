package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.CylinderNetwork;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Median;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.cylinder.Unary;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXRef;

/**
 * The ONNX nodes of expressions. Operators run in double precision, as in Java. Only links, medians
 * and mixtures of networks may stay in single precision, which saves nodes.
 */
public final class ExpressionEmitter {
  /** Its square is still finite. */
  private static final double MAX_FEATURE = 1e150;

  private final GraphInputs inputs;
  private final NetworkEmitter networks;
  private final boolean allowsFloatLinks;
  private final Map<Expression, Tensor> tensors = new HashMap<>();

  ExpressionEmitter(GraphInputs inputs, boolean allowsFloatLinks) {
    this.inputs = inputs;
    this.networks = new NetworkEmitter(inputs);
    this.allowsFloatLinks = allowsFloatLinks;
  }

  Tensor emit(Expression expression) {
    Tensor tensor = tensors.get(expression);
    if (tensor == null) {
      tensor = emitNode(expression);
      tensors.put(expression, tensor);
    }
    return tensor;
  }

  private Tensor emitDouble(Expression expression, int argument) {
    return emit(expression.arguments().get(argument)).cast(DataType.DOUBLE);
  }

  private Tensor emitNode(Expression node) {
    return switch (node.operation()) {
      case Leaf.Masses _ -> {
        int[] bins = inputs.space.bins();
        Tensor masses = inputs.getNormalizedMasses();
        yield Arrays.equals(bins, Vectors.range(bins.length))
            ? masses
            : masses.gather(Sorting.argsort(bins.length, column -> bins[column]));
      }
      case Leaf.Covariates _ -> inputs.covariates;
      case Leaf.Coordinates _ -> inputs.maskPadding(0);
      case Leaf.Constant(double[] values) -> inputs.points.createLike(values);
      case Leaf.Integral(Expression integrand) -> inputs.integrate(emit(integrand));
      case Leaf.Networks(List<CylinderNetwork> members) -> networks.emit(members);
      case Unary unary -> emitUnary(unary, emitDouble(node, 0));
      case Binary binary -> emitDouble(node, 0).apply(getOperatorName(binary), emitDouble(node, 1));
      case Operator.Concat _ ->
          Tensor.concat(
              IntStream.range(0, node.arguments().size())
                  .mapToObj(i -> emitDouble(node, i))
                  .toList(),
              -1);
      case Operator.Linear(DMatrixRMaj matrix) ->
          emitDouble(node, 0)
              .multiply(
                  Tensor.createConstant(
                      DataType.DOUBLE, matrix.data, matrix.numRows, matrix.numCols));
      case Operator.Distances distances -> emitDistances(distances, emitDouble(node, 0));
      case Operator.Links(List<Link> links) -> emitLinks(links, node.arguments().getFirst());
      case Median(double[] weights) -> emitMedian(weights, emit(node.arguments().getFirst()));
    };
  }

  private static String getOperatorName(Binary binary) {
    return switch (binary) {
      case ADD -> "Add";
      case SUBTRACT -> "Sub";
      case MULTIPLY -> "Mul";
      case DIVIDE -> "Div";
      case MIN -> "Min";
      case MAX -> "Max";
    };
  }

  private static Tensor emitUnary(Unary unary, Tensor x) {
    return switch (unary) {
      case SQRT -> x.apply("Max", 0).apply("Sqrt");
      case SQUARE -> x.apply("Mul", x);
      case EXP -> x.apply("Exp");
      case LOG -> x.apply("Log");
      case SIN -> x.apply("Sin");
      case SOFTSIGN -> x.apply("Div", x.apply("Abs").apply("Add", 1));
      case MATERN ->
          x.apply("Mul", 1.0 / 3)
              .apply("Add", 1)
              .apply("Mul", x)
              .apply("Add", 1)
              .apply("Mul", x.apply("Mul", -1).apply("Exp"));
    };
  }

  private static Tensor emitDistances(Operator.Distances distances, Tensor features) {
    // Without a node in between, ONNX Runtime fuses a preceding scalar factor into the product as a
    // float32, and the product no longer cancels against the squared norm.
    Tensor x = features.clamp(new double[] {-MAX_FEATURE}, new double[] {MAX_FEATURE});
    DMatrixRMaj factors = CommonOps_DDRM.transpose(distances.centres(), null);
    CommonOps_DDRM.scale(-2, factors);
    Tensor products =
        x.multiply(
            Tensor.createConstant(DataType.DOUBLE, factors.data, factors.numRows, factors.numCols));
    return products
        .apply("Add", distances.squaredNorms())
        .apply("Add", x.apply("Mul", x).sum(-1))
        .apply("Abs")
        .apply("Add", Operator.Distances.FLOOR)
        .apply("Sqrt");
  }

  private Tensor emitLinks(List<Link> links, Expression argument) {
    Function<ToDoubleFunction<Link>, double[]> collect =
        field -> links.stream().mapToDouble(field).toArray();
    Tensor values;
    if (allowsFloatLinks
        && argument.operation() instanceof Leaf.Networks(List<CylinderNetwork> members)
        && members.stream().allMatch(member -> member.head().layers().getLast() instanceof Dense)) {
      Iterator<Link> next = links.iterator();
      values = networks.emit(members.stream().map(member -> foldLinks(member, next)).toList());
    } else {
      values = allowsFloatLinks ? emit(argument) : emit(argument).cast(DataType.DOUBLE);
      values =
          values.apply("Mul", collect.apply(Link::scale)).apply("Add", collect.apply(Link::offset));
    }
    values = values.clamp(collect.apply(Link::lower), collect.apply(Link::upper));
    return links.stream().allMatch(link -> link.root() == 1)
        ? values
        : values.apply("Pow", collect.apply(link -> 1 / link.root()));
  }

  /** Returns the network with the scale and offset of its links in its last layer. */
  private static CylinderNetwork foldLinks(CylinderNetwork member, Iterator<Link> links) {
    Network head = member.head().copy();
    Dense last = (Dense) head.layers().getLast();
    for (int column = 0; column < last.bias().numCols; column++) {
      Link link = links.next();
      last.bias().set(column, (float) (link.offset() + link.scale() * last.bias().get(column)));
      for (int row = 0; row < last.weights().numRows; row++) {
        last.weights().set(row, column, (float) (link.scale() * last.weights().get(row, column)));
      }
    }
    return new CylinderNetwork(member.functions(), member.covariateScaler(), head);
  }

  private static Tensor emitMedian(double[] weights, Tensor x) {
    int outputs = x.length(-1) / weights.length;
    return emitRowMedian(
        weights,
        outputs == 1
            ? x.unsqueeze(1)
            : x.reshape(Tensor.BATCH, weights.length, outputs).transpose(1, 2));
  }

  /** Appends the median over the last axis of [batch, outputs, members] to a graph of Tribuo's. */
  public static ONNXNode appendMedian(ONNXNode values, ONNXRef<?> weights) {
    FloatBuffer floats =
        values.onnxContext().buildGraph().getInitializerList().stream()
            .filter(tensor -> tensor.getName().equals(weights.getReference()))
            .findFirst()
            .orElseThrow()
            .getRawData()
            .asReadOnlyByteBuffer()
            .order(ByteOrder.LITTLE_ENDIAN)
            .asFloatBuffer();
    Median median =
        Median.of(IntStream.range(0, floats.limit()).mapToDouble(floats::get).toArray());
    return GraphWriter.append(
        emitRowMedian(
            median.weights(),
            Tensor.createInput("", DataType.FLOAT, Tensor.BATCH, 1, floats.limit())),
        values);
  }

  /** The same coefficients as {@link Median} computes, from comparisons and products. */
  private static Tensor emitRowMedian(double[] weights, Tensor values) {
    int count = weights.length;
    // An earlier member counts as below an equal one.
    double[] margins =
        IntStream.range(0, count * count)
            .mapToDouble(i -> i % count < i / count ? -Float.MIN_NORMAL : 0)
            .toArray();
    Tensor isBelow =
        values
            .unsqueeze(3)
            .apply("Sub", values.unsqueeze(2))
            .compare("Greater", Tensor.createConstant(values.type, margins, count, count));
    Tensor below =
        isBelow.cast(values.type).multiply(Tensor.createConstant(values.type, weights, count, 1));
    double low = 0.5 - Median.LEVEL_MARGIN;
    double high = 0.5 + Median.LEVEL_MARGIN;
    double[] levels =
        Arrays.stream(weights)
            .flatMap(weight -> DoubleStream.of(low, low - weight, high, high - weight))
            .toArray();
    Tensor coefficients =
        below
            .compare("Less", Tensor.createConstant(values.type, levels, count, 4))
            .cast(values.type)
            .multiply(
                Tensor.createConstant(values.type, new double[] {0.5, -0.5, 0.5, -0.5}, 4, 1));
    return values.apply("Mul", coefficients.squeeze(3)).sum(-1).squeeze(-1);
  }
}
