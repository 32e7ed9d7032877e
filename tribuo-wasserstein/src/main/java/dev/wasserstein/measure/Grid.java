package dev.wasserstein.measure;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A regular grid of any rank, such as the pixels of an image. Points are in row-major order: the
 * last axis varies fastest.
 */
public final class Grid implements Support {
  private final int[] shape;
  private final double[] spacing;
  private final double[] origin;
  private final int[] strides;

  private Grid(int[] shape, double[] spacing, double[] origin) {
    this.shape = shape;
    this.spacing = spacing;
    this.origin = origin;
    this.strides = new int[shape.length];
    int stride = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      Checks.positive("the spacing of axis " + axis, spacing[axis]);
      require(
          Double.isFinite(origin[axis] + spacing[axis] * (shape[axis] - 1)),
          "coordinate is not finite: axis %d has origin %s and spacing %s",
          axis,
          origin[axis],
          spacing[axis]);
      strides[axis] = stride;
      stride *= shape[axis];
    }
  }

  /**
   * Returns the grid with the given number of points on each axis, unit spacing and origin zero.
   */
  public static Grid of(int... shape) {
    double points = 1;
    for (int axis = 0; axis < shape.length; axis++) {
      points *= Checks.atLeast("the length of axis " + axis, shape[axis], 1);
    }
    PointSet.checkSize(points, shape.length);
    double[] spacing = new double[shape.length];
    Arrays.fill(spacing, 1);
    return new Grid(shape.clone(), spacing, new double[shape.length]);
  }

  /** Returns this grid with the given distance between neighbours on each axis. */
  public Grid withSpacing(double... spacing) {
    return new Grid(shape, onePerAxis("spacing", spacing), origin);
  }

  /** Returns this grid with its first point at {@code origin}. */
  public Grid withOrigin(double... origin) {
    return new Grid(shape, spacing, onePerAxis("origin", origin));
  }

  private double[] onePerAxis(String name, double[] values) {
    require(
        values.length == shape.length,
        "the %s has %d values, but the grid has %d axes",
        name,
        values.length,
        shape.length);
    // Adding zero removes negative zeros, which would make equal grids compare unequal.
    return Arrays.stream(values).map(value -> value + 0.0).toArray();
  }

  /** Returns a copy of the number of points on each axis. */
  public int[] shape() {
    return shape.clone();
  }

  /** Returns the number of points on one axis. */
  public int length(int axis) {
    return shape[axis];
  }

  /** Returns the difference in index between neighbours on one axis. */
  public int stride(int axis) {
    return strides[axis];
  }

  /** Returns the distance between neighbours on one axis. */
  public double spacing(int axis) {
    return spacing[axis];
  }

  /** Returns the first point's coordinate on one axis. */
  public double origin(int axis) {
    return origin[axis];
  }

  @Override
  public int size() {
    return strides[0] * shape[0];
  }

  @Override
  public int dimension() {
    return shape.length;
  }

  @Override
  public double coordinate(int index, int axis) {
    int position = Objects.checkIndex(index, size()) / strides[axis] % shape[axis];
    return origin[axis] + spacing[axis] * position;
  }

  @Override
  public double[] coordinates() {
    double[] coordinates = new double[size() * shape.length];
    Arrays.setAll(coordinates, i -> coordinate(i / shape.length, i % shape.length));
    return coordinates;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Grid that
        && Arrays.equals(shape, that.shape)
        && Arrays.equals(spacing, that.spacing)
        && Arrays.equals(origin, that.origin);
  }

  @Override
  public int hashCode() {
    return Objects.hash(Arrays.hashCode(shape), Arrays.hashCode(spacing), Arrays.hashCode(origin));
  }

  @Override
  public String toString() {
    return Arrays.stream(shape).mapToObj(Integer::toString).collect(Collectors.joining("x"))
        + " grid (spacing "
        + Arrays.toString(spacing)
        + ", origin "
        + Arrays.toString(origin)
        + ")";
  }
}
