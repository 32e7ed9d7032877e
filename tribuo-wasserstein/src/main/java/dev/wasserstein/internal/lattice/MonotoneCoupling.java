package dev.wasserstein.internal.lattice;

/**
 * The optimal coupling of two {@link LineDensity}s, which pairs equal quantiles.
 *
 * <p>Both quantile functions are piecewise linear. One merge of their breakpoints therefore visits
 * pieces on which the displacement is linear, and integrates its power on each.
 */
final class MonotoneCoupling implements Solution {
  private final LineDensity source;
  private final double order;

  /**
   * A length that no true displacement exceeds. As their unit it keeps powers from overflowing, and
   * as their cap it limits the harm of rounding in the far tails.
   */
  private final double extent;

  /** For each source cell, the displacement of its centre, in extents. */
  private final double[] displacements;

  private final double cost;

  MonotoneCoupling(LineDensity source, LineDensity target, double order, double extent) {
    this.source = source;
    this.order = order;
    this.extent = extent;
    displacements = new double[source.centres.length];
    cost = merge(target);
  }

  private double merge(LineDensity target) {
    int last = target.masses.length - 1;
    int j = 0;
    double taken = 0;
    double total = 0;
    for (int i = 0; i < displacements.length; i++) {
      double mass = source.masses[i];
      double given = 0;
      while (true) {
        double room = target.masses[j] - taken;
        boolean fits = mass - given <= room || j == last;
        double piece = fits ? mass - given : room;
        double start = displacement(i, given, target, j, taken);
        double end = displacement(i, given + piece, target, j, taken + piece);
        total += piece * meanPower(start, end);
        if (given <= mass / 2) {
          displacements[i] = piece > 0 ? start + (end - start) * (mass / 2 - given) / piece : start;
        }
        if (fits) {
          taken += piece;
          break;
        }
        given += piece;
        taken = 0;
        j++;
      }
    }
    return total;
  }

  private double displacement(int i, double given, LineDensity target, int j, double taken) {
    double inCells = share(given, source.masses[i]) - share(taken, target.masses[j]);
    double ratio = (source.centres[i] - target.centres[j] + inCells * source.spacing) / extent;
    return Math.abs(ratio) < 1 ? ratio : Math.signum(ratio);
  }

  private static double share(double part, double whole) {
    return part < whole ? part / whole : 1;
  }

  /** Returns the mean of |d|ᵖ as d moves evenly between two values. */
  private double meanPower(double start, double end) {
    if (start * end < 0) {
      return (power(start) * Math.abs(start) + power(end) * Math.abs(end))
          / ((order + 1) * Math.abs(end - start));
    }
    return (power(start) + 4 * power((start + end) / 2) + power(end)) / 6;
  }

  private double power(double value) {
    return order == 2
        ? value * value
        : order == 1 ? Math.abs(value) : Math.pow(Math.abs(value), order);
  }

  @Override
  public double distance() {
    return extent * Math.pow(cost, 1 / order);
  }

  /** Returns how much farther the measures could be if rounding had misplaced some mass. */
  double roundingError() {
    return extent * Math.pow(cost + 1e-15, 1 / order) - distance() + 1e-13;
  }

  /** Integrates the potential's slope, which is the cost's slope at the displacement. */
  @Override
  public double[] firstVariation() {
    double[] potential = new double[displacements.length];
    double unit = Math.pow(extent, order - 1);
    for (int i = 1; i < potential.length; i++) {
      double from = displacements[i - 1];
      double to = displacements[i];
      double slope =
          Math.abs(to - from) > 1e-6 * Math.abs(to)
              ? (power(to) - power(from)) / (to - from)
              : order * Math.signum(to) * Math.pow(Math.abs(to), order - 1);
      potential[i] = potential[i - 1] + unit * slope * (source.centres[i] - source.centres[i - 1]);
    }
    return source.convolve(potential);
  }
}
