package dev.wasserstein.onnx;

import static dev.wasserstein.internal.util.Checks.require;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtProvider;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.providers.OrtCUDAProviderOptions;
import dev.wasserstein.internal.util.Checks;
import java.util.Map;

/** Where an {@link OnnxCylinderModel} runs. A model never moves to another device by itself. */
public final class Device {
  private static final long DEFAULT_MEMORY_LIMIT = 2L << 30;
  private static final long MIN_MEMORY_LIMIT = 16L << 20;
  private static final Device CPU = new Device(-1, false, DEFAULT_MEMORY_LIMIT);

  /** On the CPU each thread runs its own block, which should stay near the processor's cache. */
  private static final long CPU_BLOCK_BYTES = 2L << 20;

  /** Large enough to amortize the launches, small enough that all cores take part in encoding. */
  private static final long CUDA_BLOCK_BYTES = 64L << 20;

  private final int gpu;
  private final boolean tf32;

  private final long memoryLimit;

  private Device(int gpu, boolean tf32, long memoryLimit) {
    this.memoryLimit = memoryLimit;
    this.gpu = gpu;
    this.tf32 = tf32;
  }

  /** Returns the CPU. Batches use as many cores as {@link dev.wasserstein.Threads} allows. */
  public static Device cpu() {
    return CPU;
  }

  /** Returns the first CUDA device, computing in full single precision. */
  public static Device cuda() {
    return cuda(0);
  }

  /** Returns the CUDA device with the given index, computing in full single precision. */
  public static Device cuda(int index) {
    return new Device(Checks.atLeast("the device index", index, 0), false, DEFAULT_MEMORY_LIMIT);
  }

  /** Returns this CUDA device with TF32 products, which keep about three decimal digits. */
  public Device withTf32() {
    require(isCuda(), "TF32 is an option of CUDA devices");
    return new Device(gpu, true, memoryLimit);
  }

  /**
   * Returns this device with another limit on the working memory of one model's runs, beside its
   * weights. The default is 2 GiB. Blocks shrink, and wait for each other, to stay within it.
   */
  public Device withMemoryLimit(long bytes) {
    require(
        bytes >= MIN_MEMORY_LIMIT,
        "the memory limit must be at least %d bytes, but is %d",
        MIN_MEMORY_LIMIT,
        bytes);
    return new Device(gpu, tf32, bytes);
  }

  long memoryLimit() {
    return memoryLimit;
  }

  boolean isCuda() {
    return gpu >= 0;
  }

  /** Returns about how much working memory one run of the graph should use. */
  long blockBytes() {
    return Math.min(memoryLimit / 2, isCuda() ? CUDA_BLOCK_BYTES : CPU_BLOCK_BYTES);
  }

  Map<String, String> cudaOptions() {
    return Map.of("device_id", Integer.toString(gpu), "use_tf32", tf32 ? "1" : "0");
  }

  /** Makes a session with these options run wholly on this device, or fail. */
  void select(OrtSession.SessionOptions options) {
    if (!isCuda()) {
      return;
    }
    if (!OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA)) {
      throw new IllegalStateException(
          "CUDA is not available: the class path has ONNX Runtime's CPU build; exclude"
              + " com.microsoft.onnxruntime:onnxruntime and add onnxruntime_gpu (in this"
              + " project's own build, -Pcuda)");
    }
    try (OrtCUDAProviderOptions cuda = new OrtCUDAProviderOptions(gpu)) {
      for (Map.Entry<String, String> option : cudaOptions().entrySet()) {
        cuda.add(option.getKey(), option.getValue());
      }
      options.addCUDA(cuda);
      options.addConfigEntry("session.disable_cpu_ep_fallback", "1");
    } catch (OrtException e) {
      throw describeFailure(e);
    }
  }

  IllegalStateException describeFailure(OrtException cause) {
    return new IllegalStateException(
        "CUDA is not available: "
            + this
            + " needs an NVIDIA GPU with its driver, CUDA 12 on the library path, and for a graph with a maximum, cuDNN 9."
            + " ONNX Runtime says: "
            + cause.getMessage(),
        cause);
  }

  @Override
  public String toString() {
    return isCuda() ? "CUDA device " + gpu + (tf32 ? " with TF32" : "") : "CPU";
  }
}
