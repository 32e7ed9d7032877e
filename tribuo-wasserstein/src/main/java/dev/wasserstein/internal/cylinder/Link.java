package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

/**
 * Turns one output of a head, which is near unit size, into the target's units: offset + scale·x,
 * clamped to the bounds, and then its {@code root}-th root.
 */
public record Link(double offset, double scale, double lower, double upper, double root) {
  /** Checks the arguments. */
  public Link {
    require(
        Double.isFinite(offset)
            && Double.isFinite(scale)
            && lower <= upper
            && (root == 1 || (root > 1 && lower >= 0)),
        "the targets' scale is not usable: offset %s, scale %s, bounds [%s, %s], root %s",
        offset,
        scale,
        lower,
        upper,
        root);
  }

  /** Returns offset + scale·x. */
  public static Link affine(double offset, double scale) {
    return new Link(offset, scale, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 1);
  }

  /** Returns this link, with its values clamped to a range afterwards. */
  public Link clamp(double minimum, double maximum) {
    return new Link(
        offset,
        scale,
        Math.clamp(lower, minimum, maximum),
        Math.clamp(upper, minimum, maximum),
        root);
  }

  /** Returns the value in the target's units. */
  public double apply(double x) {
    double value = Math.min(upper, Math.max(lower, offset + scale * x));
    return root == 1 ? value : Math.pow(value, 1 / root);
  }

  /** Returns the x at which offset + scale·x is {@code value}. */
  public double standardize(double value) {
    return (value - offset) / scale;
  }

  /** Returns the derivative of {@link #apply}. */
  double computeSlope(double x) {
    double value = offset + scale * x;
    return value <= lower || value >= upper ? 0 : scale * Math.pow(value, 1 / root - 1) / root;
  }
}
