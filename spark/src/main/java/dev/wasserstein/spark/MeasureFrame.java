package dev.wasserstein.spark;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.model.Predictor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.tribuo.Model;
import org.tribuo.regression.Regressor;

/**
 * A DataFrame with one measure a row. A row has an {@code id}, an array {@code masses}, for clouds
 * an array of arrays {@code points} in raw coordinates, and a column for each of the space's
 * covariates. Clouds without a column of masses are uniform. Immutable.
 *
 * <pre>{@code
 * MeasureFrame.of(images).writeLabels(space, target).parquet(path);
 * Dataset<Regressor> train = MeasureFrame.of(spark.read().parquet(path)).dataset(space, target);
 * }</pre>
 *
 * <p>A schema that does not fit is an {@link IllegalArgumentException} at once. A bad row fails the
 * job with its id and the cause, unless there is an {@linkplain #withErrorColumn error column}.
 */
public final class MeasureFrame {
  private final Dataset<Row> frame;
  private final ColumnNames names;
  private final @Nullable String error;

  private MeasureFrame(Dataset<Row> frame, ColumnNames names, @Nullable String error) {
    this.frame = frame;
    this.names = names;
    this.error = error;
  }

  /** Returns the frame's rows as measures, with the default names of the columns. */
  public static MeasureFrame of(Dataset<Row> frame) {
    return new MeasureFrame(frame, new ColumnNames("id", null, "points", null), null);
  }

  /** Names the column of numbers or strings that identifies a row. */
  public MeasureFrame withId(String column) {
    return with(new ColumnNames(column, names.masses(), names.points(), names.group()));
  }

  /** Names the column of masses, which clouds then must have too. */
  public MeasureFrame withMasses(String column) {
    return with(new ColumnNames(names.id(), column, names.points(), names.group()));
  }

  /** Names the column of the clouds' points. */
  public MeasureFrame withPoints(String column) {
    return with(new ColumnNames(names.id(), names.masses(), column, names.group()));
  }

  /** Names a column of groups, which the splits of a {@linkplain #dataset data set} keep whole. */
  public MeasureFrame withGroup(String column) {
    return with(new ColumnNames(names.id(), names.masses(), names.points(), column));
  }

  private MeasureFrame with(ColumnNames changed) {
    return new MeasureFrame(frame, changed, error);
  }

  /**
   * Adds a column to the results of {@link #label} and {@link #score}. It is null for a good row. A
   * bad row has the cause there, and nulls for results.
   */
  public MeasureFrame withErrorColumn(String column) {
    return new MeasureFrame(frame, names, column);
  }

  /**
   * Returns the frame with three more columns for each of the target's outputs: {@code cost} or
   * {@code distance}, {@code potential} and {@code stamp}. For a named output they end in {@code
   * _name}. The target's listener and checkpoint play no part.
   *
   * <p>The result is lazy, and each action on it solves again, so {@linkplain #writeLabels write it
   * out} first.
   */
  public Dataset<Row> label(MeasureSpace space, DistanceTarget target) {
    new RowReader(frame.schema(), names, space); // Refuses a wrong schema before a job starts.
    return run(frame, new Labelling(space, target), column -> true);
  }

  /**
   * Returns a writer of the {@linkplain #label labelled} frame. It spares Parquet the search for a
   * dictionary of the potentials, whose values seldom repeat.
   */
  public DataFrameWriter<Row> writeLabels(MeasureSpace space, DistanceTarget target) {
    DataFrameWriter<Row> writer = label(space, target).write();
    for (String output : target.names()) {
      String column = Labelling.Names.of(target, output).potential();
      writer = writer.option("parquet.enable.dictionary#" + column + ".list.element", false);
    }
    return writer;
  }

  /**
   * Returns the frame without its masses and points, and with a column {@code prediction}, or
   * {@code prediction_name} for each named output. A calibrated model adds {@code lower}, {@code
   * upper} and {@code novelty}. A classifier gives its class as {@code prediction}, and {@code
   * probability_name} for each class.
   *
   * @param model any {@code MeasureModel}, or a Tribuo ensemble of them
   */
  public Dataset<Row> score(Model<?> model) {
    RowReader reader = new RowReader(frame.schema(), names, Predictor.of(model).space());
    return run(
        reader.unboxMasses(frame), new Scoring(model), column -> !reader.holdsMeasure(column));
  }

  /**
   * Brings rows that {@link #label} made into the driver's memory, in the order of their ids. The
   * examples carry their gradient labels, so no trainer solves again.
   *
   * @throws IllegalArgumentException naming the row, if one has no label, or that of another target
   *     or measure
   */
  public org.tribuo.Dataset<Regressor> dataset(MeasureSpace space, DistanceTarget target) {
    return new LabelledRows(frame.schema(), names, space, target).collect(frame.toLocalIterator());
  }

  private Dataset<Row> run(Dataset<Row> input, Job job, IntPredicate keep) {
    StructField[] given = frame.schema().fields();
    int[] kept = IntStream.range(0, given.length).filter(keep).toArray();
    List<StructField> fields = new ArrayList<>();
    IntStream.of(kept).forEach(column -> fields.add(given[column]));
    fields.addAll(job.work().fields());
    if (error != null) {
      fields.add(DataTypes.createStructField(error, DataTypes.StringType, true));
    }
    Set<String> seen = new HashSet<>();
    for (StructField field : fields) {
      require(
          seen.add(field.name().toLowerCase(Locale.ROOT)),
          "the result would have two columns '%s'; rename or drop one",
          field.name());
    }
    StructType result = new StructType(fields.toArray(StructField[]::new));
    Broadcast<Job> shared =
        JavaSparkContext.fromSparkContext(frame.sparkSession().sparkContext()).broadcast(job);
    return input.mapPartitions(
        new Partition(shared, frame.schema(), names, kept, error != null), Encoders.row(result));
  }
}
