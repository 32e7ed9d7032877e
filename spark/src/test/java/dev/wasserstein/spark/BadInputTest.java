package dev.wasserstein.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.reverse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.PotentialTrainer;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** No bad row, schema or label passes in silence. */
class BadInputTest {
  private static final Grid LINE = Grid.of(3);
  private static final MeasureSpace SPACE = MeasureSpace.histograms(LINE);
  private static final DistanceTarget TARGET = DistanceTarget.cost(on(1, 0, 0), 1);
  private static final CylinderModel MODEL =
      new PotentialTrainer(SPACE, TARGET)
          .train(TARGET.label(SPACE, List.of(on(1, 1, 1), on(0, 1, 2), on(3, 1, 0))));

  private static Measure on(double... masses) {
    return Measure.on(LINE, masses);
  }

  private static Dataset<Row> histograms(Object... masses) {
    List<Row> rows = new ArrayList<>();
    for (Object cell : masses) {
      rows.add(RowFactory.create("r" + rows.size(), cell));
    }
    return Local.frame("id string, masses array<double>", rows);
  }

  private static Dataset<Row> good() {
    return histograms(new double[] {0, 0, 1}, new double[] {0, 1, 0});
  }

  private static Dataset<Row> mixed() {
    return histograms(
        new double[] {0, 0, 1},
        new double[] {1, -1, 1},
        new double[] {0, 0, 0},
        new double[] {1, 1},
        new double[] {1, Double.NaN, 1},
        new Double[] {1.0, null, 1.0},
        null,
        new double[] {0, 1, 0});
  }

  private static void assertRejected(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  @Test
  void aBadRowFailsTheJobWithItsId() {
    MeasureFrame frame =
        MeasureFrame.of(histograms(new double[] {1, 1, 1}, new double[] {1, -1, 1}));
    for (Dataset<Row> result : List.of(frame.label(SPACE, TARGET), frame.score(MODEL))) {
      assertThatThrownBy(result::collectAsList)
          .hasMessageContaining("row with id r1: negative mass");
    }
  }

  @Test
  void theErrorColumnKeepsEveryRowInPlace() {
    MeasureFrame frame = MeasureFrame.of(mixed()).withErrorColumn("error");
    List<String> causes =
        List.of(
            "negative", "zero", "2 masses for 3", "not finite", "null at position 1", "is null");
    for (Dataset<Row> result :
        List.of(frame.label(SPACE, TARGET).select("id", "cost", "error"), frame.score(MODEL))) {
      List<Row> rows = result.collectAsList();
      assertThat(rows).hasSize(8);
      assertThat(rows.get(0).getDouble(1)).isCloseTo(2, within(1e-5));
      assertThat(rows.get(7).getDouble(1)).isCloseTo(1, within(1e-5));
      assertThat(rows.get(7).isNullAt(2)).isTrue();
      for (int i = 1; i < 7; i++) {
        assertThat(rows.get(i).getString(0)).isEqualTo("r" + i);
        assertThat(rows.get(i).isNullAt(1)).isTrue();
        assertThat(rows.get(i).getString(2)).contains(causes.get(i - 1));
      }
    }
  }

  @Test
  void badCloudsAndCovariatesAreBadRows() {
    MeasureSpace space =
        MeasureSpace.pointClouds(1)
            .withAxisTransforms(AxisTransform.log())
            .withCovariates(List.of("age"));
    Dataset<Row> frame =
        Local.frame(
            "id int, age double, points array<array<double>>",
            List.of(
                RowFactory.create(0, null, new double[][] {{1}}),
                RowFactory.create(1, 1.0, new double[][] {{-1}}),
                RowFactory.create(2, 1.0, new double[][] {{1, 2}}),
                RowFactory.create(3, 1.0, new double[][] {{1}, {1, 2}}),
                RowFactory.create(4, 1.0, new double[][] {{1}, null}),
                RowFactory.create(5, 1.0, new double[][] {})));
    Dataset<Row> result =
        MeasureFrame.of(frame)
            .withErrorColumn("why")
            .label(
                space,
                DistanceTarget.cost(space.transform(Measure.uniform(new double[][] {{1}})), 1));
    assertThat(result.collectAsList())
        .hasSize(6)
        .allSatisfy(row -> assertThat(row.<String>getAs("why")).isNotBlank());
  }

  @Test
  void aWrongSchemaOrTargetIsRefusedBeforeAnyJob() {
    MeasureFrame frame = MeasureFrame.of(good());
    assertRejected(() -> frame.withId("key").score(MODEL), "no column 'key' among [id, masses]");
    assertRejected(
        () -> frame.withMasses("id").label(SPACE, TARGET), "arrays of numbers, but is string");
    assertRejected(() -> frame.label(SPACE.withCovariates(List.of("age")), TARGET), "'age'");
    assertRejected(() -> frame.withErrorColumn("Cost").label(SPACE, TARGET), "two columns");
    assertRejected(
        () -> frame.label(MeasureSpace.histograms(Grid.of(1, 3)), TARGET), "dimensions differ");
    assertRejected(
        () -> frame.label(SPACE.withAxisTransforms(AxisTransform.arcsinh(1)), TARGET),
        "raw coordinates");
  }

  @Test
  void aDatasetTakesOnlyThisTargetsLabelsOfTheseMeasures() {
    Dataset<Row> labelled = MeasureFrame.of(good()).label(SPACE, TARGET);
    String foreign = "row with id r0: its 'cost' was not made by this target";
    assertRejected(
        () -> MeasureFrame.of(labelled).dataset(SPACE, DistanceTarget.cost(on(1, 0, 0), 2)),
        foreign);
    assertRejected(() -> read(labelled.withColumn("masses", reverse(col("masses")))), foreign);
    assertRejected(() -> read(labelled.withColumn("cost", lit(7.0))), foreign);
    assertRejected(() -> read(labelled.union(labelled)), "row with id r0: the id stands twice");
    Dataset<Row> partial = MeasureFrame.of(mixed()).withErrorColumn("error").label(SPACE, TARGET);
    assertRejected(() -> read(partial), "row with id r1: column 'cost' is null");
    assertThat(read(partial.where("error is null")).size()).isEqualTo(2);
  }

  private static org.tribuo.Dataset<?> read(Dataset<Row> labelled) {
    return MeasureFrame.of(labelled).dataset(SPACE, TARGET);
  }
}
