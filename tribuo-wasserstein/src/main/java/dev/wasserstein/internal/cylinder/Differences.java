package dev.wasserstein.internal.cylinder;

import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Support;

/**
 * The gradient of a function that is known only on a fixed support. Each partial derivative has two
 * estimates, one from each side of the point. The gradient is their mean, and the energy is the
 * mean of their squares: the square of a central difference would give a checkerboard no energy.
 */
public abstract sealed class Differences permits GridDifferences, NeighbourDifferences {
  final Support support;

  Differences(Support support) {
    this.support = support;
  }

  /** One term of a difference formula. */
  @FunctionalInterface
  public interface Term {
    /** Receives the weight of the function's value at one point. */
    void accept(int point, double weight);
  }

  /** Returns the differences on a support. */
  public static Differences on(Support support) {
    return support instanceof Grid grid
        ? new GridDifferences(grid)
        : new NeighbourDifferences(support);
  }

  /** Gives the terms of one estimate, times {@code factor}; {@code side} is 1 or -1. */
  public abstract void terms(int point, int axis, int side, double factor, Term action);

  /** Gives the terms of a sample's derivative. */
  public void terms(DerivativeSample sample, Term action) {
    for (int axis = 0; axis < support.dimension(); axis++) {
      if (sample.signs()[axis] != 0) {
        terms(sample.point(), axis, sample.sides()[axis], sample.signs()[axis], action);
      }
    }
  }

  /** Returns the gradient of a function at each point. */
  public double[][] gradient(double[] values) {
    double[][] gradient = new double[support.size()][support.dimension()];
    for (int point = 0; point < gradient.length; point++) {
      for (int axis = 0; axis < support.dimension(); axis++) {
        gradient[point][axis] =
            (slope(values, point, axis, 1) + slope(values, point, axis, -1)) / 2;
      }
    }
    return gradient;
  }

  /** Returns the energy density of a function at each point. */
  public double[] squaredSlopes(double[] values) {
    double[] squares = new double[support.size()];
    for (int point = 0; point < squares.length; point++) {
      for (int axis = 0; axis < support.dimension(); axis++) {
        squares[point] +=
            (Math.pow(slope(values, point, axis, 1), 2)
                    + Math.pow(slope(values, point, axis, -1), 2))
                / 2;
      }
    }
    return squares;
  }

  private double slope(double[] values, int point, int axis, int side) {
    double[] sum = {0};
    terms(point, axis, side, 1, (other, weight) -> sum[0] += weight * values[other]);
    return sum[0];
  }
}
