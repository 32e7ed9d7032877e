package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One term of the pre-Cheeger energy: a derivative at one point, summed over the axes with the
 * given signs. For a function F and either way of making samples, Σ weight·(derivative of F)² is
 * ∫|DF|² dμ, exactly or on average. All trainers compute the energy from samples.
 *
 * @param signs for each axis 1, -1, or 0 to leave it out
 * @param sides for each axis 1 or -1, the side of a finite difference
 */
@SuppressWarnings("ArrayRecordComponent")
public record DerivativeSample(
    Support support, int point, int[] signs, int[] sides, double weight) {
  /**
   * Draws points from a measure, given its cumulative masses, one from each of {@code count} equal
   * slices of its mass. The mean of a function at them is an unbiased estimate of its integral.
   */
  public static int[] drawPoints(double[] cumulativeMasses, int count, SplittableRandom random) {
    double total = cumulativeMasses[cumulativeMasses.length - 1];
    int[] points = new int[count];
    Arrays.setAll(
        points,
        slice ->
            Sorting.countBelow(
                cumulativeMasses, total * ((slice + 1 - random.nextDouble()) / count)));
    return points;
  }

  /** Returns a sample with random signs and sides, at a point that was drawn from the measure. */
  public static DerivativeSample random(
      Support support, int point, double weight, SplittableRandom random) {
    int[] signs = new int[support.dimension()];
    int[] sides = new int[support.dimension()];
    for (int axis = 0; axis < signs.length; axis++) {
      signs[axis] = random.nextBoolean() ? 1 : -1;
      sides[axis] = random.nextBoolean() ? 1 : -1;
    }
    return new DerivativeSample(support, point, signs, sides, weight);
  }

  /** Returns the samples, at most two for each point and axis, that give the energy exactly. */
  public static List<DerivativeSample> all(Measure measure, double weight) {
    List<DerivativeSample> samples = new ArrayList<>();
    for (int point = 0; point < measure.size(); point++) {
      for (int axis = 0; axis < measure.dimension() && measure.mass(point) > 0; axis++) {
        for (int side : new int[] {1, -1}) {
          int[] only = new int[measure.dimension()];
          only[axis] = side;
          samples.add(
              new DerivativeSample(
                  measure.support(), point, only, only, weight * measure.mass(point) / 2));
        }
      }
    }
    return samples;
  }
}
