package dev.wasserstein.spark;

import static dev.wasserstein.data.MeasureSpace.DEFAULT_OUTPUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.data.Groups;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.ConformalModel;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.EnsembleTrainer;
import dev.wasserstein.regression.Interval;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.datasource.ListDataSource;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/** Spark gives what the library gives on one machine. */
class SingleMachineTest {
  private final SplittableRandom random = new SplittableRandom(1);
  @TempDir Path folder;

  @Test
  void histogramsWithCovariatesAndTransformedAxes() {
    Grid grid = Grid.of(4, 5).withOrigin(1, 1);
    MeasureSpace space =
        MeasureSpace.histograms(grid)
            .withAxisTransforms(AxisTransform.log())
            .withCovariates(List.of("age"))
            .withTotalMass();
    DistanceTarget target = DistanceTarget.cost(space.transform(Measure.on(grid, counts(20))), 2);
    List<Row> rows = new ArrayList<>();
    List<Example<Regressor>> examples = new ArrayList<>();
    // Each of the two partitions holds more than one batch.
    for (long id = 0; id < 1100; id++) {
      double[] masses = counts(20);
      int age = random.nextInt(90);
      rows.add(RowFactory.create(id, age, masses, "batch " + id % 7));
      examples.add(
          space.example(
              Measure.on(grid, masses), new double[] {age}, RegressionFactory.UNKNOWN_REGRESSOR));
    }
    var frame = Local.frame("id long, age int, masses array<double>, batch string", rows);
    RegressionFactory factory = new RegressionFactory();
    Dataset<Regressor> expected =
        target.label(
            space,
            new ListDataSource<>(examples, factory, new SimpleDataSourceProvenance("", factory)));

    Dataset<Regressor> read =
        MeasureFrame.of(throughParquet(MeasureFrame.of(frame).label(space, target).repartition(3)))
            .withGroup("batch")
            .dataset(space, target);

    assertSameLabels(space, target, read, expected);
    assertThat(read.getExample(12).getMetadata())
        .containsEntry(Example.NAME, "12")
        .containsEntry(Groups.KEY, "batch 5");
    CylinderModel model = TikhonovTrainer.builder(space).testFunctions(8).build().train(read);
    var scored = MeasureFrame.of(frame).score(model);
    assertThat(scored.columns()).containsExactly("id", "age", "batch", "prediction");
    assertSameScores(scored.collectAsList(), model, expected, "prediction");
  }

  @Test
  void cloudsWithSeveralOutputsAndColumnsOfOtherNames() {
    MeasureSpace space = MeasureSpace.pointClouds(2).withAxisTransforms(AxisTransform.arcsinh(2));
    DistanceTarget target =
        DistanceTarget.distances(
            Map.of("b", space.transform(cloud(5)), "a", space.transform(cloud(3))), 1);
    List<Measure> clouds = Stream.generate(() -> cloud(random.nextInt(1, 9))).limit(40).toList();
    List<Row> rows =
        IntStream.range(0, clouds.size())
            .mapToObj(i ->
                RowFactory.create(
                    "c" + (100 + i), points(clouds.get(i)), clouds.get(i).givenMasses()))
            .toList();
    var frame = Local.frame("name string, xy array<array<double>>, w array<double>", rows);
    Dataset<Regressor> expected = target.label(space, clouds);

    named(frame).writeLabels(space, target).parquet(folder.resolve("clouds").toString());
    var labelled = Local.SPARK.read().parquet(folder.resolve("clouds").toString());
    Dataset<Regressor> read = named(labelled).dataset(space, target);

    assertThat(labelled.columns()).contains("distance_a", "potential_a", "distance_b");
    assertSameLabels(space, target, read, expected);
    CylinderModel model = new PotentialTrainer(space, target).train(read);
    assertThat(model.evaluate(clouds, "b"))
        .isEqualTo(new PotentialTrainer(space, target).train(expected).evaluate(clouds, "b"));
    assertSameScores(
        named(frame).score(model).collectAsList(), model, expected, "prediction_a", "prediction_b");
  }

  @Test
  void cloudsWithoutMassesAreUniform() {
    DistanceTarget target = DistanceTarget.cost(Measure.uniform(new double[][] {{0, 0}}), 1);
    var frame =
        Local.frame(
            "id int, points array<array<int>>",
            List.of(RowFactory.create(1, new int[][] {{3, 4}, {0, 1}})));
    Row row = MeasureFrame.of(frame).label(MeasureSpace.pointClouds(2), target).first();
    assertThat(row.<Double>getAs("cost")).isCloseTo((5 + 1) / 2.0, within(1e-12));
    assertThat(row.<Double>getList(row.fieldIndex("potential")).get(0))
        .isCloseTo(5 - 3, within(1e-12));
  }

  @Test
  void smoothedTargetsKeepValuesThatHaveOnlyBounds() {
    MeasureSpace space = MeasureSpace.pointClouds(6);
    DistanceTarget target =
        DistanceTarget.cost(Measure.uniform(coordinates(6, 6)), 1).withSmoothing(0.5);
    double[][] points = coordinates(6, 6);
    var frame =
        Local.frame("id int, points array<array<double>>", List.of(RowFactory.create(1, points)));

    var labelled = throughParquet(MeasureFrame.of(frame).label(space, target));

    assertThat(labelled.first().<Object>getAs("potential")).isNull();
    assertThat(
            MeasureFrame.of(labelled).dataset(space, target).getExample(0).getOutput().getValues())
        .containsExactly(target.labels(Measure.uniform(points), DEFAULT_OUTPUT).value());
  }

  private static MeasureFrame named(org.apache.spark.sql.Dataset<Row> frame) {
    return MeasureFrame.of(frame).withId("name").withPoints("xy").withMasses("w");
  }

  private org.apache.spark.sql.Dataset<Row> throughParquet(
      org.apache.spark.sql.Dataset<Row> frame) {
    String path = folder.resolve("labels").toString();
    frame.write().parquet(path);
    return Local.SPARK.read().parquet(path);
  }

  /** {@code carriedLabel} is what a {@link PotentialTrainer} asks before it would solve. */
  private static void assertSameLabels(
      MeasureSpace space,
      DistanceTarget target,
      Dataset<Regressor> actual,
      Dataset<Regressor> expected) {
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      Example<Regressor> example = actual.getExample(i);
      Example<Regressor> truth = expected.getExample(i);
      Measure measure = space.measure(truth);
      assertThat(space.measure(example)).isEqualTo(measure);
      assertThat(example).containsExactlyElementsOf(truth);
      assertThat(example.getOutput().getValues()).isEqualTo(truth.getOutput().getValues());
      for (String output : target.names()) {
        Optional<GradientLabel> label = target.carriedLabel(example, measure, output);
        assertThat(label).isPresent().isEqualTo(target.carriedLabel(truth, measure, output));
      }
    }
  }

  private static void assertSameScores(
      List<Row> rows, CylinderModel model, Dataset<Regressor> data, String... columns) {
    assertThat(rows).hasSize(data.size());
    for (int i = 0; i < rows.size(); i++) {
      double[] values = model.predict(data.getExample(i)).getOutput().getValues();
      for (int output = 0; output < columns.length; output++) {
        assertThat(rows.get(i).<Double>getAs(columns[output]))
            .isCloseTo(values[output], within(1e-5));
      }
    }
  }

  private double[] counts(int bins) {
    return random.ints(bins, 0, 4).asDoubleStream().toArray();
  }

  private double[][] coordinates(int size, int dimension) {
    return Stream.generate(() -> random.doubles(dimension, -3, 3).toArray())
        .limit(size)
        .toArray(double[][]::new);
  }

  private Measure cloud(int size) {
    return Measure.of(coordinates(size, 2), random.doubles(size, 1, 2).toArray());
  }

  private static double[][] points(Measure cloud) {
    return IntStream.range(0, cloud.size())
        .mapToObj(cloud.support()::point)
        .toArray(double[][]::new);
  }

  @Test
  void sparseAndDenseVectorsScoreInEnsemblesAndCalibratedModels() {
    Grid grid = Grid.of(6);
    MeasureSpace space = MeasureSpace.histograms(grid);
    List<Measure> measures =
        Stream.generate(
                () -> Measure.on(grid, random.doubles(6).map(mass -> mass * mass).toArray()))
            .limit(60)
            .toList();
    Dataset<Regressor> data =
        space.dataset(
            measures, measures.stream().mapToDouble(measure -> measure.mean()[0]).toArray());
    ConformalModel model =
        ConformalModel.train(
            new EnsembleTrainer(TikhonovTrainer.builder(space).ridgeFunctions(8).build(), 3),
            space,
            data,
            0.8);
    List<Row> rows = new ArrayList<>();
    for (Measure measure : measures) {
      var vector = org.apache.spark.ml.linalg.Vectors.dense(measure.masses());
      rows.add(RowFactory.create(rows.size(), rows.size() % 2 == 0 ? vector : vector.toSparse()));
    }
    var frame =
        Local.SPARK.createDataFrame(
            rows,
            new org.apache.spark.sql.types.StructType()
                .add("id", "int")
                .add("masses", SQLDataTypes.VectorType()));

    List<Row> scored = MeasureFrame.of(frame).score(model).collectAsList();

    assertThat(scored).hasSize(measures.size());
    for (int i = 0; i < scored.size(); i++) {
      Interval expected = model.interval(data.getExample(i));
      assertThat(scored.get(i).<Double>getAs("lower")).isCloseTo(expected.lower(), within(1e-4));
      assertThat(scored.get(i).<Double>getAs("upper")).isCloseTo(expected.upper(), within(1e-4));
    }
  }
}
