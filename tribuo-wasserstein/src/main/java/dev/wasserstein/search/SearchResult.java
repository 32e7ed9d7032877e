package dev.wasserstein.search;

import java.util.List;

/**
 * The result of a search with a limit on solves.
 *
 * @param neighbours the nearest of the items that were solved, nearest first
 * @param isExact true if no other item can be nearer; false if the limit ended the search first
 * @param solveCount the number of exact solves
 */
public record SearchResult(List<Neighbour> neighbours, boolean isExact, int solveCount) {
  /** Copies the list. */
  public SearchResult {
    neighbours = List.copyOf(neighbours);
  }
}
