package dev.wasserstein.measure;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.MassSink;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A probability measure with finitely many atoms. It is built from masses with any positive total,
 * and keeps them as given beside their normalised values. Measures are immutable and compare by
 * support and given masses.
 *
 * <p>The factories throw {@link IllegalArgumentException} for a negative or non-finite mass, a
 * total of zero, or a number of masses that differs from the number of points.
 */
public final class Measure {
  private final Support support;
  private final double[] given;

  /** A power of two that brings the masses near one, so that their sum is neither huge nor tiny. */
  private final double scale;

  private final double scaledTotal;

  /** The indices of the positive masses if they are a minority, and otherwise null. */
  private final int @Nullable [] sparseIndices;

  private Measure(Support support, double[] given) {
    require(
        given.length == support.size(),
        "number of masses differs from number of points: %d masses for %d points",
        given.length,
        support.size());
    double largest = 0;
    int positiveCount = 0;
    for (int i = 0; i < given.length; i++) {
      checkMass(given[i], i);
      given[i] += 0.0; // Negative zero would make equal measures compare unequal.
      largest = given[i] > largest ? given[i] : largest;
      positiveCount += given[i] > 0 ? 1 : 0;
    }
    require(largest > 0, "total mass is zero");
    this.support = support;
    this.given = given;
    this.scale = Math.scalb(1.0, -Math.getExponent(largest));
    this.scaledTotal = Arrays.stream(given).map(mass -> mass * scale).sum();
    this.sparseIndices =
        2 * positiveCount < given.length ? findPositive(given, positiveCount) : null;
  }

  private static int[] findPositive(double[] masses, int count) {
    int[] indices = new int[count];
    for (int i = 0, found = 0; found < count; i++) {
      indices[found] = i;
      found += masses[i] > 0 ? 1 : 0;
    }
    return indices;
  }

  private Measure(Support support, Measure masses) {
    this.support = support;
    this.given = masses.given;
    this.scale = masses.scale;
    this.scaledTotal = masses.scaledTotal;
    this.sparseIndices = masses.sparseIndices;
  }

  private static void checkMass(double mass, int index) {
    if (!Double.isFinite(mass)) {
      throw createIllegalArgument("mass is not finite: %s at point %d", mass, index);
    }
    if (mass < 0) {
      throw createIllegalArgument("negative mass: %s at point %d", mass, index);
    }
  }

  /** Returns the histogram with one mass for each point of {@code support}. */
  public static Measure on(Support support, double[] masses) {
    return new Measure(support, masses.clone());
  }

  /** Returns the cloud with one mass for each row of {@code points}. */
  public static Measure of(double[][] points, double[] masses) {
    return on(Support.of(points), masses);
  }

  /** Returns the cloud that gives each row of {@code points} the same mass. */
  public static Measure uniform(double[][] points) {
    double[] masses = new double[points.length];
    Arrays.fill(masses, 1);
    return new Measure(Support.of(points), masses);
  }

  /** Returns the measure with these masses on as many other points. */
  public Measure movedTo(Support points) {
    require(points.size() == size(), "%d masses cannot move to %d points", size(), points.size());
    return new Measure(points, this);
  }

  /** Returns this measure without its empty points: a cloud, unless none is empty. */
  public Measure occupied() {
    int[] kept = IntStream.range(0, size()).filter(i -> mass(i) > 0).toArray();
    if (kept.length == size()) {
      return this;
    }
    return on(
        Support.of(IntStream.of(kept).mapToObj(support::point).toArray(double[][]::new))
            .markTransformed(support.axisTransforms()),
        IntStream.of(kept).mapToDouble(i -> given[i]).toArray());
  }

  /** Returns the points that carry the masses, empty ones included. */
  public Support support() {
    return support;
  }

  /** Returns the number of points, empty ones included. */
  public int size() {
    return given.length;
  }

  /** Returns the number of coordinates of each point. */
  public int dimension() {
    return support.dimension();
  }

  /** Returns the normalised mass of one point. */
  public double mass(int index) {
    return given[index] * scale / scaledTotal;
  }

  /** Returns a copy of the normalised masses, which sum to one up to rounding. */
  public double[] masses() {
    double[] masses = new double[given.length];
    for (int i = 0; i < masses.length; i++) {
      masses[i] = given[i] * scale / scaledTotal;
    }
    return masses;
  }

  /**
   * Passes the masses to a sink without copying them.
   *
   * @hidden
   */
  public void writeMasses(MassSink sink) {
    sink.accept(given, sparseIndices, scale, scaledTotal);
  }

  /** Returns a copy of the masses as they were given. */
  public double[] givenMasses() {
    return given.clone();
  }

  /** Returns the logarithm of the given masses' total, which is finite even if the total is not. */
  public double logTotalMass() {
    return StrictMath.log(scaledTotal) - StrictMath.log(scale);
  }

  /** Returns the integral of a function, given by its value at each point. */
  public double integrate(double[] values) {
    require(values.length == size(), "%d values do not match %d points", values.length, size());
    double sum = 0;
    for (int i = 0; i < values.length; i++) {
      if (given[i] > 0) {
        sum += mass(i) * values[i];
      }
    }
    return sum;
  }

  /** Returns the mean point. */
  public double[] mean() {
    double[] mean = new double[dimension()];
    for (int i = 0; i < size(); i++) {
      double mass = mass(i);
      for (int axis = 0; axis < mean.length; axis++) {
        mean[axis] += mass * support.coordinate(i, axis);
      }
    }
    return mean;
  }

  /** Returns the standard deviation of each coordinate. */
  public double[] spread() {
    double[] mean = mean();
    double[] variance = new double[dimension()];
    for (int i = 0; i < size(); i++) {
      double mass = mass(i);
      for (int axis = 0; axis < mean.length; axis++) {
        double offset = support.coordinate(i, axis) - mean[axis];
        variance[axis] += mass * offset * offset;
      }
    }
    return Arrays.stream(variance).map(Math::sqrt).toArray();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Measure that
        && Arrays.equals(given, that.given)
        && support.equals(that.support);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(given) + support.hashCode();
  }

  @Override
  public String toString() {
    return "measure on " + support;
  }
}
