package dev.wasserstein.onnx;

import static dev.wasserstein.onnx.Agreement.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import ai.onnx.proto.OnnxMl;
import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtProvider;
import ai.onnxruntime.OrtSession;
import dev.wasserstein.internal.model.ModelExporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.regression.Regressor;

class CudaTest {
  /**
   * Operators whose row for opset 13 in ONNX Runtime's docs/OperatorKernels.md, under
   * CUDAExecutionProvider, lists both float and double. Look a new operator up there first. Shape
   * must stay out: what follows it is placed on the CPU, which a session without fallback refuses.
   */
  private static final Set<String> CUDA_KERNELS =
      Set.of(
          ("Abs Add Cast Clip Concat Div Equal Exp Gather Greater Less Log MatMul Max Min Mul Pow"
                  + " ReduceMax ReduceMin ReduceSum Relu Reshape Sigmoid Sin Slice Sqrt Squeeze Sub"
                  + " Transpose Unsqueeze Where")
              .split(" "));

  private static final String NO_GPU = "needs -Pcuda and an NVIDIA GPU";

  @TempDir Path folder;

  private static boolean hasGpuJar() {
    return OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA);
  }

  /** Looks at the driver and not at our own session, so that a fault of ours fails the tests. */
  static boolean hasGpu() {
    return hasGpuJar()
        && (Files.exists(Path.of("/dev/nvidiactl")) || Boolean.getBoolean("wasserstein.gpu"));
  }

  /** Returns the GPU where there is one, so that other tests cover it too. */
  static Device device() {
    return hasGpu() ? Device.cuda() : Device.cpu();
  }

  static OrtSession bareSession(byte[] graph) throws OrtException {
    OrtEnvironment environment = OrtEnvironment.getEnvironment();
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      device().select(options);
      return environment.createSession(graph, options);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.wasserstein.onnx.Kind#withEveryProblem")
  void everyNodeHasACudaKernelForItsType(Kind kind, Problem problem) {
    assertCudaKernels(kind.model(problem));
  }

  static void assertCudaKernels(Model<Regressor> trained) {
    OnnxMl.ModelProto model = ModelExporter.export(trained, "com.example", 1, true);
    assertThat(model.getOpsetImportList())
        .extracting(OnnxMl.OperatorSetIdProto::getVersion)
        .containsExactly(13L);
    OnnxMl.GraphProto graph = model.getGraph();
    Map<String, Integer> types = new HashMap<>();
    graph.getInitializerList().forEach(t -> types.put(t.getName(), t.getDataType()));
    graph
        .getInputList()
        .forEach(t -> types.put(t.getName(), t.getType().getTensorType().getElemType()));
    for (OnnxMl.NodeProto node : graph.getNodeList()) {
      String operator = node.getOpType();
      int type = types.get(node.getInput(operator.equals("Where") ? 1 : 0));
      assertThat(operator).isIn(CUDA_KERNELS);
      assertThat(node.getDomain()).isEmpty();
      assertThat(
              type == DataType.BOOL_VALUE && List.of("Cast", "Unsqueeze").contains(operator)
                  ? DataType.FLOAT_VALUE
                  : type)
          .as(operator)
          .isIn(DataType.FLOAT_VALUE, DataType.DOUBLE_VALUE);
      types.put(
          node.getOutput(0),
          switch (operator) {
            case "Cast" -> (int) node.getAttribute(0).getI();
            case "Less", "Greater", "Equal" -> DataType.BOOL_VALUE;
            default -> type;
          });
    }
  }

  @Test
  void tf32IsOffUnlessAskedFor() {
    assertThat(Device.cuda().cudaOptions()).containsEntry("use_tf32", "0");
    assertThat(Device.cuda(2).withTf32().cudaOptions())
        .isEqualTo(Map.of("use_tf32", "1", "device_id", "2"));
    assertThatIllegalArgumentException().isThrownBy(() -> Device.cpu().withTf32());
    assertThatIllegalArgumentException().isThrownBy(() -> Device.cuda(-1));
  }

  @Test
  @DisabledIf("hasGpu")
  void askingForAbsentCudaSaysWhatIsMissing() throws IOException {
    Path file = Kind.HARD_MAXIMUM.export(Problem.IMAGES, folder);
    assertThatIllegalStateException()
        .isThrownBy(() -> OnnxCylinderModel.open(file, Device.cuda()))
        .withMessageContainingAll(
            "CUDA is not available", hasGpuJar() ? "CUDA 12" : "onnxruntime_gpu");
  }

  @ParameterizedTest
  @MethodSource("dev.wasserstein.onnx.Kind#withEveryProblem")
  @EnabledIf(value = "hasGpu", disabledReason = NO_GPU)
  void everyModelAgreesOnTheGpu(Kind kind, Problem problem) throws IOException {
    Dataset<Regressor> data = problem.unseen(2_000);
    try (OnnxCylinderModel gpu =
        OnnxCylinderModel.open(kind.export(problem, folder), Device.cuda())) {
      assertAgree(gpu.predict(data), kind.model(problem).predict(data));
      assertThat(Parity.of(kind.model(problem), gpu, problem.unseen(1)).difference())
          .isLessThan(1e-5);
    }
  }

  @Test
  @EnabledIf(value = "hasGpu", disabledReason = NO_GPU)
  void badRowsAndAnAbsentDeviceAreRefusedOnTheGpu() throws IOException {
    Path file = Kind.HARD_MAXIMUM.export(Problem.COLUMNS, folder);
    try (OnnxCylinderModel gpu = OnnxCylinderModel.open(file, Device.cuda())) {
      for (float bad : List.of(-1f, Float.NaN, Float.POSITIVE_INFINITY)) {
        float[][] rows = {{bad, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}};
        assertThatIllegalArgumentException().isThrownBy(() -> gpu.evaluate(rows));
      }
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> OnnxCylinderModel.open(file, Device.cuda(999)))
        .withMessageContaining("CUDA device 999");
  }
}
