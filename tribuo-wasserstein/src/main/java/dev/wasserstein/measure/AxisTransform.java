package dev.wasserstein.measure;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hipparchus.util.FastMath;

/**
 * An increasing change of scale on one axis. Distances are measured after it.
 *
 * @param kind the function
 * @param cofactor what an arcsinh divides its argument by; 1 for the other kinds
 */
public record AxisTransform(Kind kind, double cofactor) {
  private static final Pattern ARCSINH_TEXT =
      Pattern.compile("arcsinh\\(\\s*(\\d+(?:\\.\\d*)?(?:e[-+]?\\d+)?)\\s*\\)");

  /** The functions that an axis can be put through. */
  public enum Kind {
    IDENTITY,
    LOG,
    ARCSINH
  }

  /** Checks the cofactor. */
  public AxisTransform {
    Checks.positive("the cofactor", cofactor);
    require(kind == Kind.ARCSINH || cofactor == 1, "only arcsinh takes a cofactor");
  }

  /** Returns x ↦ x. */
  public static AxisTransform identity() {
    return new AxisTransform(Kind.IDENTITY, 1);
  }

  /** Returns the natural logarithm, for positive coordinates. */
  public static AxisTransform log() {
    return new AxisTransform(Kind.LOG, 1);
  }

  /** Returns x ↦ arcsinh(x / cofactor), which is linear near zero and logarithmic far from it. */
  public static AxisTransform arcsinh(double cofactor) {
    return new AxisTransform(Kind.ARCSINH, cofactor);
  }

  /** Reads the form of {@link #toString}: {@code identity}, {@code log} or {@code arcsinh(5)}. */
  public static AxisTransform parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    Matcher arcsinh = ARCSINH_TEXT.matcher(name);
    if (arcsinh.matches()) {
      return arcsinh(Double.parseDouble(arcsinh.group(1)));
    }
    return switch (name) {
      case "identity" -> identity();
      case "log" -> log();
      default ->
          throw createIllegalArgument("'%s' is not identity, log or arcsinh(cofactor)", text);
    };
  }

  /**
   * Returns the support with one transform applied to each axis; identities keep a grid a grid. The
   * result {@linkplain Support#axisTransforms records} them.
   */
  public static Support apply(List<AxisTransform> transforms, Support support) {
    int dimension = support.dimension();
    require(
        transforms.size() == dimension,
        "there are %d transforms for %d axes",
        transforms.size(),
        dimension);
    if (transforms.stream().allMatch(identity()::equals)) {
      return support;
    }
    double[] coordinates = support.coordinates();
    for (int i = 0; i < coordinates.length; i++) {
      try {
        coordinates[i] = transforms.get(i % dimension).apply(coordinates[i]);
      } catch (IllegalArgumentException e) {
        throw Checks.at("point " + i / dimension + ", axis " + i % dimension, e);
      }
    }
    return new PointSet(coordinates, dimension, transforms);
  }

  /** Returns the raw coordinate that {@link #apply(double)} maps to {@code transformed}. */
  public double invert(double transformed) {
    return switch (kind) {
      case IDENTITY -> transformed;
      case LOG -> StrictMath.exp(transformed);
      case ARCSINH -> cofactor * StrictMath.sinh(transformed);
    };
  }

  /**
   * Returns the transformed coordinate.
   *
   * @throws IllegalArgumentException if it is not {@linkplain #check in the domain}
   */
  public double apply(double coordinate) {
    return switch (kind) {
      case IDENTITY -> coordinate;
      case LOG -> StrictMath.log(check(coordinate));
      case ARCSINH -> FastMath.asinh(coordinate / cofactor);
    };
  }

  /** Returns the coordinate if the transform is defined there, and throws otherwise. */
  public double check(double coordinate) {
    if (kind == Kind.LOG && !(coordinate > 0)) {
      throw createIllegalArgument(
          "a log axis needs positive values, not %s; arcsinh takes any", coordinate);
    }
    return coordinate;
  }

  /** Returns the derivative at an untransformed coordinate. */
  public double slope(double coordinate) {
    return switch (kind) {
      case IDENTITY -> 1;
      case LOG -> 1 / check(coordinate);
      case ARCSINH -> 1 / StrictMath.hypot(coordinate, cofactor);
    };
  }

  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return kind == Kind.ARCSINH ? name + "(" + cofactor + ")" : name;
  }
}
