package dev.wasserstein.onnx;

import ai.onnx.proto.OnnxMl;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.layout.SourceColumns;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.TensorRunner;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.concurrent.Semaphore;

/**
 * An ONNX Runtime session that many threads can run and any can close. Blocks run side by side on
 * either device, so one is encoded while another runs, within the device's memory limit.
 */
final class Session implements TensorRunner, AutoCloseable {
  private static final Lazy<OrtEnvironment> ENVIRONMENT = new Lazy<>(Session::createEnvironment);

  private final Description description;
  private final Layout layout;
  private final SourceColumns columns;
  private final Encoding encoding;
  private final ChunkRunner chunks;
  private final List<String> outputNames;

  /** The whole graph, and for clouds, the graph that is given its integrals. */
  private final List<OrtSession> sessions = new ArrayList<>();

  /** The memory limit in mebibytes. Each run holds some of it, and {@link #close} holds all. */
  private final int memoryPermits;

  private final Semaphore memory;
  private volatile boolean closed;

  /** Opens the graph and runs one prediction, so that a missing library fails here. */
  Session(OnnxMl.ModelProto model, Description description, Device device) {
    this.description = description;
    this.layout = Layout.of(description.space());
    this.columns = SourceColumns.find(description.data().provenance().getDatasetProvenance());
    this.encoding = new Encoding(description, layout, device);
    this.outputNames = OutputCodec.of(description.data().outputDomain()).names();
    this.memoryPermits = Math.clamp(device.memoryLimit() >> 20, 1, Integer.MAX_VALUE);
    this.memory = new Semaphore(memoryPermits, true);
    SplitGraph split = SplitGraph.of(model);
    this.chunks = new ChunkRunner(encoding, split.integrals());
    try {
      for (OnnxMl.ModelProto graph :
          layout.countBins() > 0
              ? List.of(model)
              : List.of(split.integrating(), split.finishing())) {
        sessions.add(open(graph, device));
      }
      MeasureSpace space = description.space();
      Support support =
          space
              .rawSupport()
              .orElseGet(() -> Support.of(Vectors.fill(space.dimension(), 1), space.dimension()));
      InputSource input =
          new InputSource.OfMeasures(
              layout,
              List.of(Measure.on(support, Vectors.fill(support.size(), 1))),
              _ -> new double[space.covariateCount()],
              "");
      runOnce(input, encoding.partition(input).getFirst(), Map.of(), description.outputTypes());
    } catch (OrtException e) {
      close();
      throw device.isCuda()
          ? device.describeFailure(e)
          : new IllegalArgumentException("ONNX Runtime rejects its graph: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  static OrtEnvironment getEnvironment() {
    return ENVIRONMENT.get();
  }

  /**
   * On Windows, telemetry is on by default, and its session event would hold the model's metadata.
   */
  private static OrtEnvironment createEnvironment() {
    OrtEnvironment environment = OrtEnvironment.getEnvironment();
    try {
      environment.setTelemetry(false);
    } catch (OrtException e) {
      throw new IllegalStateException(
          "ONNX Runtime's telemetry cannot be turned off: " + e.getMessage(), e);
    }
    return environment;
  }

  private static OrtSession open(OnnxMl.ModelProto graph, Device device) throws OrtException {
    OrtEnvironment environment = getEnvironment();
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setIntraOpNumThreads(1);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      // It would keep a plan for every input shape that it has ever seen.
      options.setMemoryPatternOptimization(false);
      device.select(options);
      return environment.createSession(graph.toByteArray(), options);
    }
  }

  @Override
  public MeasureSpace space() {
    return description.space();
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public List<String> outputNames() {
    return outputNames;
  }

  @Override
  public List<String> listTensorNames() {
    return List.copyOf(description.outputTypes().keySet());
  }

  /** Returns the bin of each of the graph's columns. Do not modify. */
  int[] bins() {
    return encoding.bins();
  }

  @Override
  public void run(InputSource inputs, List<String> names, Sink sink) {
    checkOpen();
    SequencedMap<String, OnnxMl.TypeProto.Tensor> requested = new LinkedHashMap<>();
    names.forEach(
        name -> requested.put(name, Objects.requireNonNull(description.outputTypes().get(name))));
    ChunkRunner.Run run =
        (block, integrals, tensors) -> runWithinLimit(inputs, block, integrals, tensors);
    List<Encoding.Block> blocks = encoding.partition(inputs);
    Parallel.forEach(
        blocks.size(),
        index -> {
          Encoding.Block block = blocks.get(index);
          boolean isChunked =
              layout.countBins() == 0 && block.pointCount() > encoding.countChunkAtoms();
          List<double[]> tensors =
              isChunked ? chunks.run(block, requested, run) : run.apply(block, Map.of(), requested);
          for (int row = 0; row < block.indices().length; row++) {
            double[][] rows = new double[tensors.size()][];
            for (int tensor = 0; tensor < rows.length; tensor++) {
              int width = tensors.get(tensor).length / block.indices().length;
              rows[tensor] =
                  Arrays.copyOfRange(tensors.get(tensor), row * width, (row + 1) * width);
            }
            sink.accept(block.indices()[row], rows);
          }
        });
  }

  private List<double[]> runWithinLimit(
      InputSource inputs,
      Encoding.Block block,
      Map<String, double[]> integrals,
      SequencedMap<String, OnnxMl.TypeProto.Tensor> requested) {
    int permits = (int) Math.min(memoryPermits, 1 + (encoding.estimateBytes(block) >> 20));
    memory.acquireUninterruptibly(permits);
    try {
      checkOpen();
      return runOnce(inputs, block, integrals, requested);
    } catch (OrtException e) {
      throw new IllegalStateException("ONNX Runtime failed: " + e.getMessage(), e);
    } finally {
      memory.release(permits);
    }
  }

  private List<double[]> runOnce(
      InputSource inputs,
      Encoding.Block block,
      Map<String, double[]> integrals,
      SequencedMap<String, OnnxMl.TypeProto.Tensor> requested)
      throws OrtException {
    try (Feed feed = new Feed()) {
      encoding.write(inputs, block, feed);
      for (Map.Entry<String, double[]> integral : integrals.entrySet()) {
        feed.addInput(
            integral.getKey(),
            Objects.requireNonNull(chunks.integrals().get(integral.getKey())),
            integral.getValue());
      }
      return feed.run(
          integrals.isEmpty() ? sessions.getFirst() : sessions.getLast(),
          requested,
          block.indices().length,
          block.pointCount());
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the model is closed");
    }
  }

  /** Waits for the runs in progress, which would crash the process if the session went first. */
  @Override
  public void close() {
    memory.acquireUninterruptibly(memoryPermits);
    try {
      closed = true;
      while (!sessions.isEmpty()) {
        sessions.removeLast().close();
      }
    } catch (OrtException e) {
      throw new IllegalStateException("ONNX Runtime failed to close: " + e.getMessage(), e);
    } finally {
      memory.release(memoryPermits);
    }
  }

  @Override
  public SourceColumns columns() {
    return columns;
  }
}
