package dev.wasserstein.onnx;

import static dev.wasserstein.onnx.Agreement.assertAgree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;

import ai.onnx.proto.OnnxMl;
import dev.wasserstein.Threads;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.CylinderModel;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.impl.ArrayExample;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.evaluation.RegressionEvaluator;

class OnnxCylinderModelTest {
  @TempDir Path folder;

  private OnnxCylinderModel open(Problem problem) throws IOException {
    return OnnxCylinderModel.open(Kind.HARD_MAXIMUM.export(problem, folder));
  }

  private static CylinderModel inJava(Problem problem) {
    return (CylinderModel) Kind.HARD_MAXIMUM.model(problem);
  }

  private static float[][] arrays(List<Measure> measures) {
    float[][] rows = new float[measures.size()][measures.get(0).size()];
    for (int row = 0; row < rows.length; row++) {
      rows[row] =
          Matrices.narrow(new DMatrixRMaj(new double[][] {measures.get(row).masses()})).data;
    }
    return rows;
  }

  @ParameterizedTest
  @EnumSource(Problem.class)
  void tribuosEvaluatorScoresItLikeTheJavaModel(Problem problem) throws IOException {
    Dataset<Regressor> test = problem.cost().label(problem.space, problem.measures(50, 8));
    RegressionEvaluator evaluator = new RegressionEvaluator();
    try (OnnxCylinderModel model = open(problem)) {
      assertThat(evaluator.evaluate(model, test).averageRMSE())
          .isPositive()
          .isCloseTo(
              evaluator.evaluate(inJava(problem), test).averageRMSE(), withinPercentage(0.1));
      assertThat(model.predict(List.of())).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(Problem.class)
  void manyBlocksKeepTheirOrderOnAnyNumberOfThreads(Problem problem) throws IOException {
    List<Measure> measures = problem.measures(8_000, 10);
    try (OnnxCylinderModel model = open(problem)) {
      double[] values = Threads.limit(1, () -> model.evaluate(measures));
      assertAgree(values, inJava(problem).evaluate(measures));
      assertThat(Threads.limit(4, () -> model.evaluate(measures))).isEqualTo(values);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IMAGES", "COLUMNS"})
  void arraysAreInSupportOrderAndHaveAnyTotal(Problem problem) throws IOException {
    List<Measure> measures = problem.measures(4, 11);
    float[][] rows = arrays(measures);
    for (int bin = 0; bin < rows[0].length; bin++) {
      rows[1][bin] *= 1e-32f;
      rows[2][bin] *= 3e38f;
    }
    try (OnnxCylinderModel model = open(problem)) {
      assertAgree(model.evaluate(rows), inJava(problem).evaluate(measures));
      rows[3][1] = -1;
      assertThatIllegalArgumentException()
          .isThrownBy(() -> model.evaluate(rows))
          .withMessage("row 3: negative mass: -1.0 at point 1");
      rows[2] = new float[3];
      assertThatIllegalArgumentException()
          .isThrownBy(() -> model.evaluate(rows))
          .withMessageStartingWith("row 2: 3 masses for");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"COLUMNS", "CLOUDS"})
  void badExamplesGetTheJavaModelsErrors(Problem problem) throws IOException {
    List<Example<Regressor>> bad =
        List.of(
            example("p13", 1),
            example("p2", -1),
            example("p2", Double.POSITIVE_INFINITY),
            example("p2", 0),
            Problem.IMAGES.unseen(1).getExample(0));
    try (OnnxCylinderModel model = open(problem)) {
      for (Example<Regressor> example : bad) {
        List<Example<Regressor>> batch = List.of(problem.unseen(1).getExample(0), example);
        assertThatIllegalArgumentException()
            .isThrownBy(() -> model.predict(batch))
            .withMessageStartingWith("example 1: ")
            .withMessage(catchThrowable(() -> inJava(problem).predict(batch)).getMessage());
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> model.evaluate(Problem.IMAGES.reference()));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> model.interval(problem.unseen(1).getExample(0)))
          .withMessageContaining("no intervals");
    }
  }

  private static Example<Regressor> example(String name, double value) {
    return new ArrayExample<>(
        RegressionFactory.UNKNOWN_REGRESSOR, new String[] {name}, new double[] {value});
  }

  @Test
  void closingUnderConcurrentCallersEndsEachWithAnException() throws Exception {
    OnnxCylinderModel model = open(Problem.CLOUDS);
    int callers = 4;
    CountDownLatch busy = new CountDownLatch(callers);
    ExecutorService threads = Executors.newFixedThreadPool(callers);
    List<Future<Throwable>> endings = new ArrayList<>();
    for (int caller = 0; caller < callers; caller++) {
      List<Measure> clouds = Problem.CLOUDS.measures(30 + caller, caller);
      double[] expected = model.evaluate(clouds);
      endings.add(
          threads.submit(() ->
              catchThrowable(() -> {
                for (int round = 0; ; round++) {
                  assertThat(model.evaluate(clouds)).isEqualTo(expected);
                  if (round == 20) {
                    busy.countDown();
                  }
                }
              })));
    }
    boolean allBusy = busy.await(1, TimeUnit.MINUTES);
    model.close();
    model.close();
    threads.shutdown();
    for (Future<Throwable> ending : endings) {
      assertThat(ending.get())
          .isInstanceOf(IllegalStateException.class)
          .hasMessage("the model is closed");
    }
    assertThat(allBusy).isTrue();
  }

  @Test
  void aCopySharesTheSessionAndCannotBeSaved() throws IOException {
    Dataset<Regressor> data = Problem.IMAGES.unseen(3);
    Model<Regressor> copy;
    try (OnnxCylinderModel model = open(Problem.IMAGES)) {
      copy = model.copy();
      assertAgree(copy.predict(data), model.predict(data));
      assertThatThrownBy(copy::serialize).hasMessageContaining("keep its ONNX file");
    }
    assertThatIllegalStateException().isThrownBy(() -> copy.predict(data));
  }

  @Test
  void anInterruptStopsABatch() throws IOException {
    List<Measure> measures = Problem.IMAGES.measures(3, 1);
    try (OnnxCylinderModel model = open(Problem.IMAGES)) {
      Thread.currentThread().interrupt();
      Throwable ending = catchThrowable(() -> model.evaluate(measures));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(ending).isInstanceOf(CancellationException.class);
    }
  }

  @Test
  void laterModelsReuseTheDirectBuffers() throws IOException {
    Path file = Kind.HARD_MAXIMUM.export(Problem.IMAGES, folder);
    List<Measure> measures = Problem.IMAGES.measures(1_000, 12);
    BufferPoolMXBean direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .findFirst()
            .orElseThrow();
    long[] used = new long[10];
    for (int cycle = 0; cycle < used.length; cycle++) {
      try (OnnxCylinderModel model = OnnxCylinderModel.open(file)) {
        Threads.limit(1, () -> model.evaluate(measures));
      }
      used[cycle] = direct.getMemoryUsed();
    }
    assertThat(Arrays.stream(used).max().orElseThrow()).isEqualTo(used[0]);
  }

  @Test
  void cutOffForeignAndNewerFilesAreExplained() throws IOException {
    Path file = Kind.HARD_MAXIMUM.export(Problem.COLUMNS, folder);
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length += 1 + length / 8) {
      assertUnreadable(Arrays.copyOf(whole, length), "cut off");
    }
    assertUnreadable(inJava(Problem.COLUMNS).serialize().toByteArray(), "cut off");
    OnnxMl.ModelProto proto = OnnxMl.ModelProto.parseFrom(whole);
    assertUnreadable(
        proto.toBuilder().clearMetadataProps().build().toByteArray(), "OnnxExport did not write");
    assertUnreadable(proto.toBuilder().clearGraph().build().toByteArray(), "rejects its graph");
    OnnxMl.ModelProto.Builder newer = proto.toBuilder();
    newer.getMetadataPropsBuilderList().stream()
        .filter(entry -> entry.getKey().equals("wasserstein.version"))
        .forEach(entry -> entry.setValue("99"));
    assertUnreadable(newer.build().toByteArray(), "layout version 99");
  }

  private void assertUnreadable(byte[] content, String reason) throws IOException {
    Path file = Files.write(folder.resolve("bad.onnx"), content);
    assertThatIOException()
        .isThrownBy(() -> OnnxCylinderModel.open(file))
        .withMessageContainingAll("bad.onnx", reason);
  }
}
