package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Differences on an irregular support: the slope of a plane fitted to the nearest points, weighted
 * towards the close ones on the chosen side. It is exact for linear functions, and on a line it is
 * close to the difference with the next bin.
 */
final class NeighbourDifferences extends Differences {
  /** The far side still counts a little, for points at the edge of the support. */
  private static final double FAR_SIDE_WEIGHT = 1e-3;

  private final double[] coordinates;

  /** The spread of each axis, so that its unit does not decide which points are near. */
  private final double[] units;

  private final List<Stencil> stencils;

  /** Row {@code 2·axis} of the weights is the upper side, and the next row the lower. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Stencil(int[] neighbours, DMatrixRMaj weights) {}

  NeighbourDifferences(Support support) {
    super(support);
    double[] ones = new double[support.size()];
    Arrays.fill(ones, 1);
    this.coordinates = support.coordinates();
    this.units =
        Arrays.stream(Measure.on(support, ones).spread()).map(s -> s > 0 ? s : 1).toArray();
    this.stencils = Parallel.map(support.size(), this::stencil);
  }

  @Override
  public void terms(int point, int axis, int side, double factor, Term action) {
    Stencil stencil = stencils.get(point);
    for (int i = 0; i < stencil.neighbours.length; i++) {
      double weight = factor * stencil.weights.get(2 * axis + (side > 0 ? 0 : 1), i);
      action.accept(stencil.neighbours[i], weight);
      action.accept(point, -weight);
    }
  }

  private Stencil stencil(int point) {
    int[] neighbours = nearest(point, 4 * units.length + 2);
    DMatrixRMaj weights = new DMatrixRMaj(2 * units.length, neighbours.length);
    for (int row = 0; row < weights.numRows && neighbours.length > 0; row++) {
      int axis = row / 2;
      DMatrixRMaj emphasis = new DMatrixRMaj(neighbours.length, neighbours.length);
      DMatrixRMaj offsets = new DMatrixRMaj(neighbours.length, units.length);
      for (int i = 0; i < neighbours.length; i++) {
        boolean farSide = offset(point, neighbours[i], axis) * (row % 2 == 0 ? 1 : -1) < 0;
        emphasis.set(
            i,
            i,
            (farSide ? FAR_SIDE_WEIGHT : 1) / Math.pow(squaredDistance(point, neighbours[i]), 1.5));
        for (int other = 0; other < units.length; other++) {
          offsets.set(i, other, offset(point, neighbours[i], other));
        }
      }
      DMatrixRMaj inverse = new DMatrixRMaj(units.length, neighbours.length);
      CommonOps_DDRM.pinv(Gemm.NN.multiply(emphasis, offsets), inverse);
      for (int i = 0; i < neighbours.length; i++) {
        weights.set(row, i, inverse.get(axis, i) * emphasis.get(i, i) / units[axis]);
      }
    }
    return new Stencil(neighbours, weights);
  }

  private int[] nearest(int point, int count) {
    PriorityQueue<Integer> farthestFirst =
        new PriorityQueue<>(Comparator.comparingDouble(other -> -squaredDistance(point, other)));
    double bound = Double.POSITIVE_INFINITY;
    for (int other = 0; other < support.size(); other++) {
      double distance = squaredDistance(point, other);
      if (distance > 0 && distance < bound) {
        farthestFirst.add(other);
        if (farthestFirst.size() > count) {
          bound = squaredDistance(point, farthestFirst.remove());
        }
      }
    }
    return farthestFirst.stream().mapToInt(Integer::intValue).toArray();
  }

  private double squaredDistance(int point, int other) {
    double sum = 0;
    for (int axis = 0; axis < units.length; axis++) {
      double offset = offset(point, other, axis);
      sum += offset * offset;
    }
    return sum;
  }

  private double offset(int point, int other, int axis) {
    return (coordinates[other * units.length + axis] - coordinates[point * units.length + axis])
        / units[axis];
  }
}
