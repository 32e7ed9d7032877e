package dev.wasserstein.spark;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.data.Groups;
import dev.wasserstein.data.LabelledSourceProvenance;
import dev.wasserstein.data.MeasureSpace;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.datasource.ListDataSource;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/** Reads what {@link Labelling} wrote as a Tribuo data set. */
final class LabelledRows {
  private final MeasureSpace space;
  private final DistanceTarget target;
  private final RowReader reader;
  private final @Nullable Cells group;
  private final List<Output> outputs;

  private record Output(String name, Cells value, Cells potential, Cells stamp) {
    static Output of(StructType schema, DistanceTarget target, String name) {
      Labelling.Names columns = Labelling.Names.of(target, name);
      return new Output(
          name,
          Cells.ofNumbers(schema, columns.value(), 0),
          Cells.ofNumbers(schema, columns.potential(), 1),
          Cells.ofKeys(schema, columns.stamp()));
    }
  }

  LabelledRows(StructType schema, ColumnNames names, MeasureSpace space, DistanceTarget target) {
    this.space = space;
    this.target = target;
    this.reader = new RowReader(schema, names, space);
    this.group = names.group() == null ? null : Cells.ofKeys(schema, names.group());
    this.outputs = target.names().stream().map(name -> Output.of(schema, target, name)).toList();
  }

  Dataset<Regressor> collect(Iterator<Row> rows) {
    // Spark's order depends on how files were split, and a trainer's result on the order.
    Map<Object, Example<Regressor>> byId = new TreeMap<>();
    while (rows.hasNext()) {
      Row row = rows.next();
      try {
        require(byId.put(reader.id().value(row), example(row)) == null, "the id stands twice");
      } catch (IllegalArgumentException e) {
        throw reader.at(row, e);
      }
    }
    RegressionFactory factory = new RegressionFactory();
    LabelledSourceProvenance provenance =
        new LabelledSourceProvenance(
            Map.of(
                "space", space.getProvenance(),
                "target", target.getProvenance(),
                "source", new SimpleDataSourceProvenance(byId.size() + " Spark rows", factory)));
    return space.dataset(new ListDataSource<>(List.copyOf(byId.values()), factory, provenance));
  }

  private Example<Regressor> example(Row row) {
    Regressor values =
        new Regressor(
            target.names().toArray(String[]::new),
            outputs.stream().mapToDouble(output -> output.value.number(row)).toArray());
    Example<Regressor> example = reader.example(row, reader.measure(row), values);
    example.setMetadataValue(Example.NAME, reader.id().value(row).toString());
    if (group != null) {
      example.setMetadataValue(Groups.KEY, group.value(row).toString());
    }
    for (Output output : outputs) {
      String stamp = output.stamp.value(row).toString();
      require(
          stamp.equals(target.stamp(space.measure(example), output.name, output.value.number(row))),
          "its '%s' was not made by this target (%s) from this measure",
          output.value.name(),
          target);
      // A smoothed target has no potential where its solver had only bounds.
      if (!target.isSmoothed() || !output.potential.isNull(row)) {
        GradientLabel.restore(example, output.name, stamp, output.potential.array(row));
      }
    }
    return example;
  }
}
