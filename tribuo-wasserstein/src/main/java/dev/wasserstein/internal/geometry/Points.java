package dev.wasserstein.internal.geometry;

import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Support;
import java.util.Arrays;

/** Points with one array for each axis, the layout in which loops over them vectorise. */
public final class Points {
  public final double[][] axes;

  public Points(double[][] axes) {
    this.axes = axes;
  }

  public static Points of(Support support) {
    double[][] axes = new double[support.dimension()][support.size()];
    for (int axis = 0; axis < axes.length; axis++) {
      for (int i = 0; i < axes[axis].length; i++) {
        axes[axis][i] = support.coordinate(i, axis);
      }
    }
    return new Points(axes);
  }

  public int size() {
    return axes[0].length;
  }

  public int dimension() {
    return axes.length;
  }

  /** Returns the points at the given indices. */
  public Points select(int[] indices) {
    double[][] selected = new double[axes.length][];
    Arrays.setAll(selected, axis -> Vectors.select(axes[axis], indices));
    return new Points(selected);
  }

  /** Returns the axes, followed by axes of zeros up to three. */
  public double[][] inThreeDimensions() {
    double[][] padded = Arrays.copyOf(axes, 3);
    Arrays.fill(padded, axes.length, 3, new double[size()]);
    return padded;
  }

  double squaredDistance(int i, Points others, int j) {
    double sum = 0;
    for (int axis = 0; axis < axes.length; axis++) {
      double difference = axes[axis][i] - others.axes[axis][j];
      sum += difference * difference;
    }
    return sum;
  }
}
