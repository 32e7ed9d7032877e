package dev.wasserstein.internal.lattice;

import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A measure on the line convolved with the standard Gaussian, as a density that is constant on the
 * cells of a lattice. Only cells near a point are stored, so gaps cost nothing.
 */
final class LineDensity {
  /** The Gaussian's mass beyond this many standard deviations is below rounding. */
  static final double REACH = 8.25;

  final double[] centres;
  final double[] masses;
  final double spacing;

  private final Stencil stencil;

  /** The points, in lattice steps. */
  private final double[] points;

  /** For each point, the first stored cell of its stencil. */
  private final int[] firstCells;

  LineDensity(Measure mu, int cellsPerUnit) {
    spacing = 1.0 / cellsPerUnit;
    // Spreading mass over a cell adds the variance 1/12. Leaving that out of the Gaussian cancels
    // the error of second order in the spacing.
    stencil =
        new Stencil(cellsPerUnit * cellsPerUnit - 1.0 / 12, (int) Math.ceil(REACH * cellsPerUnit));
    points = Arrays.stream(mu.support().coordinates()).map(x -> x * cellsPerUnit).toArray();
    firstCells = new int[points.length];
    int cells = numberCells();
    centres = new double[cells];
    masses = new double[cells];
    double[] weights = new double[stencil.width()];
    for (int i = 0; i < points.length; i++) {
      stencil.weights(points[i], weights);
      double mass = mu.mass(i);
      int first = firstCells[i];
      double position = (double) stencil.first(points[i]);
      for (int k = 0; k < weights.length; k++) {
        masses[first + k] += mass * weights[k];
        centres[first + k] = (position + k) * spacing;
      }
    }
  }

  /** Fills {@link #firstCells} and returns the number of cells. */
  private int numberCells() {
    int[] order =
        IntStream.range(0, points.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> points[i]))
            .mapToInt(Integer::intValue)
            .toArray();
    for (int rank = 1; rank < order.length; rank++) {
      long step = stencil.first(points[order[rank]]) - stencil.first(points[order[rank - 1]]);
      firstCells[order[rank]] = firstCells[order[rank - 1]] + (int) Math.min(step, stencil.width());
    }
    return firstCells[order[order.length - 1]] + stencil.width();
  }

  /** Returns the convolution, at each point, of a function given on the cells. */
  double[] convolve(double[] function) {
    double[] values = new double[points.length];
    double[] weights = new double[stencil.width()];
    for (int i = 0; i < points.length; i++) {
      stencil.weights(points[i], weights);
      for (int k = 0; k < weights.length; k++) {
        values[i] += weights[k] * function[firstCells[i] + k];
      }
    }
    return values;
  }
}
