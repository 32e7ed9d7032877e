package dev.wasserstein.internal.geometry;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.hipparchus.util.MathArrays;

/** Rearrangements and summaries of the atoms of measures. */
public final class Measures {
  private Measures() {}

  public static void requireComparable(Measure mu, Measure nu) {
    require(
        mu.dimension() == nu.dimension(),
        "dimensions differ: the first measure has %d, the second %d",
        mu.dimension(),
        nu.dimension());
    requireSameCoordinates(mu.support(), nu.support());
  }

  /**
   * Rejects two supports of which only one went through axis transforms, or each through others.
   */
  public static void requireSameCoordinates(Support first, Support second) {
    if (!first.axisTransforms().equals(second.axisTransforms()) && !first.equals(second)) {
      throw createIllegalArgument(
          "coordinates differ: the first measure has the axis transforms %s, and the second has %s; use MeasureSpace.transform on a raw measure, or MeasureSpace.markTransformed on one built in transformed coordinates",
          first.axisTransforms(), second.axisTransforms());
    }
  }

  /** Returns the even mixture of two measures, with the atoms of the first in front. */
  public static Measure pooled(Measure mu, Measure nu) {
    requireComparable(mu, nu);
    return pooled(List.of(mu, nu));
  }

  /** Returns the even mixture of measures of one dimension, with their atoms in order. */
  public static Measure pooled(List<Measure> measures) {
    int dimension = measures.get(0).dimension();
    long size = measures.stream().mapToLong(Measure::size).sum();
    require(
        size * dimension <= Support.MAX_COORDINATES,
        "%d pooled points of dimension %d exceed the limit of %d coordinates",
        size,
        dimension,
        Support.MAX_COORDINATES);
    double[][] points =
        measures.stream().map(m -> m.support().coordinates()).toArray(double[][]::new);
    double[][] masses = measures.stream().map(Measure::masses).toArray(double[][]::new);
    return Measure.on(
        Support.of(MathArrays.concatenate(points), dimension)
            .markTransformed(measures.getFirst().support().axisTransforms()),
        MathArrays.concatenate(masses));
  }

  /** Returns the running sums of the masses. */
  public static double[] cumulative(Measure mu) {
    double[] sums = mu.masses();
    for (int i = 1; i < sums.length; i++) {
      sums[i] += sums[i - 1];
    }
    return sums;
  }

  /** Returns the points minus {@code origin}, one a row. */
  public static DMatrixRMaj offsets(Measure mu, double[] origin) {
    double[] coordinates = mu.support().coordinates();
    for (int i = 0; i < coordinates.length; i++) {
      coordinates[i] -= origin[i % origin.length];
    }
    return DMatrixRMaj.wrap(mu.size(), origin.length, coordinates);
  }

  /** Returns the measure's masses on other points, one a row. */
  public static Measure moved(Measure mu, DMatrixRMaj points) {
    return Measure.on(Support.of(points.data, points.numCols), mu.masses());
  }

  /** Returns the root mean square distance of the mass from its mean. */
  public static double radius(Measure mu) {
    double[] mean = mu.mean();
    double[] terms = new double[mu.size()];
    Arrays.setAll(terms, i -> Math.sqrt(mu.mass(i)) * distance(mu.support().point(i), mean));
    return MathArrays.safeNorm(terms);
  }

  /** Returns the Euclidean distance, which neither overflows nor underflows on the way. */
  public static double distance(double[] from, double[] to) {
    return MathArrays.safeNorm(MathArrays.ebeSubtract(from, to));
  }

  /** Returns the largest distance from {@code origin} of a point that has mass. */
  public static double largestRadius(Measure mu, double[] origin) {
    return IntStream.range(0, mu.size())
        .filter(i -> mu.mass(i) > 0)
        .mapToDouble(i -> distance(mu.support().point(i), origin))
        .max()
        .orElseThrow();
  }
}
