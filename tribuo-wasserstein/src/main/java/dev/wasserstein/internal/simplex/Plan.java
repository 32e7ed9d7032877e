package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.transport.Transport;
import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntPredicate;

/** The moves of a transport plan, as a list that stores them in flat arrays. They form a forest. */
public final class Plan extends AbstractList<Transport.Move> implements RandomAccess {
  /** The relative error of a mass that was read from text or computed in a few operations. */
  static final double MASS_ROUNDING = 0x1p-50;

  private final int[] sources;
  private final int[] targets;
  private final double[] masses;
  private int size;

  /** Creates an empty plan with room for {@code capacity} moves. */
  public Plan(int capacity) {
    sources = new int[capacity];
    targets = new int[capacity];
    masses = new double[capacity];
  }

  /** Adds a move, which may be empty. Only for use before the plan is handed out. */
  void append(int source, int target, double mass) {
    sources[size] = source;
    targets[size] = target;
    masses[size++] = mass;
  }

  /** Adds the arcs of a basis between the listed sources and targets, leaves first. */
  public void append(Flow flow, int[] from, int[] to) {
    for (int arc = flow.arcs() - 1; arc >= 0; arc--) {
      append(from[flow.source[arc]], to[flow.target[arc]], flow.mass.value(arc));
    }
  }

  /** Returns the sum of mass times cost over the moves. */
  public double cost(Costs costs) {
    double sum = 0;
    for (int move = 0; move < size; move++) {
      sum += masses[move] * costs.between(sources[move], targets[move]);
    }
    return sum;
  }

  /** Returns the moves whose index passes the test. */
  Plan filter(IntPredicate isKept) {
    Plan kept = new Plan(size);
    for (int move = 0; move < size; move++) {
      if (isKept.test(move)) {
        kept.append(sources[move], targets[move], masses[move]);
      }
    }
    return kept;
  }

  /**
   * Returns the plan without its empty moves and its rounding residuals. A move cuts its tree in
   * two, and is a residual if its mass is within the rounding of all masses on the lighter side.
   * The remaining moves are optimal for the masses that they carry, under the same potentials.
   */
  Plan dropResiduals(int sourceCount, int targetCount) {
    Plan moves = filter(move -> masses[move] > 0);
    for (int move = 0; move < moves.size; move++) {
      if (moves.masses[move] <= MASS_ROUNDING) {
        double[] sideMasses = moves.computeLighterSideMasses(sourceCount, targetCount);
        return moves.filter(index -> moves.masses[index] > MASS_ROUNDING * sideMasses[index]);
      }
    }
    return moves;
  }

  /** Removes leaves one at a time, and adds each leaf's mass to its parent's. */
  private double[] computeLighterSideMasses(int sourceCount, int targetCount) {
    int nodeCount = sourceCount + targetCount;
    int[] degree = new int[nodeCount];
    int[] movesXor = new int[nodeCount];
    double[] subtreeMass = new double[nodeCount];
    for (int move = 0; move < size; move++) {
      for (int node : new int[] {sources[move], sourceCount + targets[move]}) {
        degree[node]++;
        movesXor[node] ^= move;
        subtreeMass[node] += masses[move];
      }
    }
    int[] removed = new int[size];
    int[] parent = new int[nodeCount];
    for (int start = 0, count = 0; start < nodeCount; start++) {
      for (int node = start; degree[node] == 1; node = parent[node]) {
        int move = movesXor[node];
        parent[node] = node < sourceCount ? sourceCount + targets[move] : sources[move];
        subtreeMass[parent[node]] += subtreeMass[node];
        movesXor[parent[node]] ^= move;
        degree[parent[node]]--;
        degree[node] = 0;
        removed[count++] = node;
      }
    }
    double[] treeMass = subtreeMass.clone();
    double[] sideMasses = new double[size];
    for (int rank = size - 1; rank >= 0; rank--) {
      int node = removed[rank];
      treeMass[node] = treeMass[parent[node]];
      // The margin covers the cancellation in this difference.
      double otherSide = (1 - 0x1p-40) * treeMass[node] - subtreeMass[node];
      sideMasses[movesXor[node]] = Math.min(subtreeMass[node], otherSide);
    }
    return sideMasses;
  }

  @Override
  public Transport.Move get(int index) {
    return new Transport.Move(
        sources[Objects.checkIndex(index, size)], targets[index], masses[index]);
  }

  @Override
  public int size() {
    return size;
  }
}
