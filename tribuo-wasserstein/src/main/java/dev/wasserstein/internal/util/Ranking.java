package dev.wasserstein.internal.util;

/**
 * Orders indices by a key without boxing, by packing both into a {@code long}. The key loses its
 * last bits, so this serves heuristics only. Equal keys rank by index.
 */
public final class Ranking {
  private static final long INDEX_MASK = (1L << 28) - 1;

  private Ranking() {}

  public static long entry(double key, int index) {
    long bits = Double.doubleToRawLongBits(key);
    long ordered = bits ^ ((bits >> 63) >>> 1);
    // Halved, so that the difference of two entries cannot overflow.
    return ((ordered >> 1) & ~INDEX_MASK) | index;
  }

  public static int index(long entry) {
    return (int) (entry & INDEX_MASK);
  }

  /** Rearranges a range so that the entries before {@code cut} are its least (quickselect). */
  public static void select(long[] entries, int from, int to, int cut) {
    int low = from;
    int high = to;
    long seed = 0;
    while (low < cut && cut < high) {
      // A scrambled choice of pivot, so that no ordinary pattern in the input is a bad case.
      seed = seed * 6364136223846793005L + 1442695040888963407L;
      int chosen = low + (int) (((seed >>> 33) * (high - low)) >>> 31);
      long pivot = entries[chosen];
      entries[chosen] = entries[high - 1];
      int below = low;
      for (int k = low; k < high - 1; k++) {
        long entry = entries[k];
        entries[k] = entries[below];
        entries[below] = entry;
        // The sign of the difference, without a branch that would be mispredicted half the time.
        below += (int) ((entry - pivot) >>> 63);
      }
      entries[high - 1] = entries[below];
      entries[below] = pivot;
      if (below < cut) {
        low = below + 1;
      } else {
        high = below;
      }
    }
  }
}
