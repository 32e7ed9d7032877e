package dev.wasserstein.internal.util;

import static dev.wasserstein.internal.util.Checks.require;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Assigns whole groups of rows to folds. */
public final class FoldAssignment {
  private FoldAssignment() {}

  /**
   * Returns each row's fold. Groups are shuffled, ordered by the stratum of their first row, and
   * assigned in turn, so each fold gets its share of every stratum.
   *
   * @param groupOfRow any number for each row; rows with the same number stay together
   */
  public static int[] assign(
      int[] groupOfRow, IntUnaryOperator stratumOfRow, int foldCount, long seed) {
    Map<Integer, Integer> firstRows = new LinkedHashMap<>();
    IntStream.range(0, groupOfRow.length)
        .forEach(row -> firstRows.putIfAbsent(groupOfRow[row], row));
    int[] shuffled =
        Sampling.shuffled(
            firstRows.values().stream().mapToInt(Integer::intValue).toArray(),
            new SplittableRandom(seed));
    require(
        shuffled.length >= Checks.atLeast("the number of folds", foldCount, 2),
        "%d folds need as many distinct measures or groups, but there are %d",
        foldCount,
        shuffled.length);
    int[] order = Sorting.argsort(shuffled.length, rank -> stratumOfRow.applyAsInt(shuffled[rank]));
    int[] foldOfFirstRow = new int[groupOfRow.length];
    IntStream.range(0, order.length)
        .forEach(rank -> foldOfFirstRow[shuffled[order[rank]]] = rank % foldCount);
    return IntStream.of(groupOfRow)
        .map(group -> foldOfFirstRow[Objects.requireNonNull(firstRows.get(group))])
        .toArray();
  }
}
