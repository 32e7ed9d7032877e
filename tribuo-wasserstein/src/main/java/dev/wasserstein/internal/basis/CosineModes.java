package dev.wasserstein.internal.basis;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/**
 * The smoothest functions on a support: products of cosines, each divided by its frequency, so that
 * all are about equally steep and their integrals move as the Wasserstein distance does. A cosine
 * runs over the ranks of an axis's coordinates, so bins on a log scale are resolved as well as even
 * ones.
 */
final class CosineModes {
  /** By axis and point: the rank of the coordinate among the axis's distinct values. */
  private final int[][] ranks;

  private final int[] levels;
  private final double[] extents;

  private CosineModes(Support support) {
    int dimension = support.dimension();
    this.ranks = new int[dimension][support.size()];
    this.levels = new int[dimension];
    this.extents = new double[dimension];
    for (int a = 0; a < dimension; a++) {
      int axis = a;
      double[] values =
          IntStream.range(0, support.size())
              .mapToDouble(i -> support.coordinate(i, axis) + 0.0)
              .toArray();
      double[] distinct = Arrays.stream(values).sorted().distinct().toArray();
      Arrays.setAll(ranks[axis], i -> Arrays.binarySearch(distinct, values[i]));
      levels[axis] = distinct.length;
      extents[axis] = support instanceof Grid grid ? grid.spacing(axis) * grid.length(axis) : 1;
    }
  }

  /** Returns at most {@code count} modes, one a row. The constant is not among them. */
  static DMatrixRMaj lowest(Support support, int count) {
    CosineModes modes = new CosineModes(support);
    List<int[]> waves = modes.waves(count);
    return Matrices.ofRows(waves.size(), support.size(), row -> modes.values(waves.get(row)));
  }

  /**
   * Each wave has one parent, the same with its last non-zero entry lowered, so none comes twice.
   */
  private List<int[]> waves(int count) {
    PriorityQueue<int[]> next = new PriorityQueue<>(Comparator.comparingDouble(this::frequency));
    next.add(new int[levels.length]);
    List<int[]> waves = new ArrayList<>();
    while (waves.size() <= count && !next.isEmpty()) {
      int[] wave = next.remove();
      waves.add(wave);
      for (int axis = levels.length - 1; axis >= 0; axis--) {
        if (wave[axis] + 1 < levels[axis]) {
          int[] child = wave.clone();
          child[axis]++;
          next.add(child);
        }
        if (wave[axis] > 0) {
          break;
        }
      }
    }
    return waves.subList(1, waves.size());
  }

  private double frequency(int[] wave) {
    return Math.sqrt(
        IntStream.range(0, wave.length)
            .mapToDouble(axis -> Math.pow(wave[axis] / extents[axis], 2))
            .sum());
  }

  private double[] values(int[] wave) {
    double[] values = new double[ranks[0].length];
    Arrays.fill(values, 1 / frequency(wave));
    for (int axis = 0; axis < wave.length; axis++) {
      double step = Math.PI * wave[axis] / levels[axis];
      for (int point = 0; point < values.length && wave[axis] > 0; point++) {
        values[point] *= Math.sqrt(2) * Math.cos(step * (ranks[axis][point] + 0.5));
      }
    }
    return values;
  }
}
