package dev.wasserstein.search;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.search.BranchAndBound;
import dev.wasserstein.internal.search.IndexFile;
import dev.wasserstein.internal.search.ItemSet;
import dev.wasserstein.internal.search.SparseMeasure;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Exact nearest-neighbour search under W<sub>p</sub>, for histograms and clouds, without training.
 * Lower bounds from projections and from Kantorovich potentials exclude most items without a solve.
 * Results are nearest first, and equal distances are ordered by index. Immutable and thread-safe.
 *
 * <pre>{@code
 * List<Neighbour> nearest = WassersteinIndex.build(measures, 2).search(query, 10);
 * }</pre>
 *
 * <p>Items and queries may have any supports of one dimension. Interrupting the thread ends a call
 * with a {@link java.util.concurrent.CancellationException}.
 */
public final class WassersteinIndex {
  private static final int NO_ITEM = -1;

  private final ItemSet items;

  private WassersteinIndex(ItemSet items) {
    this.items = items;
  }

  /**
   * Indexes measures. Only their atoms of positive mass are kept, so a list that creates its
   * elements on demand saves memory.
   *
   * @param p the order, at least 1
   * @throws IllegalArgumentException if the list is empty, or its measures differ in dimension or
   *     axis transforms
   */
  public static WassersteinIndex build(List<Measure> measures, double p) {
    return build(measures, p, ProgressListener.NONE);
  }

  /** Indexes measures, and reports progress. */
  public static WassersteinIndex build(
      List<Measure> measures, double p, ProgressListener listener) {
    require(!measures.isEmpty(), "an index needs at least one measure, but the list is empty");
    return new WassersteinIndex(
        ItemSet.createEmpty(p, measures.getFirst().support()).addAll(measures, listener));
  }

  /**
   * Returns an index of these items followed by {@code measures}. This index is unchanged, and
   * shares its memory.
   */
  public WassersteinIndex withAdded(List<Measure> measures) {
    return new WassersteinIndex(items.addAll(measures, ProgressListener.NONE));
  }

  /** Returns the number of items. */
  public int size() {
    return items.size();
  }

  /** Returns the order p. */
  public double order() {
    return items.order();
  }

  /** Returns the item at an index. */
  public Measure getItem(int index) {
    return items.get(index).toMeasure();
  }

  /** Returns the {@code k} items nearest to the query, or all items if there are fewer. */
  public List<Neighbour> search(Measure query, int k) {
    return search(query, k, Integer.MAX_VALUE).neighbours();
  }

  /**
   * Searches with at most {@code maxSolves} exact solves, and reports whether the result is exact.
   *
   * @throws IllegalArgumentException if {@code k} is below 1, or {@code maxSolves} is below {@code
   *     k}
   */
  public SearchResult search(Measure query, int k, int maxSolves) {
    return search(items.convert(query), NO_ITEM, createLimits(k, maxSolves));
  }

  /** Returns all items whose distance to the query is at most {@code radius}. */
  public List<Neighbour> searchWithin(Measure query, double radius) {
    Checks.atLeast("radius", radius, 0.0);
    return search(
            items.convert(query),
            NO_ITEM,
            new BranchAndBound.Limits(Integer.MAX_VALUE, radius, Integer.MAX_VALUE))
        .neighbours();
  }

  /** Returns the {@code k} nearest items for each query, computed on all cores. */
  public List<List<Neighbour>> searchAll(List<Measure> queries, int k) {
    return searchAll(queries, k, ProgressListener.NONE);
  }

  /** Searches for each query on all cores, and reports each finished query. */
  public List<List<Neighbour>> searchAll(List<Measure> queries, int k, ProgressListener listener) {
    BranchAndBound.Limits limits = createLimits(k, Integer.MAX_VALUE);
    List<Measure> all = List.copyOf(queries);
    return runQueries(
        all.size(), listener, index -> search(items.convert(all.get(index)), NO_ITEM, limits));
  }

  /** Returns the {@code k} nearest other items of each item, computed on all cores. */
  public List<List<Neighbour>> computeNeighbourGraph(int k) {
    return computeNeighbourGraph(k, ProgressListener.NONE);
  }

  /** Computes the neighbour graph, and reports each finished item. */
  public List<List<Neighbour>> computeNeighbourGraph(int k, ProgressListener listener) {
    BranchAndBound.Limits limits = createLimits(k, Integer.MAX_VALUE);
    return runQueries(size(), listener, index -> search(items.get(index), index, limits));
  }

  /** Writes the index, replacing any older file atomically. */
  public void save(Path file) throws IOException {
    IndexFile.write(items, file);
  }

  /**
   * Reads a saved index.
   *
   * @throws IOException if the file is truncated, corrupt or of another format
   */
  public static WassersteinIndex load(Path file) throws IOException {
    return new WassersteinIndex(IndexFile.read(file));
  }

  private static BranchAndBound.Limits createLimits(int k, int maxSolves) {
    return new BranchAndBound.Limits(
        Checks.atLeast("k", k, 1),
        Double.POSITIVE_INFINITY,
        Checks.atLeast("maxSolves", maxSolves, k));
  }

  private SearchResult search(
      SparseMeasure query, int excludedIndex, BranchAndBound.Limits limits) {
    BranchAndBound.Result result = items.search(query, excludedIndex, limits);
    return new SearchResult(
        result.entries().stream().map(entry -> new Neighbour(entry.item(), entry.value())).toList(),
        result.isExact(),
        result.solveCount());
  }

  private static List<List<Neighbour>> runQueries(
      int count, ProgressListener listener, IntFunction<SearchResult> query) {
    Progress progress = new Progress(listener, "search", count);
    return Parallel.map(
        count,
        index -> {
          SearchResult result = Checks.at("query", index, () -> query.apply(index));
          progress.step();
          return result.neighbours();
        });
  }

  @Override
  public String toString() {
    return "index of " + size() + " measures at order " + order();
  }
}
