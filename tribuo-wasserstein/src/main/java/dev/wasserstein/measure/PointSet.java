package dev.wasserstein.measure;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A support with no structure: its points are listed. */
final class PointSet implements Support {
  private final double[] coordinates;
  private final int dimension;
  private final int size;
  private final List<AxisTransform> transforms;

  /** Takes ownership of {@code coordinates}. */
  PointSet(double[] coordinates, int dimension) {
    this(coordinates, dimension, List.of());
  }

  PointSet(double[] coordinates, int dimension, List<AxisTransform> transforms) {
    for (int i = 0; i < coordinates.length; i++) {
      if (!Double.isFinite(coordinates[i])) {
        throw createIllegalArgument(
            "coordinate is not finite: %s at point %d, axis %d",
            coordinates[i], i / dimension, i % dimension);
      }
      coordinates[i] += 0.0; // Negative zero would make equal supports compare unequal.
    }
    this.coordinates = coordinates;
    this.dimension = dimension;
    this.transforms = List.copyOf(transforms);
    this.size = coordinates.length / dimension;
  }

  static void checkSize(double points, int dimension) {
    require(dimension > 0, "a point needs at least one coordinate");
    require(
        points * dimension <= MAX_COORDINATES,
        "%.0f points of dimension %d exceed the limit of %d coordinates",
        points,
        dimension,
        MAX_COORDINATES);
  }

  @Override
  public List<AxisTransform> axisTransforms() {
    return transforms;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int dimension() {
    return dimension;
  }

  @Override
  public double coordinate(int index, int axis) {
    return coordinates[
        Objects.checkIndex(index, size) * dimension + Objects.checkIndex(axis, dimension)];
  }

  @Override
  public double[] coordinates() {
    return coordinates.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof PointSet that
            && dimension == that.dimension
            && Arrays.equals(coordinates, that.coordinates));
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(coordinates) + dimension;
  }

  @Override
  public String toString() {
    return size() + " points of dimension " + dimension;
  }
}
