package dev.wasserstein.internal.search;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.simplex.Marginal;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.stream.IntStream;

/** The atoms of positive mass of a measure, by index in its support. Immutable. */
public final class SparseMeasure {
  final Support support;
  final int[] indices;

  /** As given, so that the solver sees proportional measures as equal. */
  final double[] givenMasses;

  private final double scale;
  private final double scaledTotal;

  private SparseMeasure(
      Support support, int[] indices, double[] givenMasses, double scale, double scaledTotal) {
    this.support = support;
    this.indices = indices;
    this.givenMasses = givenMasses;
    this.scale = scale;
    this.scaledTotal = scaledTotal;
  }

  /**
   * Converts a measure. If its support equals {@code shared}, the result refers to that instance.
   */
  static SparseMeasure of(Measure measure, Support shared) {
    Measures.requireSameCoordinates(measure.support(), shared);
    if (measure.dimension() != shared.dimension()) {
      throw createIllegalArgument(
          "dimensions differ: the measure has %d, but the index has %d",
          measure.dimension(), shared.dimension());
    }
    Support support = measure.support().equals(shared) ? shared : measure.support();
    SparseMeasure[] result = new SparseMeasure[1];
    measure.writeMasses((masses, sparseIndices, scale, total) -> {
      int[] indices =
          sparseIndices != null
              ? sparseIndices.clone()
              : IntStream.range(0, masses.length).filter(i -> masses[i] > 0).toArray();
      Marginal.checkSize(indices.length);
      result[0] =
          new SparseMeasure(support, indices, Vectors.select(masses, indices), scale, total);
    });
    return result[0];
  }

  int size() {
    return indices.length;
  }

  /** Returns the normalized mass of one atom. */
  double getMass(int atom) {
    return givenMasses[atom] * scale / scaledTotal;
  }

  double[] computeMasses() {
    double[] masses = new double[size()];
    for (int atom = 0; atom < masses.length; atom++) {
      masses[atom] = getMass(atom);
    }
    return masses;
  }

  /** Returns the integral of a function that has a value at each point of the support. */
  double integrate(double[] values) {
    double even =
        size() % 2 == 1 ? givenMasses[size() - 1] * scale * values[indices[size() - 1]] : 0;
    double odd = 0;
    for (int atom = 0; atom + 1 < indices.length; atom += 2) {
      even += givenMasses[atom] * scale * values[indices[atom]];
      odd += givenMasses[atom + 1] * scale * values[indices[atom + 1]];
    }
    return (even + odd) / scaledTotal;
  }

  /** Returns the atoms' coordinates. */
  Points toPoints() {
    double[][] axes = new double[support.dimension()][size()];
    for (int axis = 0; axis < axes.length; axis++) {
      for (int atom = 0; atom < indices.length; atom++) {
        axes[axis][atom] = support.coordinate(indices[atom], axis);
      }
    }
    return new Points(axes);
  }

  /** Returns the measure on its whole support. */
  public Measure toMeasure() {
    double[] masses = new double[support.size()];
    Vectors.scatter(givenMasses, indices, masses);
    return Measure.on(support, masses);
  }

  /**
   * Returns the measure on a subset of its support, given by ascending indices that include every
   * atom.
   */
  Measure restrictTo(int[] subset) {
    int dimension = support.dimension();
    double[] coordinates = new double[subset.length * dimension];
    double[] masses = new double[subset.length];
    for (int point = 0, atom = 0; point < subset.length; point++) {
      for (int axis = 0; axis < dimension; axis++) {
        coordinates[point * dimension + axis] = support.coordinate(subset[point], axis);
      }
      if (atom < indices.length && indices[atom] == subset[point]) {
        masses[point] = givenMasses[atom++];
      }
    }
    return Measure.on(Support.of(coordinates, dimension), masses);
  }
}
