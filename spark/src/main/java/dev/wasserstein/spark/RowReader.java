package dev.wasserstein.spark;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/** Reads rows as the examples of a space. Building one checks the schema. */
final class RowReader {
  private final MeasureSpace space;
  private final Cells id;
  private final @Nullable Cells masses;
  private final @Nullable Cells points;
  private final List<Cells> covariates;

  RowReader(StructType schema, ColumnNames names, MeasureSpace space) {
    boolean clouds = space.support().isEmpty();
    String massColumn = Objects.requireNonNullElse(names.masses(), "masses");
    // A column that differs only in case is refused below, so that its masses are not ignored.
    boolean uniform =
        clouds
            && names.masses() == null
            && List.of(schema.fieldNames()).stream().noneMatch(massColumn::equalsIgnoreCase);
    this.space = space;
    this.id = Cells.ofKeys(schema, names.id());
    this.masses = uniform ? null : Cells.ofNumbers(schema, massColumn, 1);
    this.points = clouds ? Cells.ofNumbers(schema, names.points(), 2) : null;
    this.covariates =
        space.covariateNames().stream().map(name -> Cells.ofNumbers(schema, name, 0)).toList();
  }

  boolean holdsMeasure(int column) {
    return (masses != null && masses.index() == column)
        || (points != null && points.index() == column);
  }

  /** Returns the frame with its masses in the form that is fastest to read. */
  Dataset<Row> unboxMasses(Dataset<Row> frame) {
    return masses == null ? frame : PrimitiveArrays.unbox(frame, masses.index());
  }

  Cells id() {
    return id;
  }

  /** Returns the row's measure in raw coordinates. */
  Measure measure(Row row) {
    if (points == null) {
      return Measure.on(
          space.rawSupport().orElseThrow(), Objects.requireNonNull(masses).array(row));
    }
    double[][] cloud = points.arrays(row);
    return masses == null ? Measure.uniform(cloud) : Measure.of(cloud, masses.array(row));
  }

  /**
   * Returns the row's named covariates, and the logarithm of its total mass if that is an input.
   */
  double[] readCovariates(Row row, Measure measure) {
    double[] values = new double[space.covariateCount()];
    for (int k = 0; k < values.length; k++) {
      values[k] = k < covariates.size() ? covariates.get(k).number(row) : measure.logTotalMass();
      if (!Double.isFinite(values[k])) {
        throw createIllegalArgument(
            "covariate '%s' is not finite: %s", covariates.get(k).name(), values[k]);
      }
    }
    return values;
  }

  Example<Regressor> example(Row row, Measure measure, Regressor output) {
    double[] values = covariates.stream().mapToDouble(column -> column.number(row)).toArray();
    return space.example(measure, values, output);
  }

  /** Returns the refusal with the row's id before its cause. */
  IllegalArgumentException at(Row row, IllegalArgumentException cause) {
    return Checks.at("row with " + id.name() + " " + row.get(id.index()), cause);
  }
}
