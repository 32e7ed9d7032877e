package dev.wasserstein.internal.search;

import dev.wasserstein.internal.util.Parallel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Finds the items of least value by solving them in the order of their lower bounds. Ties go to the
 * lower index.
 */
public final class BranchAndBound {
  /** The values to search. No bound may exceed the value that {@link #solve} returns. */
  public interface Problem {
    /** Returns an item's exact value. */
    double solve(int item);

    /**
     * Returns a cheap lower bound from what was learned since the last call for this item. It may
     * stop once above {@code threshold}.
     */
    default double updateBound(int item, double threshold) {
      return Double.NEGATIVE_INFINITY;
    }

    /**
     * Returns true if the value is proven to exceed {@code threshold}: the last test before a
     * solve.
     */
    default boolean provesAbove(int item, double threshold) {
      return false;
    }
  }

  /** An item with its value or its bound, ordered by that and then by index. */
  public record Entry(int item, double value) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      return value < other.value ? -1 : value > other.value ? 1 : Integer.compare(item, other.item);
    }
  }

  /**
   * What to find: at most {@code count} items of value at most {@code radius}, in at most {@code
   * maxSolves} solves.
   */
  public record Limits(int count, double radius, int maxSolves) {}

  /**
   * The items found in ascending order; {@code isExact} is false if {@code maxSolves} ended the
   * search.
   */
  public record Result(List<Entry> entries, int solveCount, boolean isExact) {}

  private final Problem problem;
  private final Limits limits;
  private final Queue<Entry> best = new PriorityQueue<>(Comparator.reverseOrder());
  private Entry cutoff;
  private int solveCount;

  private BranchAndBound(Problem problem, Limits limits) {
    this.problem = problem;
    this.limits = limits;
    this.cutoff = new Entry(Integer.MAX_VALUE, limits.radius);
  }

  /**
   * Runs one search.
   *
   * @param bounds a lower bound for each item, or NaN to exclude it; not modified
   */
  public static Result search(double[] bounds, Problem problem, Limits limits) {
    BranchAndBound search = new BranchAndBound(problem, limits);
    // The lowest bounds give the first cutoff, which keeps most items out of the queue.
    List<Entry> seeds = selectLowest(bounds, limits.count < bounds.length ? limits.count : 0);
    boolean isExact = search.drain(new PriorityQueue<>(seeds));
    BitSet isSeed = new BitSet();
    seeds.forEach(seed -> isSeed.set(seed.item));
    List<Entry> survivors = new ArrayList<>();
    for (int item = 0; item < bounds.length; item++) {
      if (bounds[item] <= search.cutoff.value && !isSeed.get(item)) {
        survivors.add(new Entry(item, bounds[item]));
      }
    }
    isExact = isExact && search.drain(new PriorityQueue<>(survivors));
    return new Result(search.best.stream().sorted().toList(), search.solveCount, isExact);
  }

  /** Returns the {@code count} lowest finite bounds, in no set order. */
  static List<Entry> selectLowest(double[] bounds, int count) {
    Queue<Entry> lowest = new PriorityQueue<>(Comparator.reverseOrder());
    double limit = Double.POSITIVE_INFINITY;
    for (int item = 0; item < bounds.length && count > 0; item++) {
      if (bounds[item] < limit) {
        lowest.add(new Entry(item, bounds[item]));
        if (lowest.size() > count) {
          limit = lowest.remove().value;
        }
      }
    }
    return List.copyOf(lowest);
  }

  /** Returns false if an item that needs a solve remains at the limit on solves. */
  private boolean drain(Queue<Entry> queue) {
    while (!queue.isEmpty() && queue.element().compareTo(cutoff) < 0) {
      Parallel.checkInterrupted();
      Entry head = queue.remove();
      boolean hasCutoff = Double.isFinite(cutoff.value);
      double bound = hasCutoff ? problem.updateBound(head.item, cutoff.value) : head.value;
      if (bound > head.value) {
        if (bound <= cutoff.value) {
          queue.add(new Entry(head.item, bound));
        }
      } else if (!hasCutoff || !problem.provesAbove(head.item, cutoff.value)) {
        if (solveCount == limits.maxSolves) {
          return false;
        }
        solveCount++;
        offer(new Entry(head.item, problem.solve(head.item)));
      }
    }
    return true;
  }

  private void offer(Entry entry) {
    if (entry.compareTo(cutoff) < 0) {
      best.add(entry);
      if (best.size() > limits.count) {
        best.remove();
      }
      if (best.size() == limits.count) {
        cutoff = best.element();
      }
    }
  }
}
