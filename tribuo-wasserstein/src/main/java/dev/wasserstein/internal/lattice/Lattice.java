package dev.wasserstein.internal.lattice;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A grid of two or three axes that holds a box with room for the standard Gaussian around it. */
final class Lattice {
  /** The Gaussian's reach in standard deviations; under 1e-6 of its mass lies beyond. */
  private static final double REACH = 5.25;

  private final double spacing;
  private final Stencil stencil;
  private final long[] firstNodes;
  private final Grid grid;

  /** {@code extraVariance}, in squared spacings, widens the Gaussian. */
  Lattice(Box box, double spacing, double extraVariance) {
    this.spacing = spacing;
    this.stencil =
        new Stencil(1 / (spacing * spacing) + extraVariance, (int) Math.ceil(REACH / spacing));
    firstNodes = new long[box.dimension()];
    Arrays.setAll(firstNodes, axis -> stencil.first(box.low(axis) / spacing));
    int[] shape = new int[box.dimension()];
    Arrays.setAll(shape, axis -> firstNode(box.high(axis), axis) + stencil.width());
    double[] spacings = new double[shape.length];
    Arrays.fill(spacings, spacing);
    grid = Grid.of(shape).withSpacing(spacings);
  }

  /** Returns about how many nodes the lattice would have, without building it. */
  static double size(Box box, double spacing) {
    return sides(box, spacing).reduce(1, (size, side) -> size * side);
  }

  /** Returns about how many nodes each axis would have. */
  static DoubleStream sides(Box box, double spacing) {
    return IntStream.range(0, box.dimension())
        .mapToDouble(axis -> (box.length(axis) + 2 * REACH) / spacing + 2);
  }

  /** Returns the nodes, moved so that the first is at zero. */
  Grid grid() {
    return grid;
  }

  /** Returns the mass of the smoothed measure at each node. */
  double[] smooth(Measure mu) {
    double[] masses = new double[grid.size()];
    forLines(
        mu,
        (point, node, factor, weights) -> {
          double mass = factor * mu.mass(point);
          for (int k = 0; k < weights.length; k++) {
            masses[node + k] += mass * weights[k];
          }
        });
    return masses;
  }

  /** Returns the convolution, at each point of a measure, of a function given on the nodes. */
  double[] convolve(double[] function, Measure mu) {
    double[] values = new double[mu.size()];
    forLines(
        mu,
        (point, node, factor, weights) -> {
          for (int k = 0; k < weights.length; k++) {
            values[point] += factor * weights[k] * function[node + k];
          }
        });
    return values;
  }

  /** Receives one line along the last axis of a point's stencil: factor × weights from a node. */
  @FunctionalInterface
  private interface LineConsumer {
    void accept(int point, int node, double factor, double[] weights);
  }

  private void forLines(Measure mu, LineConsumer consumer) {
    int last = grid.dimension() - 1;
    double[][] weights = new double[last + 1][stencil.width()];
    double[] planes = last == 2 ? weights[0] : new double[] {1};
    for (int point = 0; point < mu.size(); point++) {
      Parallel.checkInterrupted();
      int corner = 0;
      for (int axis = 0; axis <= last; axis++) {
        double coordinate = mu.support().coordinate(point, axis);
        stencil.weights(coordinate / spacing, weights[axis]);
        corner += firstNode(coordinate, axis) * grid.stride(axis);
      }
      for (int plane = 0; plane < planes.length; plane++) {
        for (int line = 0; line < stencil.width(); line++) {
          int node = corner + plane * grid.stride(0) + line * grid.stride(last - 1);
          consumer.accept(point, node, planes[plane] * weights[last - 1][line], weights[last]);
        }
      }
    }
  }

  private int firstNode(double coordinate, int axis) {
    return (int) (stencil.first(coordinate / spacing) - firstNodes[axis]);
  }
}
