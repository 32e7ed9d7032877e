package dev.wasserstein.onnx;

import ai.onnx.proto.OnnxMl;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.LongStream;

/**
 * The input and output tensors of one run. ONNX Runtime reads and writes them in place in direct
 * buffers. Only the garbage collector frees such a buffer, so all models share a bounded pool.
 */
final class Feed implements AutoCloseable {
  private static final int MIN_BYTES = 1 << 12;
  private static final int MAX_POOLED_BYTES = 32 << 20;
  private static final BlockingDeque<ByteBuffer> POOL =
      new LinkedBlockingDeque<>(4 * Runtime.getRuntime().availableProcessors());

  private final List<ByteBuffer> buffers = new ArrayList<>();
  private final Map<String, OnnxTensor> inputs = new HashMap<>();
  private final Map<String, OnnxTensor> outputs = new HashMap<>();

  /** Adds a float32 input, and returns its memory, of which the caller must write every entry. */
  FloatBuffer addFloats(String name, long... shape) throws OrtException {
    return (FloatBuffer) add(inputs, name, false, shape);
  }

  /** Adds a float64 input, as {@link #addFloats} does. */
  DoubleBuffer addDoubles(String name, long... shape) throws OrtException {
    return (DoubleBuffer) add(inputs, name, true, shape);
  }

  /** Adds an input with the given values, in the type that the graph declares. */
  void addInput(String name, OnnxMl.TypeProto.Tensor type, double[] values) throws OrtException {
    if (isDouble(type)) {
      addDoubles(name, 1, values.length).put(values);
    } else {
      FloatBuffer floats = addFloats(name, 1, values.length);
      Arrays.stream(values).forEach(value -> floats.put((float) value));
    }
  }

  private static boolean isDouble(OnnxMl.TypeProto.Tensor type) {
    return type.getElemType() == OnnxMl.TensorProto.DataType.DOUBLE_VALUE;
  }

  private Buffer add(Map<String, OnnxTensor> tensors, String name, boolean isDouble, long[] shape)
      throws OrtException {
    ByteBuffer bytes =
        acquire(
            Math.toIntExact(
                LongStream.of(shape)
                    .reduce(isDouble ? Double.BYTES : Float.BYTES, Math::multiplyExact)));
    tensors.put(
        name,
        OnnxTensor.createTensor(
            Session.getEnvironment(),
            bytes,
            shape,
            isDouble ? OnnxJavaType.DOUBLE : OnnxJavaType.FLOAT));
    return isDouble ? bytes.asDoubleBuffer() : bytes.asFloatBuffer();
  }

  /** Runs a session on the inputs, and returns each requested tensor's entries. */
  List<double[]> run(
      OrtSession session,
      SequencedMap<String, OnnxMl.TypeProto.Tensor> requested,
      int rowCount,
      int atomCount)
      throws OrtException {
    Map<String, Buffer> results = new HashMap<>();
    Set<String> undeclared = new HashSet<>();
    for (Map.Entry<String, OnnxMl.TypeProto.Tensor> output : requested.entrySet()) {
      long[] shape =
          output.getValue().getShape().getDimList().stream()
              .mapToLong(axis -> axis.hasDimValue() ? axis.getDimValue() : atomCount)
              .toArray();
      if (shape.length == 0) {
        undeclared.add(output.getKey());
      } else {
        shape[0] = rowCount;
        results.put(
            output.getKey(), add(outputs, output.getKey(), isDouble(output.getValue()), shape));
      }
    }
    // Format 1 declares no shape for its integrals, so ONNX Runtime allocates those.
    try (OrtSession.Result result = session.run(inputs, undeclared, outputs)) {
      undeclared.forEach(name ->
          results.put(name, ((OnnxTensor) result.get(name).orElseThrow()).getFloatBuffer()));
    }
    return requested.keySet().stream().map(results::get).map(Feed::toArray).toList();
  }

  private static double[] toArray(Buffer buffer) {
    double[] values = new double[buffer.limit()];
    Arrays.setAll(
        values,
        i -> buffer instanceof FloatBuffer floats ? floats.get(i) : ((DoubleBuffer) buffer).get(i));
    return values;
  }

  private ByteBuffer acquire(int bytes) {
    ByteBuffer buffer = POOL.pollFirst();
    if (buffer == null || buffer.capacity() < bytes) {
      // Powers of two, so that growing inputs replace a buffer only a few times.
      int capacity =
          bytes > MAX_POOLED_BYTES
              ? bytes
              : Integer.highestOneBit(Math.max(bytes, MIN_BYTES) - 1) << 1;
      buffer = ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }
    buffers.addFirst(buffer);
    return buffer.clear().limit(bytes);
  }

  @Override
  public void close() {
    inputs.values().forEach(OnnxTensor::close);
    outputs.values().forEach(OnnxTensor::close);
    buffers.stream()
        .filter(buffer -> buffer.capacity() <= MAX_POOLED_BYTES)
        .forEach(POOL::offerFirst);
  }
}
