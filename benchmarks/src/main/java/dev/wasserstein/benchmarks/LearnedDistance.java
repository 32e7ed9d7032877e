package dev.wasserstein.benchmarks;

import dev.wasserstein.Threads;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.search.Neighbour;
import dev.wasserstein.search.PairwiseDistanceModel;
import dev.wasserstein.search.PairwiseDistanceTrainer;
import dev.wasserstein.search.WassersteinIndex;
import dev.wasserstein.transport.Wasserstein;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The errors and speed of a learned distance on unseen measures. Arguments: DATA
 * mnist|cifar10|clouds ITEMS ORDER default|euclidean [PAIRS EPOCHS], where 0 is the trainer's
 * default.
 */
public final class LearnedDistance {
  private static final int TEST_COUNT = 2_000;
  private static final int NEAR_QUERY_COUNT = 100;

  private LearnedDistance() {}

  /** Runs the benchmark. */
  public static void main(String[] arguments) {
    SearchData data =
        SearchData.read(
            Path.of(arguments[0]), arguments[1], Integer.parseInt(arguments[2]), 10_000);
    double order = Double.parseDouble(arguments[3]);
    PairwiseDistanceTrainer.Builder builder =
        PairwiseDistanceTrainer.builder(data.space(), order)
            .euclidean(arguments[4].equals("euclidean"));
    if (arguments.length > 5) {
      builder.pairCount(Integer.parseInt(arguments[5])).epochs(Integer.parseInt(arguments[6]));
    }

    long start = System.nanoTime();
    double startProcessor = Timing.processorSeconds();
    PairwiseDistanceModel model = builder.build().train(data.items());
    System.out.printf(
        "%s%ntraining: %s, processor time %s%n",
        model.report(),
        Table.time((System.nanoTime() - start) * 1e-9),
        Table.time(Timing.processorSeconds() - startProcessor));

    List<Measure> unseen = data.queries();
    int count = Math.min(TEST_COUNT, unseen.size() / 2);
    List<Measure> rows = unseen.subList(0, count);
    List<Measure> columns = unseen.subList(count, 2 * count);
    double[] exact =
        Parallel.map(
                count, i -> Wasserstein.order(order).solve(rows.get(i), columns.get(i)).distance())
            .stream()
            .mapToDouble(Double::doubleValue)
            .toArray();
    Threads.limit(1, () -> model.estimateDistanceMatrix(rows.subList(0, count / 10), columns));
    double pairSeconds =
        Timing.once(1, () -> model.estimateDistanceMatrix(rows, columns)[0]).seconds()
            / count
            / count;
    Table.header(
        "data", "p", "model", "random pairs", "ten nearest", "time a pair", "speed-up over POT");
    Table.row(
        "%s | %s | %s | %.2f%% | %.2f%% | %s | %,.0f",
        arguments[1],
        order,
        arguments[4],
        100 * computeError(model.estimateDistances(rows, columns), exact),
        100 * computeNearError(model, unseen),
        Table.time(pairSeconds),
        data.measurePotSeconds(order) / pairSeconds);
  }

  /**
   * Scores the first unseen measures against their exact ten nearest among the other unseen ones.
   */
  private static double computeNearError(PairwiseDistanceModel model, List<Measure> unseen) {
    WassersteinIndex index =
        WassersteinIndex.build(unseen.subList(NEAR_QUERY_COUNT, unseen.size()), model.order());
    List<List<Neighbour>> nearest = index.searchAll(unseen.subList(0, NEAR_QUERY_COUNT), 10);
    return IntStream.range(0, NEAR_QUERY_COUNT)
        .mapToDouble(query ->
            computeError(
                nearest.get(query).stream()
                    .mapToDouble(neighbour ->
                        model.estimateDistance(unseen.get(query), index.getItem(neighbour.index())))
                    .toArray(),
                nearest.get(query).stream().mapToDouble(Neighbour::distance).toArray()))
        .average()
        .orElseThrow();
  }

  private static double computeError(double[] estimates, double[] exact) {
    return IntStream.range(0, exact.length)
        .mapToDouble(i -> Math.abs(estimates[i] / exact[i] - 1))
        .average()
        .orElseThrow();
  }
}
