package dev.wasserstein.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.ConformalModel;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.PotentialTrainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.baseline.DummyRegressionTrainer;

class OnnxExportTest {
  @TempDir Path folder;

  private final Model<Regressor> model = Kind.TIKHONOV.model(Problem.IMAGES);
  private final Dataset<Regressor> sample = Problem.IMAGES.unseen(30);

  @Test
  void aFailedCheckLeavesTheOlderFileAlone() throws IOException {
    Path file = Files.writeString(folder.resolve("model.onnx"), "older");
    assertThatIllegalStateException()
        .isThrownBy(() -> OnnxExport.export(model, sample, file, 1e-15))
        .withMessageContainingAll("was not written", "at example", "in Java", "in ONNX");
    assertThat(file).hasContent("older");

    assertThat(OnnxExport.export(model, sample, file).difference()).isBetween(1e-15, 1e-5);
    OnnxCylinderModel.open(file).close();
    assertThat(folder.toFile().list()).containsExactly("model.onnx");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theFileHasOrdinaryPermissions() throws IOException {
    assertThat(Files.getPosixFilePermissions(Kind.TIKHONOV.export(Problem.IMAGES, folder)))
        .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("plain"))));
  }

  @Test
  void parityFindsAnotherModelAndOtherIntervals() throws IOException {
    try (OnnxCylinderModel other =
        OnnxCylinderModel.open(Kind.NETWORK.export(Problem.IMAGES, folder))) {
      Parity parity = Parity.of(model, other, sample);
      assertThat(parity.difference()).isGreaterThan(1e-3);
      assertThat(parity.expected())
          .isEqualTo(Agreement.values(model.predict(sample))[parity.example()]);
    }
    CylinderModel novelty = (CylinderModel) Kind.NOVELTY.model(Problem.IMAGES);
    Path file = folder.resolve("intervals.onnx");
    OnnxExport.export(ConformalModel.calibrate(model, novelty, sample, 0.5), sample, file);
    try (OnnxCylinderModel narrow = OnnxCylinderModel.open(file)) {
      assertThat(
              Parity.of(ConformalModel.calibrate(model, novelty, sample, 0.9), narrow, sample)
                  .difference())
          .isGreaterThan(1e-3);
    }
  }

  /** The square root turns rounding of 1e-7 in a cost of zero into 3e-4. */
  @ParameterizedTest
  @EnumSource(Problem.class)
  void aDistanceExportsWithItsOwnReferenceInTheSample(Problem problem) throws IOException {
    for (Measure reference : problem.measures(8, 3)) {
      DistanceTarget target = DistanceTarget.distance(reference, 2);
      Dataset<Regressor> data = target.label(problem.space, problem.measures(8, 3));
      Model<Regressor> distance = new PotentialTrainer(problem.space, target).train(data);
      assertThat(OnnxExport.export(distance, data, folder.resolve("root.onnx")).difference())
          .isLessThan(1e-5);
    }
  }

  @Test
  void badArgumentsAreRefusedAndWriteNothing() {
    Path file = folder.resolve("model.onnx");
    Model<Regressor> foreign = DummyRegressionTrainer.createMeanTrainer().train(sample);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OnnxExport.export(foreign, sample, file))
        .withMessageContaining("DummyRegressionModel cannot be exported");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OnnxExport.export(model, Problem.IMAGES.unseen(0), file))
        .withMessage("the sample is empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OnnxExport.export(model, Problem.COLUMNS.unseen(2), file))
        .withMessageContaining("not on the support");
    assertThatThrownBy(() -> OnnxExport.export(model, sample, folder))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("it is a directory");
    assertThatThrownBy(() -> OnnxExport.export(model, sample, folder.resolve("no/model.onnx")))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("its directory does not exist");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void potentialsOfLargeCloudsRunInBoundedMemory() throws IOException {
    SplittableRandom random = new SplittableRandom(7);
    DistanceTarget target = DistanceTarget.cost(Problem.cloud(7_000, random), 2);
    Dataset<Regressor> data = target.label(Problem.CLOUDS.space, List.of(Problem.cloud(2, random)));
    Model<Regressor> wide = new PotentialTrainer(Problem.CLOUDS.space, target).train(data);
    Path file = folder.resolve("wide.onnx");
    OnnxExport.export(wide, data, file);
    Measure large = Problem.cloud(7_000, random);
    try (OnnxCylinderModel exported = OnnxCylinderModel.open(file)) {
      // The runner takes it in chunks; only the bare graph cannot.
      Measure small = Problem.CLOUDS.space.measure(data.getExample(0));
      Measure split =
          Measure.of(
              java.util.stream.IntStream.range(0, 7_000)
                  .mapToObj(i -> small.support().point(i % 2))
                  .toArray(double[][]::new),
              java.util.stream.IntStream.range(0, 7_000)
                  .mapToDouble(i -> small.mass(i % 2))
                  .toArray());
      Agreement.assertAgree(
          new double[] {exported.evaluate(split)}, data.getExample(0).getOutput().getValues());
    }

    Dataset<Regressor> withLarge = target.label(Problem.CLOUDS.space, List.of(large));
    Model<Regressor> both = new PotentialTrainer(Problem.CLOUDS.space, target).train(withLarge);
    assertThat(OnnxExport.export(both, withLarge, file).difference()).isLessThan(1e-5);
  }
}
