package dev.wasserstein.benchmarks;

import dev.wasserstein.Threads;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.search.WassersteinIndex;
import dev.wasserstein.transport.Wasserstein;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Exact 10-nearest search on one thread, beside brute force scaled from a sample. Arguments: DATA
 * mnist|cifar10|clouds ITEMS QUERIES ORDER...
 */
public final class SearchSpeed {
  private static final int NEIGHBOUR_COUNT = 10;

  private SearchSpeed() {}

  /** Runs the benchmark. */
  public static void main(String[] arguments) {
    SearchData data =
        SearchData.read(
            Path.of(arguments[0]),
            arguments[1],
            Integer.parseInt(arguments[2]),
            Integer.parseInt(arguments[3]));
    Table.header(
        "data",
        "items",
        "p",
        "build",
        "query",
        "solves a query",
        "speed-up over our brute force",
        "speed-up over POT");
    for (int i = 4; i < arguments.length; i++) {
      double order = Double.parseDouble(arguments[i]);
      Threads.limit(1, () -> run(arguments[1], data, order));
    }
  }

  private static WassersteinIndex run(String name, SearchData data, double order) {
    List<Measure> queries = data.queries();
    int itemCount = data.items().size();
    int sampleCount = queries.getFirst().size() > 1000 ? 10 : 500;
    Timing sample =
        Timing.onOneThread(() ->
            IntStream.range(0, sampleCount)
                .mapToDouble(i ->
                    Wasserstein.order(order)
                        .solve(data.items().get(i % itemCount), queries.get(i % queries.size()))
                        .distance())
                .toArray());
    double start = Timing.processorSeconds();
    WassersteinIndex index = WassersteinIndex.build(data.items(), order);
    double buildSeconds = Timing.processorSeconds() - start;
    // Compiles the search before it is timed.
    index.searchAll(queries.subList(0, queries.size() / 10), NEIGHBOUR_COUNT);

    start = Timing.processorSeconds();
    double solveCount =
        queries.stream()
            .mapToInt(query -> index.search(query, NEIGHBOUR_COUNT, Integer.MAX_VALUE).solveCount())
            .average()
            .orElseThrow();
    double querySeconds = (Timing.processorSeconds() - start) / queries.size();

    Table.row(
        "%s | %,d | %s | %s | %s | %.1f | %,.0f | %,.0f",
        name,
        itemCount,
        order,
        Table.time(buildSeconds),
        Table.time(querySeconds),
        solveCount,
        sample.seconds() / sampleCount * itemCount / querySeconds,
        data.measurePotSeconds(order) * itemCount / querySeconds);
    return index;
  }
}
