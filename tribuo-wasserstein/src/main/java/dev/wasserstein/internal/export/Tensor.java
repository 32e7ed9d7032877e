package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * A node of an ONNX graph with the type and shape of its one result. The graph is implicit: a
 * tensor holds its inputs. Every operator here has a CUDA kernel at opset 13, and only {@link
 * #reduceExtreme} needs cuDNN. Immutable; tensors compare by identity.
 */
public final class Tensor {
  /** The length of the batch axis, which is free. */
  public static final int BATCH = -1;

  /** The length of a cloud's axis of atoms, which is free. */
  public static final int ATOMS = -2;

  static final String INPUT = "input";
  static final String CONSTANT = "constant";

  /** An ONNX operator, {@link #INPUT} or {@link #CONSTANT}. */
  final String operator;

  final List<Tensor> inputs;
  final DataType type;
  final int[] shape;

  /** A node's attributes; an input's name; a constant's {@code double[]} or {@code float[]}. */
  final Map<String, Object> attributes;

  private Tensor(
      String operator,
      List<Tensor> inputs,
      DataType type,
      int[] shape,
      Map<String, Object> attributes) {
    this.operator = operator;
    this.inputs = inputs;
    this.type = type;
    this.shape = shape;
    this.attributes = attributes;
  }

  static Tensor createInput(String name, DataType type, int... shape) {
    return new Tensor(INPUT, List.of(), type, shape, Map.of(INPUT, name));
  }

  static Tensor createConstant(DataType type, double[] values, int... shape) {
    return new Tensor(CONSTANT, List.of(), type, shape, Map.of(CONSTANT, values));
  }

  static Tensor createConstant(float[] values, int... shape) {
    return new Tensor(CONSTANT, List.of(), DataType.FLOAT, shape, Map.of(CONSTANT, values));
  }

  static Tensor createConstant(FMatrixRMaj matrix) {
    return createConstant(matrix.data, matrix.numRows, matrix.numCols);
  }

  private static Tensor createIndices(int... values) {
    return createConstant(
        DataType.INT64, IntStream.of(values).asDoubleStream().toArray(), values.length);
  }

  /** Returns a constant of this tensor's type: a scalar, or a vector along the last axis. */
  Tensor createLike(double... values) {
    return values.length == 1
        ? createConstant(type, values)
        : createConstant(type, values, values.length);
  }

  int rank() {
    return shape.length;
  }

  /** Returns the length of an axis; -1 is the last. */
  int length(int axis) {
    return shape[Math.floorMod(axis, rank())];
  }

  private Tensor derive(
      String name, int[] resultShape, Map<String, Object> nodeAttributes, Tensor... others) {
    return new Tensor(
        name,
        Stream.concat(Stream.of(this), Stream.of(others)).toList(),
        type,
        resultShape,
        nodeAttributes);
  }

  /** Applies an elementwise operator, with NumPy's broadcasting. */
  Tensor apply(String name, Tensor... others) {
    int[] result = shape;
    for (Tensor other : others) {
      result = broadcast(result, other.shape);
    }
    return derive(name, result, Map.of(), others);
  }

  Tensor apply(String name, double... constants) {
    return apply(name, createLike(constants));
  }

  Tensor apply(String name) {
    return derive(name, shape, Map.of());
  }

  private static int[] broadcast(int[] first, int[] second) {
    int[] result = (first.length >= second.length ? first : second).clone();
    int[] shorter = first.length >= second.length ? second : first;
    for (int i = 0, j = result.length - shorter.length; i < shorter.length; i++, j++) {
      result[j] = result[j] == 1 ? shorter[i] : result[j];
    }
    return result;
  }

  /** Applies Less, Greater or Equal. */
  Tensor compare(String name, Tensor other) {
    return new Tensor(
        name, List.of(this, other), DataType.BOOL, broadcast(shape, other.shape), Map.of());
  }

  /** Returns this tensor where the condition holds, and {@code otherwise} elsewhere. */
  Tensor keepWhere(Tensor condition, double otherwise) {
    return keepWhere(condition, createLike(otherwise));
  }

  Tensor keepWhere(Tensor condition, Tensor otherwise) {
    return new Tensor(
        "Where",
        List.of(condition, this, otherwise),
        type,
        broadcast(broadcast(condition.shape, shape), otherwise.shape),
        Map.of());
  }

  /** Clamps to a range, in one node if that is the same for all columns. */
  Tensor clamp(double[] lower, double[] upper) {
    if (DoubleStream.concat(Arrays.stream(lower), Arrays.stream(upper))
        .noneMatch(Double::isFinite)) {
      return this;
    }
    return Arrays.stream(lower).distinct().count() == 1
            && Arrays.stream(upper).distinct().count() == 1
        ? apply("Clip", createLike(lower[0]), createLike(upper[0]))
        : apply("Max", lower).apply("Min", upper);
  }

  Tensor cast(DataType target) {
    return target == type
        ? this
        : new Tensor("Cast", List.of(this), target, shape, Map.of("to", target.getNumber()));
  }

  /** Returns the matrix product over the last two axes; the others broadcast. */
  Tensor multiply(Tensor other) {
    int[] leading =
        broadcast(Arrays.copyOf(shape, rank() - 2), Arrays.copyOf(other.shape, other.rank() - 2));
    return derive(
        "MatMul", Vectors.join(leading, new int[] {length(-2), other.length(-1)}), Map.of(), other);
  }

  private int[] replaceLength(int axis, int length) {
    int[] result = shape.clone();
    result[Math.floorMod(axis, rank())] = length;
    return result;
  }

  /** Sums along an axis, which keeps length 1. On CUDA, only the first and last need no cuDNN. */
  Tensor sum(int axis) {
    int index = Math.floorMod(axis, rank());
    if (index > 0 && index == rank() - 2) {
      return createConstant(type, Vectors.fill(length(index), 1), 1, length(index)).multiply(this);
    }
    return derive("ReduceSum", replaceLength(index, 1), Map.of(), createIndices(index));
  }

  /** Applies ReduceMax or ReduceMin along an axis, which keeps length 1. */
  Tensor reduceExtreme(String name, int axis) {
    return derive(
        name, replaceLength(axis, 1), Map.of("axes", new int[] {Math.floorMod(axis, rank())}));
  }

  /** Inserts an axis of length 1. */
  Tensor unsqueeze(int axis) {
    int index = Math.floorMod(axis, rank() + 1);
    int[] result =
        IntStream.rangeClosed(0, rank())
            .map(i -> i == index ? 1 : shape[i < index ? i : i - 1])
            .toArray();
    return derive("Unsqueeze", result, Map.of(), createIndices(index));
  }

  /** Removes an axis of length 1. */
  Tensor squeeze(int axis) {
    int index = Math.floorMod(axis, rank());
    return derive(
        "Squeeze",
        IntStream.range(0, rank()).filter(i -> i != index).map(i -> shape[i]).toArray(),
        Map.of(),
        createIndices(index));
  }

  /** Reshapes. A free axis must keep its index. */
  Tensor reshape(int... result) {
    return derive(
        "Reshape",
        result,
        Map.of(),
        createIndices(IntStream.of(result).map(length -> Math.max(0, length)).toArray()));
  }

  /** Exchanges two axes. */
  Tensor transpose(int first, int second) {
    int[] order = Vectors.range(rank());
    order[Math.floorMod(first, rank())] = Math.floorMod(second, rank());
    order[Math.floorMod(second, rank())] = Math.floorMod(first, rank());
    return permute(order);
  }

  Tensor permute(int[] order) {
    return derive("Transpose", Vectors.select(shape, order), Map.of("perm", order));
  }

  /** Returns a range of the last axis. */
  Tensor slice(int from, int to) {
    return derive(
        "Slice",
        replaceLength(-1, to - from),
        Map.of(),
        createIndices(from),
        createIndices(to),
        createIndices(rank() - 1));
  }

  /** Returns the given entries of the last axis. */
  Tensor gather(int[] indices) {
    return derive(
        "Gather",
        replaceLength(-1, indices.length),
        Map.of("axis", rank() - 1),
        createIndices(indices));
  }

  /** Joins tensors along an axis. */
  static Tensor concat(List<Tensor> parts, int axis) {
    Tensor first = parts.getFirst();
    int[] result =
        first.replaceLength(axis, parts.stream().mapToInt(part -> part.length(axis)).sum());
    return parts.size() == 1
        ? first
        : new Tensor(
            "Concat", parts, first.type, result, Map.of("axis", Math.floorMod(axis, first.rank())));
  }

  /** Returns the tensors that the roots depend on, each after its inputs. */
  static List<Tensor> sortTopologically(Collection<Tensor> roots) {
    Set<Tensor> sorted = new LinkedHashSet<>();
    roots.forEach(root -> root.collect(sorted));
    return List.copyOf(sorted);
  }

  private void collect(Set<Tensor> sorted) {
    if (!sorted.contains(this)) {
      inputs.forEach(input -> input.collect(sorted));
      sorted.add(this);
    }
  }

  /** Returns a constant's entries. */
  double[] getValues() {
    int size = IntStream.of(shape).reduce(1, Math::multiplyExact);
    return attributes.get(CONSTANT) instanceof float[] floats
        ? IntStream.range(0, size).mapToDouble(i -> floats[i]).toArray()
        : (double[]) Objects.requireNonNull(attributes.get(CONSTANT));
  }
}
