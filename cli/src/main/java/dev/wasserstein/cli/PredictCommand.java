package dev.wasserstein.cli;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.FileSource;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.model.PredictionColumns;
import dev.wasserstein.internal.util.Protos;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Predictions as a table. */
@Command(
    name = "predict",
    sortOptions = false,
    description =
        "Writes one row for each input: its prediction, and any interval, probabilities and novelty score. The data is read as in training.",
    footer = {"", "Example:", "  predict --model model --data new.csv --output predictions.csv"})
@SuppressWarnings("NullAway.Init")
final class PredictCommand extends TableCommand {
  @Mixin ModelOptions options;

  @Override
  void run(ProgressListener listener) throws IOException {
    options.useModel((model, runner) -> {
      FileSource source = options.openData(model, false);
      InputSource.OfExamples inputs = runner.readExamples(source);
      PredictionColumns columns = new PredictionColumns(runner, model.getOutputIDInfo());
      List<String> ids = listIds(inputs.examples());
      List<List<Object>> cells = columns.compute(inputs);
      String className =
          Protos.findConfigured(model.getProvenance().getDatasetProvenance(), FileSource.class)
              .flatMap(FileSource::getClassColumn)
              .orElse("class");
      writeTable(
          output,
          Stream.concat(
                  Stream.of("id"),
                  columns.list().stream().map(column -> formatName(column, className)))
              .toList(),
          IntStream.range(0, ids.size())
              .mapToObj(
                  row -> Stream.concat(Stream.of(ids.get(row)), cells.get(row).stream()).toList())
              .toList());
    });
  }

  private static String formatName(PredictionColumns.Column column, String className) {
    boolean isUnnamed = column.output().equals(MeasureSpace.DEFAULT_OUTPUT);
    if (column.kind().equals("prediction")) {
      return column.isText() ? className : isUnnamed ? column.kind() : column.output();
    }
    return isUnnamed ? column.kind() : column.kind() + "_" + column.output();
  }
}
