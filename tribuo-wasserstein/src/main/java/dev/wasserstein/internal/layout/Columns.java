package dev.wasserstein.internal.layout;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The feature names of a histogram's bins, with a hash table from name to bin. Immutable. */
final class Columns {
  /** Tribuo's {@code CSVDataSource} appends this to the name of a numeric column. */
  static final String CSV_SUFFIX = "@value";

  private final List<String> names;
  private final int[] sortedBins;
  private final @Nullable String[] slotNames;
  private final int[] slotBins;
  private final int shift;

  /** The names, if text order is support order. */
  private final String[] orderedNames;

  Columns(List<String> names) {
    // Interned, so that looking up a name of our own examples takes one reference comparison.
    this.names = names.stream().map(String::intern).toList();
    this.sortedBins =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(Comparator.comparing(names::get))
            .mapToInt(Integer::intValue)
            .toArray();
    this.slotNames =
        new String[Integer.highestOneBit(names.size()) * (names.size() < 1 << 13 ? 16 : 4)];
    this.slotBins = new int[slotNames.length];
    this.shift = Integer.numberOfLeadingZeros(slotNames.length - 1);
    this.orderedNames =
        Arrays.equals(sortedBins, Vectors.range(sortedBins.length))
            ? this.names.toArray(String[]::new)
            : new String[0];
    Arrays.fill(slotBins, -1);
    for (int bin = 0; bin < names.size(); bin++) {
      int slot = findSlot(names.get(bin));
      if (slotNames[slot] != null) {
        throw createIllegalArgument("columnNames contains duplicate '%s'", names.get(bin));
      }
      slotNames[slot] = this.names.get(bin);
      slotBins[slot] = bin;
    }
  }

  static List<String> appendSuffix(List<String> names) {
    return names.stream().map(name -> name + CSV_SUFFIX).toList();
  }

  /** Returns the names in support order. */
  List<String> names() {
    return names;
  }

  /**
   * Returns the bins in the text order of their names, in which examples hold them. Do not modify.
   */
  int[] sortedBins() {
    return sortedBins;
  }

  /** Returns the bin of a name, or -1. */
  int findBin(String name) {
    return slotBins[findSlot(name)];
  }

  private int findSlot(String name) {
    int slot = (name.hashCode() * 0x9E3779B9) >>> shift;
    while (slotNames[slot] != null && !name.equals(slotNames[slot])) {
      slot = (slot + 1) & (slotNames.length - 1);
    }
    return slot;
  }

  /** Returns true if the first {@code count} features are exactly the bins, in support order. */
  boolean matchesInOrder(String[] features, int count) {
    return count > 0 && Arrays.equals(features, 0, count, orderedNames, 0, orderedNames.length);
  }
}
