package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Reverse-mode differentiation of a graph of {@link Tensor}s, as further tensors. */
final class Autodiff {
  private Autodiff() {}

  /** Returns the derivative of Σ⟨seed, output⟩ by each target on which the output depends. */
  static Map<Tensor, Tensor> backpropagate(Tensor output, Tensor seed, Set<Tensor> targets) {
    List<Tensor> nodes = Tensor.sortTopologically(List.of(output));
    Set<Tensor> dependent = new HashSet<>(targets);
    for (Tensor node : nodes) {
      if (node.type != DataType.BOOL && node.inputs.stream().anyMatch(dependent::contains)) {
        dependent.add(node);
      }
    }
    Map<Tensor, Tensor> cotangents = new HashMap<>(Map.of(output, seed));
    for (Tensor node : nodes.reversed()) {
      Tensor cotangent = cotangents.get(node);
      for (int index = 0;
          cotangent != null && !targets.contains(node) && index < node.inputs.size();
          index++) {
        Tensor input = node.inputs.get(index);
        if (dependent.contains(input)) {
          cotangents.merge(
              input,
              sumToShape(computeVjp(node, index, cotangent), input),
              (first, second) -> first.apply("Add", second));
        }
      }
    }
    cotangents.keySet().retainAll(targets);
    return cotangents;
  }

  /** Sums over the axes along which {@code input} was broadcast. */
  private static Tensor sumToShape(Tensor cotangent, Tensor input) {
    Tensor result = cotangent;
    while (result.rank() > input.rank()) {
      result = result.sum(0).squeeze(0);
    }
    for (int axis = 0; axis < input.rank(); axis++) {
      result = input.length(axis) == 1 && result.length(axis) != 1 ? result.sum(axis) : result;
    }
    return result;
  }

  private static Tensor computeVjp(Tensor node, int index, Tensor g) {
    Tensor x = node.inputs.get(index);
    Tensor other = node.inputs.get(index == 0 ? node.inputs.size() - 1 : 0);
    Tensor zero = x.createLike(0);
    return switch (node.operator) {
      case "Add" -> g;
      case "Sub" -> index == 0 ? g : g.apply("Mul", -1);
      case "Mul" -> g.apply("Mul", other);
      case "Div" ->
          index == 0
              ? g.apply("Div", other)
              : g.apply("Mul", node).apply("Div", x).apply("Mul", -1);
      case "Exp" -> g.apply("Mul", node);
      case "Log" -> g.apply("Div", x);
      case "Sin" -> g.apply("Mul", x.apply("Add", Math.PI / 2).apply("Sin"));
      case "Sqrt" ->
          g.apply("Div", node).apply("Mul", 0.5).keepWhere(x.compare("Greater", zero), 0);
      case "Pow" ->
          g.apply("Mul", other)
              .apply("Mul", node.apply("Div", x))
              .keepWhere(x.compare("Greater", zero), 0);
      case "Relu" -> g.keepWhere(x.compare("Greater", zero), 0);
      case "Abs" -> g.apply("Mul", -1).keepWhere(x.compare("Less", zero), g);
      case "Sigmoid" -> g.apply("Mul", node.apply("Sub", node.apply("Mul", node)));
      case "Min", "Max", "Clip" ->
          index == 0
              ? g.keepWhere(node.compare("Equal", x), 0)
              : zero.keepWhere(node.compare("Equal", other), g);
      case "Where" -> index == 1 ? g.keepWhere(other, 0) : zero.keepWhere(other, g);
      case "Cast" -> g.cast(x.type);
      case "MatMul" ->
          index == 0 ? g.multiply(other.transpose(-1, -2)) : other.transpose(-1, -2).multiply(g);
      default -> computeStructuralVjp(node, index, g);
    };
  }

  private static Tensor computeStructuralVjp(Tensor node, int index, Tensor g) {
    Tensor x = node.inputs.get(index);
    IntUnaryOperator argument = input -> (int) node.inputs.get(input).getValues()[0];
    return switch (node.operator) {
      case "Unsqueeze" -> g.squeeze(argument.applyAsInt(1));
      case "Squeeze" -> g.unsqueeze(argument.applyAsInt(1));
      case "Reshape" -> g.reshape(x.shape);
      case "Transpose" -> g.permute((int[]) Objects.requireNonNull(node.attributes.get("perm")));
      case "ReduceSum" -> g.apply("Mul", Vectors.fill(x.length(-1), 1));
      case "ReduceMax", "ReduceMin" -> {
        Tensor isExtreme = x.compare("Equal", node).cast(x.type);
        yield isExtreme.apply(
            "Mul",
            g.apply(
                "Div",
                isExtreme.sum(((int[]) Objects.requireNonNull(node.attributes.get("axes")))[0])));
      }
      case "Concat" -> {
        int first =
            node.inputs.subList(0, index).stream().mapToInt(input -> input.length(-1)).sum();
        yield g.slice(first, first + x.length(-1));
      }
      case "Slice" -> {
        int from = argument.applyAsInt(1);
        int to = argument.applyAsInt(2);
        yield g.gather(
                IntStream.range(0, x.length(-1))
                    .map(i -> Math.clamp(i, from, to - 1) - from)
                    .toArray())
            .apply(
                "Mul",
                IntStream.range(0, x.length(-1))
                    .mapToDouble(i -> i >= from && i < to ? 1 : 0)
                    .toArray());
      }
      // Expressions gather only by permutations.
      case "Gather" -> {
        double[] order = node.inputs.get(1).getValues();
        yield g.gather(Sorting.argsort(order.length, i -> order[i]));
      }
      default -> throw new IllegalStateException(node.operator + " has no derivative");
    };
  }
}
