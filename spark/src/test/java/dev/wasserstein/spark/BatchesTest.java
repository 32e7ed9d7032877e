package dev.wasserstein.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.Threads;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Grid;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** How a task calls the library. */
class BatchesTest {
  private static final String INPUT = "id int, masses array<int>";

  /** Reports the thread limit and the size of the batch, and refuses a mass of 5. */
  private static final class Probe implements Job.Work {
    @Override
    public MeasureSpace space() {
      return MeasureSpace.histograms(Grid.of(1));
    }

    @Override
    public List<StructField> fields() {
      return List.of(StructType.fromDDL("threads int, batch int").fields());
    }

    @Override
    public int batchSize() {
      return 3;
    }

    @Override
    public List<List<?>> apply(List<Input> inputs) {
      inputs.forEach(input -> Checks.require(input.measure().givenMasses()[0] != 5, "five"));
      return inputs.stream().<List<?>>map(_ -> List.of(Threads.limit(), inputs.size())).toList();
    }
  }

  @Test
  void batchesRunOnOneThreadAndARefusalHitsOnlyItsRow() {
    Dataset<Row> frame =
        Local.frame(
            INPUT,
            IntStream.rangeClosed(1, 8)
                .mapToObj(i -> RowFactory.create(i, new int[] {i}))
                .toList());
    MapPartitionsFunction<Row, Row> probe =
        rows -> {
          Probe work = new Probe();
          ColumnNames names = new ColumnNames("id", null, "points", null);
          RowReader reader = new RowReader(StructType.fromDDL(INPUT), names, work.space());
          return new Batches(rows, reader, work, new int[] {0}, true);
        };
    StructType result = StructType.fromDDL("id int, threads int, batch int, error string");
    assertThat(frame.coalesce(1).mapPartitions(probe, Encoders.row(result)).collectAsList())
        .map(row -> row.mkString(" "))
        .containsExactly(
            "1 1 3 null",
            "2 1 3 null",
            "3 1 3 null",
            "4 1 1 null",
            "5 null null five",
            "6 1 1 null",
            "7 1 2 null",
            "8 1 2 null");
  }
}
