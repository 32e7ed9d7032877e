package dev.wasserstein.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Rejections;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import dev.wasserstein.smooth.SmoothWasserstein;
import dev.wasserstein.transport.Sinkhorn;
import dev.wasserstein.transport.Wasserstein;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.MutableDataset;
import org.tribuo.datasource.IDXDataSource;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/** Raw and transformed coordinates, and grids of other shapes, give the right value or an error. */
class CoordinatesTest {
  private static final MeasureSpace SPACE =
      MeasureSpace.pointClouds(2)
          .withAxisTransforms(AxisTransform.log(), AxisTransform.arcsinh(0.5));
  private static final List<Measure> CLOUDS = Fixtures.clouds(2, 40, 1);
  private static final Measure RAW = CLOUDS.getFirst();
  private static final Measure TRANSFORMED = SPACE.measure(SPACE.example(RAW));

  @Test
  void aRawReferenceIsRejected() {
    Rejections.assertRejected(
        () -> DistanceTarget.cost(RAW, 2).label(SPACE, CLOUDS),
        "raw coordinates",
        "space.transform");
    Rejections.assertRejected(
        () -> new PotentialTrainer(SPACE, DistanceTarget.cost(RAW, 2)), "raw coordinates");
    Rejections.assertRejected(
        () -> DistanceTarget.cost(TRANSFORMED, 2).label(MeasureSpace.pointClouds(2), CLOUDS),
        "axis transforms");
  }

  @Test
  void targetsModelsAndExamplesTakeEitherCoordinates() {
    DistanceTarget target = DistanceTarget.cost(SPACE.transform(CLOUDS.get(1)), 2);
    Dataset<Regressor> data = target.label(SPACE, CLOUDS);
    CylinderModel model = new PotentialTrainer(SPACE, target).train(data);
    double expected = data.getExample(0).getOutput().getValues()[0];

    assertThat(data.getExample(1).getOutput().getValues()).containsExactly(0);
    for (Measure measure : List.of(RAW, TRANSFORMED, TRANSFORMED.occupied())) {
      assertThat(target.solve(measure, MeasureSpace.DEFAULT_OUTPUT).value()).isEqualTo(expected);
      assertThat(model.evaluate(measure)).isCloseTo(expected, within(1e-4));
      assertThat(model.predict(SPACE.example(measure)).getOutput().getValues()[0])
          .isCloseTo(expected, within(1e-4));
    }
  }

  @Test
  void solversRejectMixedCoordinatesUntilTheyAreMarked() {
    Measure unmarked =
        Measure.on(Support.of(TRANSFORMED.support().coordinates(), 2), RAW.givenMasses());

    Rejections.assertRejected(
        () -> Wasserstein.order(2).solve(RAW, TRANSFORMED), "coordinates differ");
    Rejections.assertRejected(
        () -> Sinkhorn.of(2, 1).solve(TRANSFORMED, RAW), "coordinates differ");
    Rejections.assertRejected(
        () -> SmoothWasserstein.of(2, 1).distance(RAW, TRANSFORMED), "coordinates differ");
    assertThat(SPACE.transform(SPACE.markTransformed(unmarked))).isEqualTo(TRANSFORMED);
    assertThat(SmoothWasserstein.of(1, 1).distance(TRANSFORMED, SPACE.transform(CLOUDS.get(1))))
        .isPositive();
  }

  @Test
  void anExampleOfAnotherGridIsRejected() {
    Grid grid = Grid.of(5, 3);
    Example<Regressor> example =
        MeasureSpace.histograms(grid).example(Fixtures.histograms(grid, 1, 1).getFirst());

    Rejections.assertRejected(
        () -> MeasureSpace.histograms(Grid.of(20)).measure(example), "5x3", "20");
    Rejections.assertRejected(
        () -> MeasureSpace.histograms(Grid.of(3, 5)).measure(example), "5x3", "3x5");
    assertThat(MeasureSpace.histograms(Grid.of(15)).measure(example).size()).isEqualTo(15);
  }

  @Test
  void anIdxFileOfAnotherShapeIsRejected(@TempDir Path directory) throws IOException {
    Path images = directory.resolve("images");
    Path labels = directory.resolve("labels");
    double[] pixels = new SplittableRandom(1).ints(3 * 28 * 28, 1, 100).asDoubleStream().toArray();
    IDXDataSource.IDXData.createIDXData(IDXDataSource.IDXType.FLOAT, new int[] {3, 28, 28}, pixels)
        .save(images, true);
    IDXDataSource.IDXData.createIDXData(
            IDXDataSource.IDXType.FLOAT, new int[] {3}, new double[] {1, 2, 3})
        .save(labels, false);
    IDXDataSource<Regressor> source = new IDXDataSource<>(images, labels, new RegressionFactory());
    MeasureSpace larger = MeasureSpace.histograms(Grid.of(30, 30));

    Rejections.assertRejected(() -> larger.dataset(source), "28x28", "30x30");
    Rejections.assertRejected(
        () -> new TikhonovTrainer(larger).train(new MutableDataset<>(source)), "28x28");
    assertThat(MeasureSpace.histograms(Grid.of(28, 28)).dataset(source).size()).isEqualTo(3);
  }
}
