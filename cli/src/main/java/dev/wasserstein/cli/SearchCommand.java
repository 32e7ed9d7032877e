package dev.wasserstein.cli;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.FileSource;
import dev.wasserstein.search.Neighbour;
import dev.wasserstein.search.WassersteinIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Exact nearest neighbours as a table. */
@Command(
    name = "search",
    sortOptions = false,
    abbreviateSynopsis = true,
    description =
        "Writes the exact nearest measures of --data for each of --queries, or for each of its own.",
    footer = {"", "Example:", "  search --data library --queries new --neighbours 5"})
@SuppressWarnings("NullAway.Init")
final class SearchCommand extends TableCommand {
  @Mixin DataOptions data;

  @Option(
      names = "--queries",
      paramLabel = "PATH",
      description = "A second file or directory of the same kind.")
  @Nullable Path queries;

  @Option(
      names = "--neighbours",
      paramLabel = "K",
      description = "The number of neighbours. The default is 10.")
  int neighbourCount = 10;

  @Option(names = "--order", paramLabel = "P", description = "The order p. The default is 2.")
  double order = 2;

  @Override
  void run(ProgressListener listener) throws IOException {
    FileSource source = SourceFactory.createUnlabelled(data, this::printMessage);
    Dataset<Regressor> items = source.dataset();
    Dataset<Regressor> asked = queries == null ? items : readMatching(source, queries);
    WassersteinIndex index = WassersteinIndex.build(listMeasures(source.space(), items), order);
    List<List<Neighbour>> results =
        queries == null
            ? index.computeNeighbourGraph(neighbourCount, listener)
            : index.searchAll(listMeasures(source.space(), asked), neighbourCount, listener);
    List<String> itemIds = listIds(items.getData());
    List<String> queryIds = listIds(asked.getData());
    List<List<?>> rows = new ArrayList<>();
    for (int query = 0; query < results.size(); query++) {
      int rank = 0;
      for (Neighbour neighbour : results.get(query)) {
        rows.add(
            List.of(
                queryIds.get(query), ++rank, itemIds.get(neighbour.index()), neighbour.distance()));
      }
    }
    writeTable(output, List.of("query", "rank", "neighbour", "distance"), rows);
  }
}
