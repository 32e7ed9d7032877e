package dev.wasserstein.cli;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.FileSource;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Wasserstein;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Exact distances as a matrix. */
@Command(
    name = "distance",
    sortOptions = false,
    abbreviateSynopsis = true,
    description =
        "Writes the exact Wasserstein distance from each measure of --data to each of --to, or among those of --data.",
    footer = {"", "Example:", "  distance --data a.csv --to b.csv --order 1"})
@SuppressWarnings("NullAway.Init")
final class DistanceCommand extends TableCommand {
  @Mixin DataOptions data;

  @Option(
      names = "--to",
      paramLabel = "PATH",
      description = "A second file or directory of the same kind.")
  @Nullable Path other;

  @Option(names = "--order", paramLabel = "P", description = "The order p. The default is 2.")
  double order = 2;

  @Override
  void run(ProgressListener listener) throws IOException {
    Wasserstein solver = Wasserstein.order(order);
    FileSource source = SourceFactory.createUnlabelled(data, this::printMessage);
    Dataset<Regressor> rows = source.dataset();
    Dataset<Regressor> columns = other == null ? rows : readMatching(source, other);
    List<Measure> measures = listMeasures(source.space(), rows);

    double[][] distances =
        other == null
            ? solver.distances(measures, listener)
            : solver.distances(measures, listMeasures(source.space(), columns), listener);
    List<String> ids = listIds(rows.getData());
    writeTable(
        output,
        Stream.concat(Stream.of("id"), listIds(columns.getData()).stream()).toList(),
        IntStream.range(0, ids.size())
            .mapToObj(row ->
                Stream.<Object>concat(
                        Stream.of(ids.get(row)), Arrays.stream(distances[row]).boxed())
                    .toList())
            .toList());
  }
}
