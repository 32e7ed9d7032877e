package dev.wasserstein.transport;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The optimal cost by successive shortest paths in exact arithmetic, with no solver code. */
final class RationalOracle {
  private RationalOracle() {}

  static BigDecimal computeCost(
      BigDecimal[][] costs, double[] sourceMasses, double[] targetMasses) {
    BigDecimal sourceTotal = sum(sourceMasses);
    BigDecimal targetTotal = sum(targetMasses);
    BigDecimal[] supplies = scale(sourceMasses, targetTotal);
    BigDecimal[] demands = scale(targetMasses, sourceTotal);
    BigDecimal[][] flow = new BigDecimal[supplies.length][demands.length];
    Stream.of(flow).forEach(row -> Arrays.fill(row, BigDecimal.ZERO));
    BigDecimal total = BigDecimal.ZERO;
    for (int source = 0; source < supplies.length; source++) {
      while (supplies[source].signum() > 0) {
        total = total.add(augment(costs, flow, supplies, demands, source));
      }
    }
    return total.divide(sourceTotal.multiply(targetTotal), MathContext.DECIMAL64);
  }

  /** Sends mass along a shortest residual path (Bellman-Ford), and returns the added cost. */
  private static BigDecimal augment(
      BigDecimal[][] costs,
      BigDecimal[][] flow,
      BigDecimal[] supplies,
      BigDecimal[] demands,
      int start) {
    BigDecimal[] toSource = new BigDecimal[supplies.length];
    BigDecimal[] toTarget = new BigDecimal[demands.length];
    int[] previousTarget = new int[supplies.length];
    int[] previousSource = new int[demands.length];
    toSource[start] = BigDecimal.ZERO;
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = 0; i < supplies.length; i++) {
        for (int j = 0; j < demands.length; j++) {
          if (toSource[i] != null && isShorter(toSource[i].add(costs[i][j]), toTarget[j])) {
            toTarget[j] = toSource[i].add(costs[i][j]);
            previousSource[j] = i;
            changed = true;
          }
          if (toTarget[j] != null
              && flow[i][j].signum() > 0
              && isShorter(toTarget[j].subtract(costs[i][j]), toSource[i])) {
            toSource[i] = toTarget[j].subtract(costs[i][j]);
            previousTarget[i] = j;
            changed = true;
          }
        }
      }
    }
    int end =
        IntStream.range(0, demands.length)
            .filter(j -> demands[j].signum() > 0)
            .boxed()
            .min(Comparator.comparing(j -> toTarget[j]))
            .orElseThrow();
    BigDecimal mass = supplies[start].min(demands[end]);
    for (int i = previousSource[end]; i != start; i = previousSource[previousTarget[i]]) {
      mass = mass.min(flow[i][previousTarget[i]]);
    }
    for (int j = end; ; j = previousTarget[previousSource[j]]) {
      int i = previousSource[j];
      flow[i][j] = flow[i][j].add(mass);
      if (i == start) {
        break;
      }
      flow[i][previousTarget[i]] = flow[i][previousTarget[i]].subtract(mass);
    }
    supplies[start] = supplies[start].subtract(mass);
    demands[end] = demands[end].subtract(mass);
    return mass.multiply(toTarget[end]);
  }

  private static boolean isShorter(BigDecimal length, BigDecimal known) {
    return known == null || length.compareTo(known) < 0;
  }

  private static BigDecimal sum(double[] values) {
    return Arrays.stream(values).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static BigDecimal[] scale(double[] values, BigDecimal factor) {
    return Arrays.stream(values)
        .mapToObj(BigDecimal::new)
        .map(factor::multiply)
        .toArray(BigDecimal[]::new);
  }
}
