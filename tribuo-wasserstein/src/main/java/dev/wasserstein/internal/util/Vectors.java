package dev.wasserstein.internal.util;

import java.util.Arrays;

/** Small operations on arrays. Streams would cost more than a small solve does. */
public final class Vectors {
  private Vectors() {}

  /** Returns 0, 1, …, size − 1. */
  public static int[] range(int size) {
    int[] range = new int[size];
    for (int i = 0; i < size; i++) {
      range[i] = i;
    }
    return range;
  }

  public static int[] join(int[] first, int[] second) {
    int[] joined = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, joined, first.length, second.length);
    return joined;
  }

  /** Returns the indices below {@code size} that are not among the given distinct ones. */
  public static int[] complement(int[] indices, int size) {
    boolean[] taken = new boolean[size];
    for (int index : indices) {
      taken[index] = true;
    }
    int[] rest = new int[size - indices.length];
    for (int index = 0, count = 0; count < rest.length; index++) {
      rest[count] = index;
      count += taken[index] ? 0 : 1;
    }
    return rest;
  }

  /** Returns the values at the given indices. */
  public static double[] select(double[] values, int[] indices) {
    double[] selected = new double[indices.length];
    for (int i = 0; i < indices.length; i++) {
      selected[i] = values[indices[i]];
    }
    return selected;
  }

  /** Returns the values at the given indices. */
  public static int[] select(int[] values, int[] indices) {
    int[] selected = new int[indices.length];
    for (int i = 0; i < indices.length; i++) {
      selected[i] = values[indices[i]];
    }
    return selected;
  }

  /** Writes each value to its index in {@code result}. */
  public static void scatter(double[] values, int[] indices, double[] result) {
    for (int i = 0; i < indices.length; i++) {
      result[indices[i]] = values[i];
    }
  }

  /** Lowers the first entries of {@code least} to the values minus {@code offset}, where less. */
  public static void lower(double[] least, double[] values, double offset, int count) {
    for (int i = 0; i < count; i++) {
      least[i] = Math.min(least[i], values[i] - offset);
    }
  }

  public static void addScaled(double[] sum, double weight, double[] values) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] += weight * values[i];
    }
  }

  public static double[] subtract(double[] first, double[] second) {
    double[] difference = first.clone();
    addScaled(difference, -1, second);
    return difference;
  }

  public static double[] negate(double[] values) {
    double[] negated = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      negated[i] = -values[i];
    }
    return negated;
  }

  /** Returns {@code size} copies of a value. */
  public static double[] fill(int size, double value) {
    double[] values = new double[size];
    Arrays.fill(values, value);
    return values;
  }

  /** Returns log Σ exp(value), without overflow. */
  public static double logSumExp(double[] values) {
    double largest = Double.NEGATIVE_INFINITY;
    for (double value : values) {
      largest = Math.max(largest, value);
    }
    double sum = 0;
    for (double value : values) {
      sum += Math.exp(value - largest);
    }
    return largest + Math.log(sum);
  }
}
