package dev.wasserstein.internal.simplex;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.geometry.FixedPoint;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.transport.Transport;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The network simplex method on integers of any length, for the rare problems whose floating-point
 * solution has no {@link Certificate}: those whose costs or masses span so many orders of magnitude
 * that rounding exceeds the optimal cost. It starts from that solution's basis. Floating-point
 * arithmetic only rules out arcs whose reduced cost is clearly positive.
 *
 * <p>Nodes are numbered as in {@link Basis}, and each but the root holds the arc to its parent.
 */
final class IntegerSimplex {
  /** The most fractional bits of a cost. */
  private static final int MAX_COST_SCALE = 1 << 16;

  /** The low bits of a mass, which hold the perturbation of {@link Masses#perturb}. */
  private static final int PERTURBATION_BITS = 23;

  private static final double FILTER_MARGIN = 0x1p-48;

  /**
   * Beyond this ratio of a potential to the tolerance, rounded potentials rule out too few arcs.
   */
  private static final int MAX_OFFSET_BITS = 56;

  private final Costs costs;
  private final int costScale;
  private final int[] from;
  private final int[] to;
  private final int[] parent;
  private final BigInteger[] flow;
  private final BigInteger[] potential;
  private final double[] roundedPotential;

  /** What is left of each node's mass while the first basis is built. */
  private final BigInteger[] remaining;

  private final BigInteger totalMass;

  /**
   * Builds the first basis: the arcs of {@code start} in order as far as they are feasible, and the
   * north-west corner rule for the rest.
   *
   * @throws ArithmeticException if the costs need more than {@link #MAX_COST_SCALE} bits
   */
  IntegerSimplex(Costs costs, GivenMasses source, GivenMasses target, Plan start) {
    this.costs = costs;
    this.costScale = costs.findFixedPointScale();
    if (costScale > MAX_COST_SCALE) {
      throw new ArithmeticException(
          "the costs span more than 2^" + MAX_COST_SCALE + "; decrease the order p");
    }
    this.from = source.atoms;
    this.to = target.atoms;
    int nodeCount = from.length + to.length;
    this.parent = new int[nodeCount];
    this.flow = new BigInteger[nodeCount];
    this.potential = new BigInteger[nodeCount];
    this.roundedPotential = new double[nodeCount];
    this.remaining = new BigInteger[nodeCount];
    this.totalMass = initializeMasses(source.toIntegers(), target.toIntegers());
    buildTree(start);
  }

  /** One side's masses as they were given, and the indices of the positive ones. */
  @SuppressWarnings("ArrayRecordComponent")
  record GivenMasses(double[] masses, int[] atoms) {
    private List<BigInteger> toIntegers() {
      double[] positive = Vectors.select(masses, atoms);
      int scale = FixedPoint.findScale(Arrays.stream(positive).min().orElseThrow());
      return Arrays.stream(positive).mapToObj(mass -> FixedPoint.fromDouble(mass, scale)).toList();
    }
  }

  /** Multiplies each side by the other's total, which balances them exactly; returns the total. */
  private BigInteger initializeMasses(List<BigInteger> supplies, List<BigInteger> demands) {
    BigInteger supplyTotal = supplies.stream().reduce(BigInteger.ZERO, BigInteger::add);
    BigInteger demandTotal = demands.stream().reduce(BigInteger.ZERO, BigInteger::add);
    Arrays.setAll(
        remaining,
        node ->
            node < from.length
                ? supplies.get(node).multiply(demandTotal).shiftLeft(PERTURBATION_BITS)
                : demands
                    .get(node - from.length)
                    .multiply(supplyTotal)
                    .shiftLeft(PERTURBATION_BITS)
                    .setBit(0));
    remaining[0] = remaining[0].add(BigInteger.valueOf(to.length));
    return supplyTotal.multiply(demandTotal);
  }

  private void buildTree(Plan start) {
    Arrays.fill(parent, -1);
    int[] sourceNodes = new int[costs.sources()];
    int[] targetNodes = new int[costs.targets()];
    Arrays.fill(sourceNodes, -1);
    Arrays.fill(targetNodes, -1);
    IntStream.range(0, from.length).forEach(node -> sourceNodes[from[node]] = node);
    IntStream.range(0, to.length).forEach(k -> targetNodes[to[k]] = from.length + k);
    for (Transport.Move move : start) {
      if (sourceNodes[move.source()] >= 0 && targetNodes[move.target()] >= 0) {
        saturate(sourceNodes[move.source()], targetNodes[move.target()]);
      }
    }
    for (int source = 0, target = from.length; source < from.length && target < parent.length; ) {
      saturate(source, target);
      source += remaining[source].signum() == 0 ? 1 : 0;
      target += remaining[target].signum() == 0 ? 1 : 0;
    }
    computePotentials();
  }

  /** Moves as much as both nodes have left. The node that is exhausted becomes the child. */
  private void saturate(int source, int target) {
    BigInteger mass = remaining[source].min(remaining[target]);
    if (mass.signum() > 0) {
      remaining[source] = remaining[source].subtract(mass);
      remaining[target] = remaining[target].subtract(mass);
      int child = remaining[source].signum() == 0 ? source : target;
      parent[child] = source + target - child;
      flow[child] = mass;
    }
  }

  /** Computes the potential of every node that has none. */
  private void computePotentials() {
    int[] stack = new int[parent.length];
    for (int start = 0; start < parent.length; start++) {
      int depth = 0;
      for (int node = start; node >= 0 && potential[node] == null; node = parent[node]) {
        stack[depth++] = node;
      }
      while (depth > 0) {
        int node = stack[--depth];
        potential[node] =
            parent[node] < 0
                ? BigInteger.ZERO
                : getCost(node, parent[node]).subtract(potential[parent[node]]);
        roundedPotential[node] = FixedPoint.toDouble(potential[node], costScale);
      }
    }
  }

  private BigInteger getCost(int node, int other) {
    return costs.toFixedPoint(
        from[Math.min(node, other)], to[Math.max(node, other) - from.length], costScale);
  }

  /** Pivots until no reduced cost is below minus half of the accuracy times the cost. */
  void solve() {
    double[] row = new double[costs.targets()];
    for (boolean pivoted = true; pivoted; ) {
      pivoted = false;
      BigInteger threshold =
          computeCost()
              .abs()
              .divide(totalMass)
              .shiftRight(1 - Math.getExponent(Certificate.ACCURACY))
              .negate();
      for (int source = 0; source < from.length; source++) {
        Parallel.checkInterrupted();
        costs.row(from[source], row);
        if (potential[source].abs().bitLength() > threshold.bitLength() + MAX_OFFSET_BITS) {
          shiftPotentials(potential[source]);
        }
        int target = findEnteringArc(source, row, threshold);
        if (target >= 0) {
          pivot(source, target);
          pivoted = true;
        }
      }
    }
  }

  /** Moves a constant from the sources to the targets, which changes no reduced cost. */
  private void shiftPotentials(BigInteger offset) {
    for (int node = 0; node < potential.length; node++) {
      potential[node] = potential[node].add(node < from.length ? offset.negate() : offset);
      roundedPotential[node] = FixedPoint.toDouble(potential[node], costScale);
    }
  }

  private BigInteger getFlow(int node) {
    return flow[node].shiftRight(PERTURBATION_BITS - 1).add(BigInteger.ONE).shiftRight(1);
  }

  /** Returns the cost of the flow without its rounding residuals, times the total mass. */
  private BigInteger computeCost() {
    BigInteger residual = totalMass.shiftLeft(Math.getExponent(Plan.MASS_ROUNDING));
    return IntStream.range(0, parent.length)
        .filter(node -> parent[node] >= 0 && getFlow(node).compareTo(residual) > 0)
        .mapToObj(node -> getFlow(node).multiply(getCost(node, parent[node])))
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  /** Returns the target of the source's least reduced cost below {@code threshold}, or -1. */
  private int findEnteringArc(int source, double[] row, BigInteger threshold) {
    int best = -1;
    BigInteger minimum = threshold;
    double roundedMinimum = 0;
    double underflowError = costs.boundUnderflowError();
    for (int target = from.length; target < parent.length; target++) {
      double cost = row[to[target - from.length]];
      double atSource = roundedPotential[source];
      double atTarget = roundedPotential[target];
      double error = FILTER_MARGIN * (Math.abs(cost) + Math.abs(atSource) + Math.abs(atTarget));
      if (cost - atSource - atTarget - error - underflowError < roundedMinimum) {
        BigInteger reduced =
            getCost(source, target).subtract(potential[source].add(potential[target]));
        if (reduced.compareTo(minimum) < 0) {
          minimum = reduced;
          roundedMinimum = FixedPoint.toDouble(reduced, costScale);
          best = target;
        }
      }
    }
    return best;
  }

  private void pivot(int source, int target) {
    List<Integer> sourcePath = findPathToRoot(source);
    List<Integer> targetPath = findPathToRoot(target);
    while (!sourcePath.isEmpty()
        && !targetPath.isEmpty()
        && sourcePath.getLast().equals(targetPath.getLast())) {
      sourcePath.removeLast();
      targetPath.removeLast();
    }
    // The graph is bipartite, so the arcs that lose flow are those at even indices of a path.
    List<List<Integer>> paths = List.of(sourcePath, targetPath);
    int leaving =
        paths.stream()
            .flatMap(
                path -> IntStream.iterate(0, k -> k < path.size(), k -> k + 2).mapToObj(path::get))
            .min(Comparator.comparing(node -> flow[node]))
            .orElseThrow();
    BigInteger step = flow[leaving];
    for (List<Integer> path : paths) {
      for (int k = 0; k < path.size(); k++) {
        flow[path.get(k)] = flow[path.get(k)].add(k % 2 == 0 ? step.negate() : step);
      }
    }
    int top = sourcePath.contains(leaving) ? source : target;
    int newParent = source + target - top;
    BigInteger newFlow = step;
    for (int node = top; newParent != leaving; ) {
      int oldParent = parent[node];
      BigInteger oldFlow = flow[node];
      parent[node] = newParent;
      flow[node] = newFlow;
      newParent = node;
      newFlow = oldFlow;
      node = oldParent;
    }
    clearSubtreePotentials(top);
    computePotentials();
  }

  private List<Integer> findPathToRoot(int start) {
    List<Integer> path = new ArrayList<>();
    for (int node = start; node >= 0; node = parent[node]) {
      path.add(node);
    }
    return path;
  }

  @SuppressWarnings("NullAway")
  private void clearSubtreePotentials(int top) {
    boolean[] visited = new boolean[parent.length];
    visited[top] = true;
    potential[top] = null;
    for (int start = 0; start < parent.length; start++) {
      int ancestor = start;
      while (ancestor >= 0 && !visited[ancestor]) {
        ancestor = parent[ancestor];
      }
      boolean inSubtree = ancestor >= 0 && potential[ancestor] == null;
      for (int node = start; node != ancestor; node = parent[node]) {
        visited[node] = true;
        potential[node] = inSubtree ? null : potential[node];
      }
    }
  }

  /** Returns the arcs of the basis, with masses that sum to one. */
  Plan getPlan() {
    Plan plan = new Plan(parent.length);
    int scale = totalMass.bitLength();
    double total = FixedPoint.toDouble(totalMass, scale);
    for (int node = 0; node < parent.length; node++) {
      if (parent[node] >= 0) {
        plan.append(
            from[Math.min(node, parent[node])],
            to[Math.max(node, parent[node]) - from.length],
            FixedPoint.toDouble(getFlow(node), scale) / total);
      }
    }
    return plan;
  }

  double[] getSourcePotential() {
    return Arrays.copyOf(roundedPotential, from.length);
  }

  double[] getTargetPotential() {
    return Arrays.copyOfRange(roundedPotential, from.length, parent.length);
  }
}
