package dev.wasserstein.internal.search;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The items of an index with their sketches. Immutable and thread-safe. */
public final class ItemSet {
  private static final int MAX_ITEMS = 1 << 27;

  /**
   * On a support this many times larger than an item, a c-transform on all of it costs more than it
   * saves.
   */
  private static final int MAX_SPARSITY = 32;

  final GroundCost ground;

  /** The support of the first item. Items on an equal support refer to this instance. */
  final Support support;

  private final Lazy<Points> supportPoints;
  private final List<SparseMeasure> items;
  private final SketchTable sketches;
  private final boolean hasSharedSupport;
  private final long atomCount;

  @SuppressWarnings("ReferenceEquality")
  private ItemSet(
      GroundCost ground, Support support, List<SparseMeasure> items, SketchTable sketches) {
    this.ground = ground;
    this.support = support;
    this.items = items;
    this.sketches = sketches;
    this.supportPoints = new Lazy<>(() -> Points.of(support));
    this.hasSharedSupport = items.stream().allMatch(item -> item.support == support);
    this.atomCount = items.stream().mapToLong(SparseMeasure::size).sum();
  }

  /**
   * Returns a set without items, for measures of the dimension and coordinates of {@code support}.
   */
  public static ItemSet createEmpty(double order, Support support) {
    return new ItemSet(
        new GroundCost(order), support, List.of(), new SketchTable(new Slices(support)));
  }

  /**
   * Returns this set followed by more measures, each of which is read once, on the calling thread.
   */
  public ItemSet addAll(List<Measure> measures, ProgressListener listener) {
    require(
        (long) size() + measures.size() <= MAX_ITEMS,
        "%d items exceed the limit of %d",
        (long) size() + measures.size(),
        MAX_ITEMS);
    List<SparseMeasure> added = new ArrayList<>();
    for (Measure measure : measures) {
      Parallel.checkInterrupted();
      added.add(Checks.at("measure", added.size(), () -> convert(measure)));
    }
    return append(added, listener);
  }

  ItemSet append(List<SparseMeasure> added, ProgressListener listener) {
    List<SparseMeasure> all = Stream.concat(items.stream(), added.stream()).toList();
    return new ItemSet(ground, support, all, sketches.extendTo(all, listener));
  }

  /** Checks that a measure is comparable with the items, and returns its atoms. */
  public SparseMeasure convert(Measure measure) {
    return SparseMeasure.of(measure, support);
  }

  public int size() {
    return items.size();
  }

  public double order() {
    return ground.order();
  }

  public SparseMeasure get(int index) {
    return items.get(index);
  }

  boolean hasSharedSupport() {
    return hasSharedSupport;
  }

  boolean sharesPotentials() {
    return hasSharedSupport && (long) support.size() * size() <= MAX_SPARSITY * atomCount;
  }

  Points getSupportPoints() {
    return supportPoints.get();
  }

  /** Returns a cheap lower bound on each item's distance to the query. */
  double[] computeBounds(SparseMeasure query) {
    return sketches.computeBounds(query, order());
  }

  /**
   * Searches on the calling thread, among the items other than {@code excludedIndex}, which may be
   * -1.
   */
  public BranchAndBound.Result search(
      SparseMeasure query, int excludedIndex, BranchAndBound.Limits limits) {
    double[] bounds = computeBounds(query);
    if (excludedIndex >= 0) {
      bounds[excludedIndex] = Double.NaN;
    }
    return BranchAndBound.search(bounds, new QueryProblem(this, query), limits);
  }
}
