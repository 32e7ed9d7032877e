package dev.wasserstein.internal.model;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.util.Sorting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.OutputInfo;
import org.tribuo.anomaly.AnomalyInfo;
import org.tribuo.classification.LabelInfo;

/** A model's results as the columns of a table, for Spark and the command line. */
public final class PredictionColumns {
  private final TensorRunner runner;
  private final List<String> tensors;
  private final List<Column> columns = new ArrayList<>();

  /**
   * One column.
   *
   * @param kind {@code prediction}, {@code probability}, {@code set}, {@code lower}, {@code upper}
   *     or {@code novelty}
   * @param output the output or class, or {@link MeasureSpace#DEFAULT_OUTPUT} if the column belongs
   *     to none
   * @param isText true if the cells are strings, and false if they are doubles
   * @param cell gives the cell from an input's row of each tensor
   */
  public record Column(
      String kind, String output, boolean isText, Function<double[][], Object> cell) {}

  /** Lists the columns of a model with the given output domain. */
  public PredictionColumns(TensorRunner runner, OutputInfo<?> outputs) {
    List<String> names = runner.outputNames();
    this.runner = runner;
    this.tensors =
        runner.listTensorNames().stream()
            .filter(
                name -> !List.of(GraphFormat.FIRST_VARIATION, GraphFormat.GRADIENT).contains(name))
            .toList();
    if (outputs instanceof LabelInfo) {
      columns.add(
          new Column(
              "prediction",
              MeasureSpace.DEFAULT_OUTPUT,
              true,
              rows -> names.get(Sorting.argsort(names.size(), k -> -rows[0][k])[0])));
    }
    for (String tensor : tensors) {
      int index = tensors.indexOf(tensor);
      if (tensor.equals(GraphFormat.MEMBERSHIP)) {
        columns.add(
            new Column(
                "set",
                MeasureSpace.DEFAULT_OUTPUT,
                true,
                rows -> String.join("|", selectMembers(names, rows[index]))));
      } else if (tensor.equals(GraphFormat.NOVELTY) || outputs instanceof AnomalyInfo) {
        columns.add(
            new Column(
                GraphFormat.NOVELTY, MeasureSpace.DEFAULT_OUTPUT, false, rows -> rows[index][0]));
      } else {
        String kind =
            index > 0 ? tensor : outputs instanceof LabelInfo ? "probability" : "prediction";
        IntStream.range(0, names.size())
            .forEach(
                k -> columns.add(new Column(kind, names.get(k), false, rows -> rows[index][k])));
      }
    }
  }

  /** Returns the classes in a prediction set, given a row of {@link GraphFormat#MEMBERSHIP}. */
  public static List<String> selectMembers(List<String> names, double[] margins) {
    return IntStream.range(0, margins.length)
        .filter(k -> margins[k] >= 0)
        .mapToObj(names::get)
        .toList();
  }

  public TensorRunner runner() {
    return runner;
  }

  public List<Column> list() {
    return List.copyOf(columns);
  }

  /** Returns the cells of each input. */
  public List<List<Object>> compute(InputSource inputs) {
    return Stream.of(runner.computeTensors(inputs, tensors))
        .map(rows -> columns.stream().map(column -> column.cell.apply(rows)).toList())
        .toList();
  }
}
