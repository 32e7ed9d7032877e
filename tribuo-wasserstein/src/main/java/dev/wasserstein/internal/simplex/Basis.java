package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.util.Rounding;
import java.util.Arrays;

/**
 * The spanning tree of the network simplex method, with its flows and node potentials.
 *
 * <p>Sources are the nodes below {@code sources}; target j is node {@code sources + j}. Each node
 * but the root holds the cost and the flow of the arc to its parent. {@code order} lists the nodes
 * in preorder, so the subtree of v is the {@code size[v]} entries from {@code position[v]}: a pivot
 * then moves and updates ranges of an array and chases no pointers. The reduced cost of an arc is
 * {@code cost - potential[source] + potential[target]}, and zero on the tree.
 */
final class Basis {
  /** A generous bound on the relative error that the pivots between two refreshes accumulate. */
  private static final double DRIFT = 0x1p-38;

  /** About how much faster a vectorised sweep of all nodes is, per node, than scattered writes. */
  private static final int SWEEP_SPEEDUP = 6;

  /** The same bound for a potential and its remainder together, just after a refresh. */
  private static final double PRECISE_DRIFT = 0x1p-92;

  final double[] potential;

  /** What the last refresh rounded off each potential. */
  private final double[] remainder;

  private final int sources;
  private final int nodes;
  private final int[] parent;
  private final int[] size;
  private final int[] order;
  private final int[] position;
  private final double[] cost;
  private final Masses flow;

  private final int[] sourcePath;
  private final int[] targetPath;
  private final int[] moved;
  private final Masses step = new Masses(1);
  private double magnitude;
  private int pivotsSinceRefresh;

  Basis(Flow start, Costs costs) {
    sources = start.sources;
    nodes = sources + start.targets;
    potential = new double[nodes];
    remainder = new double[nodes];
    parent = new int[nodes];
    size = new int[nodes];
    order = new int[nodes];
    position = new int[nodes];
    cost = new double[nodes];
    flow = new Masses(nodes);
    sourcePath = new int[nodes];
    targetPath = new int[nodes];
    moved = new int[nodes];
    buildTree(start, costs);
    refresh();
  }

  /**
   * Builds the tree by peeling off leaves, layer by layer. That makes a central node the root,
   * which keeps subtrees small.
   */
  private void buildTree(Flow start, Costs costs) {
    int[] degree = new int[nodes];
    int[] arcsXor = new int[nodes];
    for (int arc = 0; arc < start.arcs(); arc++) {
      degree[start.source[arc]]++;
      degree[sources + start.target[arc]]++;
      arcsXor[start.source[arc]] ^= arc;
      arcsXor[sources + start.target[arc]] ^= arc;
    }
    int[] peeled = moved;
    int count = 0;
    for (int node = 0; node < nodes; node++) {
      if (degree[node] == 1) {
        peeled[count++] = node;
      }
    }
    Arrays.fill(size, 1);
    for (int k = 0; k < nodes - 1; k++) {
      int node = peeled[k];
      int arc = arcsXor[node];
      int above = node < sources ? sources + start.target[arc] : start.source[arc];
      parent[node] = above;
      cost[node] = costs.between(start.source[arc], start.target[arc]);
      flow.set(node, start.mass, arc);
      position[node] = size[above];
      size[above] += size[node];
      arcsXor[above] ^= arc;
      if (--degree[above] == 1) {
        peeled[count++] = above;
      }
    }
    order[0] = peeled[nodes - 1];
    for (int k = nodes - 2; k >= 0; k--) {
      int node = peeled[k];
      position[node] += position[parent[node]];
      order[position[node]] = node;
    }
  }

  /** Recomputes the potentials from the tree, each correct to its last bit. */
  void refresh() {
    potential[order[0]] = 0;
    magnitude = 0;
    for (int k = 1; k < nodes; k++) {
      int node = order[k];
      double above = potential[parent[node]];
      double change = node < sources ? cost[node] : -cost[node];
      double sum = above + change;
      double error = Rounding.computeTwoSumError(above, change) + remainder[parent[node]];
      potential[node] = sum + error;
      remainder[node] = error - (potential[node] - sum);
      magnitude = Math.abs(sum) > magnitude ? Math.abs(sum) : magnitude;
    }
    pivotsSinceRefresh = 0;
  }

  /** Tells whether the arc between two nodes is in the tree. */
  boolean contains(int source, int target) {
    return position[source] > position[target]
        ? parent[source] == target
        : parent[target] == source;
  }

  /** Returns how far pivots may have moved a reduced cost from its true value since the refresh. */
  double drift() {
    return isRefreshed() ? boundRefreshError() : DRIFT * magnitude;
  }

  boolean isRefreshed() {
    return pivotsSinceRefresh == 0;
  }

  /** Returns the absolute error of a potential just after a refresh, beyond its own rounding. */
  double boundRefreshError() {
    return PRECISE_DRIFT * magnitude;
  }

  /** Returns the integrals of both potentials' absolute values against their masses, added. */
  double absolutePotential() {
    double sum = 0;
    for (int node = 0; node < nodes; node++) {
      sum += flow.value(node) * (Math.abs(potential[node]) + Math.abs(potential[parent[node]]));
    }
    return sum;
  }

  /** Brings the arc between two nodes into the tree. Its reduced cost must be negative. */
  void pivot(int source, int target, double arcCost) {
    int sourceLength = 0;
    int join = source;
    for (int at = position[target];
        at < position[join] || at >= position[join] + size[join];
        join = parent[join]) {
      sourcePath[sourceLength++] = join;
    }
    int targetLength = 0;
    for (int node = target; node != join; node = parent[node]) {
      targetPath[targetLength++] = node;
    }
    int onSource = bottleneck(sourcePath, sourceLength);
    int onTarget = bottleneck(targetPath, targetLength);
    boolean cutsSourceSide =
        targetLength == 0
            || (sourceLength > 0 && flow.isLess(sourcePath[onSource], flow, targetPath[onTarget]));
    int leaving = cutsSourceSide ? sourcePath[onSource] : targetPath[onTarget];
    step.set(0, flow, leaving);
    int count = size[leaving];
    double reduced = arcCost - potential[source] + potential[target];
    int[] stem = cutsSourceSide ? sourcePath : targetPath;
    int top = cutsSourceSide ? onSource : onTarget;
    int anchor = cutsSourceSide ? target : source;
    reorder(stem, top, anchor, cutsSourceSide ? reduced : -reduced);
    push(sourcePath, sourceLength, cutsSourceSide ? -count : count);
    push(targetPath, targetLength, cutsSourceSide ? count : -count);
    reverse(stem, top, anchor, arcCost, count);
    magnitude = Math.max(magnitude, -reduced);
    if (++pivotsSinceRefresh == nodes) {
      refresh();
    }
  }

  /** The graph is bipartite, so the arcs that lose flow are those at even places of a path. */
  private int bottleneck(int[] path, int length) {
    int least = 0;
    for (int k = 2; k < length; k += 2) {
      if (flow.isLess(path[k], flow, path[least])) {
        least = k;
      }
    }
    return least;
  }

  /**
   * Sends the step along one side of the cycle, whose subtrees all gain or lose the moved nodes.
   */
  private void push(int[] path, int length, int growth) {
    for (int k = 0; k < length; k += 2) {
      flow.subtract(path[k], step, 0);
      size[path[k]] += growth;
      if (k + 1 < length) {
        flow.add(path[k + 1], step, 0);
        size[path[k + 1]] += growth;
      }
    }
  }

  /**
   * Moves the subtree of {@code stem[top]} under {@code anchor} in the order, now starting from
   * {@code stem[0]}, and shifts its potentials.
   */
  private void reorder(int[] stem, int top, int anchor, double shift) {
    int from = position[stem[top]];
    int count = size[stem[top]];
    int filled = size[stem[0]];
    System.arraycopy(order, position[stem[0]], moved, 0, filled);
    for (int k = 1; k <= top; k++) {
      int start = position[stem[k]];
      int before = position[stem[k - 1]] - start;
      int after = size[stem[k]] - filled - before;
      System.arraycopy(order, start, moved, filled, before);
      System.arraycopy(order, start + before + filled, moved, filled + before, after);
      filled = size[stem[k]];
    }
    int to = moveGap(from, count, anchor);
    for (int k = 0; k < count; k++) {
      int node = moved[k];
      order[to + k] = node;
      position[node] = to + k;
      potential[node] += shift;
    }
  }

  /** Turns the stem's arcs around, which drops the one above its top and makes room for the new. */
  private void reverse(int[] stem, int top, int anchor, double arcCost, int count) {
    for (int k = top; k > 0; k--) {
      parent[stem[k]] = stem[k - 1];
      // The push has already taken count off the old size, which leaves minus its complement.
      size[stem[k]] = -size[stem[k - 1]];
      cost[stem[k]] = cost[stem[k - 1]];
      flow.set(stem[k], flow, stem[k - 1]);
    }
    parent[stem[0]] = anchor;
    size[stem[0]] = count;
    cost[stem[0]] = arcCost;
    flow.set(stem[0], step, 0);
  }

  /** Slides a gap in the order to the nearer end of the anchor's children; returns its start. */
  private int moveGap(int from, int count, int anchor) {
    int first = position[anchor] + 1;
    int last = position[anchor] + size[anchor];
    int place = Math.abs(first - from) <= Math.abs(last - from) ? first : last;
    if (place <= from) {
      slide(place, place + count, from - place);
      return place;
    }
    slide(from + count, from, place - from - count);
    return place - count;
  }

  private void slide(int from, int to, int count) {
    System.arraycopy(order, from, order, to, count);
    if (count < nodes / SWEEP_SPEEDUP) {
      for (int k = to; k < to + count; k++) {
        position[order[k]] = k;
      }
    } else {
      shiftPositions(position, from - 1, from + count, to - from);
    }
  }

  /** Shifts the positions strictly between two bounds, with a mask so that the loop vectorises. */
  private static void shiftPositions(int[] position, int above, int below, int shift) {
    for (int node = 0; node < position.length; node++) {
      int at = position[node];
      position[node] = at + ((((above - at) & (at - below)) >> 31) & shift);
    }
  }

  /** Returns the arcs of the tree with their masses. */
  Flow flow() {
    Flow result = new Flow(sources, nodes - sources);
    for (int arc = 0; arc < nodes - 1; arc++) {
      int node = order[arc + 1];
      result.source[arc] = Math.min(node, parent[node]);
      result.target[arc] = Math.max(node, parent[node]) - sources;
      result.mass.set(arc, flow, node);
    }
    return result;
  }
}
