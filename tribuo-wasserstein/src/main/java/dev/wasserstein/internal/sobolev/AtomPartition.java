package dev.wasserstein.internal.sobolev;

import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;

/** A partition of atoms into consecutive groups, in which each atom has a share of its group. */
public final class AtomPartition {
  private final int[] starts;
  private final int[] owners;
  private final double[] shares;

  private AtomPartition(int[] starts, double[] shares) {
    this.starts = starts;
    this.shares = shares;
    this.owners = new int[shares.length];
    for (int group = 0; group < size(); group++) {
      Arrays.fill(owners, starts[group], starts[group + 1], group);
    }
  }

  /** Returns the partition in which each atom is alone. */
  public static AtomPartition singletons(int atoms) {
    int[] starts = new int[atoms + 1];
    Arrays.setAll(starts, i -> i);
    double[] shares = new double[atoms];
    Arrays.fill(shares, 1);
    return new AtomPartition(starts, shares);
  }

  /** Returns the partition of the measures' pooled atoms by measure. */
  public static AtomPartition byMeasure(List<Measure> measures) {
    int[] starts = new int[measures.size() + 1];
    for (int i = 0; i < measures.size(); i++) {
      starts[i + 1] = starts[i] + measures.get(i).size();
    }
    return new AtomPartition(
        starts, measures.stream().flatMapToDouble(mu -> Arrays.stream(mu.masses())).toArray());
  }

  public int size() {
    return starts.length - 1;
  }

  /** Returns the first atom of a group; one past the last group, the number of atoms. */
  int start(int group) {
    return starts[group];
  }

  /** Returns the group of an atom. */
  int of(int atom) {
    return owners[atom];
  }

  double share(int atom) {
    return shares[atom];
  }

  /** Shares out a weight for each group among its atoms. */
  public double[] spread(double[] weights) {
    double[] masses = new double[shares.length];
    Arrays.setAll(masses, atom -> weights[owners[atom]] * shares[atom]);
    return masses;
  }
}
