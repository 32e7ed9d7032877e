package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.util.Rounding;
import java.util.Arrays;

/**
 * A vector of masses in 125-bit fixed point, so that flows add and subtract without rounding. An
 * error of 1e-16 in a flow would be multiplied by the cost of an arc, which can be far larger than
 * the answer.
 *
 * <p>Entry i is {@code high[i]·2^-62 + low[i]·2^-125} with {@code low[i] >= 0}. Real masses are
 * multiples of a <em>quantum</em> of 2^-103; the bits below it belong to {@link #perturb}.
 */
public final class Masses {
  private static final int SPARE_BITS = 22;
  private static final int FRACTION_BITS = 63 - SPARE_BITS;
  private static final long QUANTUM = 1L << SPARE_BITS;

  /** The most entries whose perturbation stays well under half a quantum. */
  static final int MAX_ENTRIES = 1 << (SPARE_BITS - 2);

  private final long[] high;
  private final long[] low;

  /** Creates a vector of zeros. */
  Masses(int size) {
    this(new long[size], new long[size]);
  }

  private Masses(long[] high, long[] low) {
    this.high = high;
    this.low = low;
  }

  /** Divides masses by their total, to the nearest quantum. A positive mass stays positive. */
  public static Masses normalize(double[] given) {
    double largest = 0;
    for (double mass : given) {
      largest = mass > largest ? mass : largest;
    }
    double scale = Math.scalb(1.0, -Math.getExponent(largest));
    double total = 0;
    double totalError = 0;
    for (double mass : given) {
      totalError += Rounding.computeTwoSumError(total, mass * scale);
      total += mass * scale;
    }
    Masses masses = new Masses(given.length);
    for (int i = 0; i < given.length; i++) {
      if (given[i] > 0) {
        double share = given[i] * scale / total;
        double rest = (Math.fma(-share, total, given[i] * scale) - share * totalError) / total;
        long whole = (long) (share * 0x1p62);
        long quanta = Math.round((share * 0x1p62 - (double) whole + rest * 0x1p62) * 0x1p41);
        masses.high[i] = whole + (quanta >> FRACTION_BITS);
        masses.low[i] = (quanta << SPARE_BITS) & Long.MAX_VALUE;
        if (masses.isZero(i)) {
          masses.low[i] = QUANTUM;
        }
      }
    }
    return masses;
  }

  /** Makes two totals that differ by rounding equal, by adding to the lighter side's top mass. */
  public static void balance(Masses first, Masses second) {
    Masses totals = new Masses(2);
    for (int i = 0; i < first.size(); i++) {
      totals.add(0, first, i);
    }
    for (int i = 0; i < second.size(); i++) {
      totals.add(1, second, i);
    }
    int lighter = totals.isLess(0, totals, 1) ? 0 : 1;
    totals.subtract(1 - lighter, totals, lighter);
    Masses raised = lighter == 0 ? first : second;
    raised.add(raised.largest(), totals, 1 - lighter);
  }

  /**
   * Adds one unit of the last place to every demand, and their sum to the first supply. Then no
   * proper subset of the supplies equals a subset of the demands, so every feasible flow is
   * connected, every arc of a basis carries mass, and the simplex method cannot cycle. {@link
   * #value} rounds the perturbation away.
   */
  public static void perturb(Masses supplies, Masses demands) {
    for (int i = 0; i < demands.size(); i++) {
      demands.low[i]++;
    }
    supplies.low[0] += demands.size();
  }

  /** Tells whether all entries are equal but for their perturbation. */
  boolean isUniform() {
    for (int i = 1; i < size(); i++) {
      if (high[i] != high[0] || (low[i] ^ low[0]) >= QUANTUM) {
        return false;
      }
    }
    return true;
  }

  int size() {
    return high.length;
  }

  Masses copy() {
    return new Masses(high.clone(), low.clone());
  }

  /** Returns the entries at the given indices. */
  public Masses select(int[] indices) {
    Masses selected = new Masses(indices.length);
    for (int i = 0; i < indices.length; i++) {
      selected.set(i, this, indices[i]);
    }
    return selected;
  }

  /** Returns the indices of the entries above zero. */
  public int[] positive() {
    int[] indices = new int[size()];
    int count = 0;
    for (int i = 0; i < indices.length; i++) {
      indices[count] = i;
      count += isZero(i) ? 0 : 1;
    }
    return Arrays.copyOf(indices, count);
  }

  private int largest() {
    int largest = 0;
    for (int i = 1; i < size(); i++) {
      largest = isLess(largest, this, i) ? i : largest;
    }
    return largest;
  }

  /** Returns an entry without its perturbation. */
  double value(int i) {
    long quanta = (low[i] + QUANTUM / 2) >>> SPARE_BITS;
    return (double) high[i] * 0x1p-62 + (double) quanta * 0x1p-103;
  }

  boolean isZero(int i) {
    return (high[i] | low[i]) == 0;
  }

  /** Tells whether entry i is less than entry j of {@code other}. */
  boolean isLess(int i, Masses other, int j) {
    return high[i] - other.high[j] + ((low[i] - other.low[j]) >> 63) < 0;
  }

  /** Sets entry i to entry j of {@code other}. */
  void set(int i, Masses other, int j) {
    high[i] = other.high[j];
    low[i] = other.low[j];
  }

  /** Adds entry j of {@code other} to entry i. */
  void add(int i, Masses other, int j) {
    long sum = low[i] + other.low[j];
    high[i] += other.high[j] + (sum >>> 63);
    low[i] = sum & Long.MAX_VALUE;
  }

  /** Subtracts entry j of {@code other} from entry i. */
  void subtract(int i, Masses other, int j) {
    long difference = low[i] - other.low[j];
    high[i] -= other.high[j] + (difference >>> 63);
    low[i] = difference & Long.MAX_VALUE;
  }

  /** Moves as much as entry j of {@code first} and entry k of {@code second} both hold to i. */
  void takeShared(int i, Masses first, int j, Masses second, int k) {
    if (first.isLess(j, second, k)) {
      set(i, first, j);
    } else {
      set(i, second, k);
    }
    first.subtract(j, this, i);
    second.subtract(k, this, i);
  }
}
