package dev.wasserstein.internal.simplex;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** A growing list of arcs with their costs. An arc may appear more than once. */
public final class Arcs {
  int[] source;
  int[] target;
  double[] cost;
  int size;
  private int shuffled;

  public Arcs(int capacity) {
    source = new int[capacity];
    target = new int[capacity];
    cost = new double[capacity];
  }

  void add(int from, int to, double arcCost) {
    if (size == source.length) {
      source = Arrays.copyOf(source, 2 * size + 1);
      target = Arrays.copyOf(target, source.length);
      cost = Arrays.copyOf(cost, source.length);
    }
    source[size] = from;
    target[size] = to;
    cost[size++] = arcCost;
  }

  /** Moves each arc that was added since the last call to a random place. */
  void shuffle(RandomGenerator random) {
    for (int arc = shuffled; arc < size; arc++) {
      int other = (int) (((random.nextLong() >>> 32) * (arc + 1)) >>> 32);
      int from = source[other];
      int to = target[other];
      double arcCost = cost[other];
      source[other] = source[arc];
      target[other] = target[arc];
      cost[other] = cost[arc];
      source[arc] = from;
      target[arc] = to;
      cost[arc] = arcCost;
    }
    shuffled = size;
  }
}
