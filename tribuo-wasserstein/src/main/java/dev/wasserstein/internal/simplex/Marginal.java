package dev.wasserstein.internal.simplex;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.geometry.SpatialOrder;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import org.jspecify.annotations.Nullable;

/** A measure in the exact solver's own layout. Never modified, so that many solves can share it. */
public final class Marginal {
  final Measure measure;
  final Support support;
  public final Points points;
  public final Masses masses;
  private volatile int @Nullable [] orderedAtoms;

  private Marginal(Measure measure, Points points) {
    this.measure = measure;
    this.support = measure.support();
    this.points = points;
    this.masses = Masses.normalize(measure.givenMasses());
  }

  public static Marginal of(Measure measure) {
    checkSize(measure.size());
    return new Marginal(measure, Points.of(measure.support()));
  }

  public static void checkSize(int points) {
    require(
        points <= Masses.MAX_ENTRIES,
        "%d points exceed the exact solver's limit of %d a side",
        points,
        Masses.MAX_ENTRIES);
  }

  /** Returns the side of another measure, which shares these points if it has the same support. */
  public Marginal createSibling(Measure measure) {
    return measure.support().equals(support) ? new Marginal(measure, points) : of(measure);
  }

  /** Returns the points of positive mass in {@link SpatialOrder}, found on first use. */
  public int[] orderedAtoms() {
    int[] atoms = orderedAtoms;
    if (atoms == null) {
      atoms = SpatialOrder.of(points, masses.positive());
      orderedAtoms = atoms;
    }
    return atoms;
  }
}
