package dev.wasserstein.measure;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import java.util.List;

/**
 * A fixed, ordered set of points in Euclidean space, on which measures place their mass. Points may
 * repeat. Supports are immutable and compare by value.
 */
public sealed interface Support permits Grid, PointSet {
  /** The most coordinates, points times dimensions, that a support can have. */
  int MAX_COORDINATES = 1 << 28;

  /**
   * Returns the support with the given points, one a row.
   *
   * @throws IllegalArgumentException if there are no points, their dimensions differ, or a
   *     coordinate is not finite
   */
  static Support of(double[][] points) {
    require(points.length > 0, "measure has no atoms: the list of points is empty");
    int dimension = points[0].length;
    PointSet.checkSize(points.length, dimension);
    double[] coordinates = new double[points.length * dimension];
    for (int i = 0; i < points.length; i++) {
      if (points[i].length != dimension) {
        throw createIllegalArgument(
            "dimensions differ: point %d has %d coordinates, but point 0 has %d",
            i, points[i].length, dimension);
      }
      System.arraycopy(points[i], 0, coordinates, i * dimension, dimension);
    }
    return new PointSet(coordinates, dimension);
  }

  /** Returns the support whose points stand one after another in {@code coordinates}. */
  static Support of(double[] coordinates, int dimension) {
    require(coordinates.length > 0, "measure has no atoms: the list of points is empty");
    require(
        dimension > 0 && coordinates.length % dimension == 0,
        "%d coordinates do not make points of dimension %d",
        coordinates.length,
        dimension);
    int points = coordinates.length / dimension;
    PointSet.checkSize(points, dimension);
    return new PointSet(coordinates.clone(), dimension);
  }

  /** Returns the centres of the bins between increasing edges, one fewer than the edges. */
  static Support ofEdges(double... edges) {
    return ofEdges(edges, AxisTransform.identity());
  }

  /**
   * Returns the centres of the bins between increasing edges, on another scale. With {@link
   * AxisTransform#log}, each point is the logarithm of its bin's geometric centre.
   */
  static Support ofEdges(double[] edges, AxisTransform scale) {
    require(edges.length >= 2, "a bin needs two edges, but there are %d", edges.length);
    double[] centres = new double[edges.length - 1];
    for (int i = 0; i < centres.length; i++) {
      require(
          edges[i] < edges[i + 1] && Double.isFinite(edges[i + 1] - edges[i]),
          "edges must be finite and increase, but bin %d runs from %s to %s",
          i,
          edges[i],
          edges[i + 1]);
      centres[i] = scale.apply(edges[i]) / 2 + scale.apply(edges[i + 1]) / 2;
    }
    return of(centres, 1);
  }

  /**
   * Returns the transforms that gave these coordinates, one for each axis, or an empty list if they
   * are raw. They play no part in equality.
   */
  default List<AxisTransform> axisTransforms() {
    return List.of();
  }

  /**
   * Returns the same points, marked as the result of {@code transforms}; an empty list marks them
   * as raw.
   */
  default Support markTransformed(List<AxisTransform> transforms) {
    require(
        transforms.isEmpty() || transforms.size() == dimension(),
        "there are %d transforms for %d axes",
        transforms.size(),
        dimension());
    return transforms.equals(axisTransforms())
        ? this
        : new PointSet(coordinates(), dimension(), transforms);
  }

  /** Returns the number of points. */
  int size();

  /** Returns the number of coordinates of each point. */
  int dimension();

  /** Returns one coordinate of one point. */
  double coordinate(int index, int axis);

  /** Returns a copy of one point. */
  default double[] point(int index) {
    double[] point = new double[dimension()];
    for (int axis = 0; axis < point.length; axis++) {
      point[axis] = coordinate(index, axis);
    }
    return point;
  }

  /** Returns a copy of all coordinates, one point after another. */
  double[] coordinates();
}
