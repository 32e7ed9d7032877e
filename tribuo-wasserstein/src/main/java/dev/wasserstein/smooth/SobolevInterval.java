package dev.wasserstein.smooth;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.sobolev.SobolevKernel;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.util.MathArrays;

/**
 * The normal interval for the squared Sobolev distance, around its unbiased U-statistic and with
 * the jackknife's variance. Near distance zero, where the limit is not normal, the jackknife
 * doubles the variance, so the interval errs on the wide side.
 */
final class SobolevInterval {
  private final Measure atoms;
  private final int firstSize;

  /** For each atom, the kernel's integral over the other atoms of its own side. */
  private final double[] within;

  /** For each atom, the kernel's integral over the opposite side. */
  private final double[] across;

  /** With {@code secondIsKnown}, the second measure is exact and its atoms pair with themselves. */
  private SobolevInterval(SobolevDistance distance, Measure mu, Measure nu, boolean secondIsKnown) {
    atoms = Measures.pooled(mu, nu);
    firstSize = mu.size();
    within = new double[atoms.size()];
    across = new double[atoms.size()];
    double[] masses = MathArrays.concatenate(mu.masses(), nu.masses());
    SobolevKernel.BlockConsumer integrate =
        (firstRow, firstColumn, values) -> {
          for (int i = firstRow; i < firstRow + values.numRows; i++) {
            for (int j = firstColumn; j < firstColumn + values.numCols; j++) {
              if (i != j || (secondIsKnown && i >= firstSize)) {
                double[] sums = (i < firstSize) == (j < firstSize) ? within : across;
                sums[i] += masses[j] * values.unsafe_get(i - firstRow, j - firstColumn);
              }
            }
          }
        };
    SobolevKernel kernel = distance.kernel(atoms);
    Parallel.forBlocks(
        atoms.size(),
        SobolevKernel.BLOCK,
        (from, to) -> kernel.forBlocks(from, to, 0, atoms.size(), integrate));
  }

  static ConfidenceInterval of(
      SobolevDistance distance, Measure mu, Measure nu, boolean secondIsKnown, double confidence) {
    SobolevInterval sums = new SobolevInterval(distance, mu, nu, secondIsKnown);
    int size = sums.atoms.size();
    Part first = sums.sampled(0, mu.size());
    Part second = secondIsKnown ? sums.known(nu) : sums.sampled(mu.size(), size);
    double square = first.value() + second.value();
    double margin =
        new NormalDistribution().inverseCumulativeProbability((1 + confidence) / 2)
            * Math.hypot(first.standardError(), second.standardError());
    double sigma = distance.sigma();
    // An estimate below zero would otherwise shrink the interval, even to a point.
    double centre = Math.max(0, square);
    return new ConfidenceInterval(
        sigma * Math.sqrt(centre),
        sigma * Math.sqrt(Math.max(0, square - margin)),
        sigma * Math.sqrt(centre + margin),
        distance.anchoredTo(sums.atoms));
  }

  /** One side's term of the squared distance, and the error that its sampling causes in all. */
  private record Part(double value, double standardError) {}

  private Part sampled(int from, int to) {
    double n = to - from;
    double meanWithin = Arrays.stream(within, from, to).sum() / n;
    double meanAcross = Arrays.stream(across, from, to).sum() / n;
    double[] leftOut = new double[to - from];
    Arrays.setAll(
        leftOut,
        i -> (within[from + i] - meanWithin) * n / (n - 2) - (across[from + i] - meanAcross));
    return new Part(
        meanWithin * n / (n - 1) - meanAcross,
        2 * MathArrays.safeNorm(leftOut) / Math.sqrt(n * (n - 1)));
  }

  private Part known(Measure nu) {
    double[] terms = new double[nu.size()];
    Arrays.setAll(terms, j -> within[firstSize + j] - across[firstSize + j]);
    return new Part(nu.integrate(terms), 0);
  }
}
