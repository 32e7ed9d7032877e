package dev.wasserstein.smooth;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.resampling.Pool;
import dev.wasserstein.internal.resampling.Ranks;
import dev.wasserstein.internal.resampling.Resampler;
import dev.wasserstein.internal.resampling.Resampler.Scheme;
import dev.wasserstein.internal.sobolev.MeanGaps;
import dev.wasserstein.internal.sobolev.QuadraticForms;
import dev.wasserstein.internal.sobolev.SobolevKernel;
import dev.wasserstein.internal.sobolev.SquaredDistances;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a test on a given distance, or on the Sobolev distance at three σ from the data.
 *
 * @param reference gives the origin and the σ; no resample may change it
 * @param withSelfPairs whether the kernel between a group of atoms and itself counts
 * @param exact whether the resamples follow the null distribution at every sample size; if not, the
 *     narrow σ is left out, because a few points can dominate it
 */
record TestStatistic(
    @Nullable SmoothDistance distance, Measure reference, boolean withSelfPairs, boolean exact) {
  /** The narrow σ, in root mean square radii. It sees changes of shape. */
  private static final double NARROW = 0.45;

  /** The farthest that a point may lie in units of the narrow σ, lest one pair decide. */
  private static final double FARTHEST = 6;

  /** The middle σ, in largest radii. It sees changes of scale, and no outlier dominates it. */
  private static final double MIDDLE = 1.0 / 3;

  TestResult test(Scheme scheme, Resampler resampler) {
    Measure atoms = scheme.pool().atoms();
    if (Measures.largestRadius(atoms, atoms.occupied().support().point(0)) == 0) {
      return new TestResult(1, distance == null ? 1 : distance.sigma());
    }
    if (distance instanceof SmoothWasserstein wasserstein) {
      double rounding = 1e-7 * Measures.radius(atoms);
      double[] distances = resampler.distances(scheme, wasserstein::roughDistance);
      return Ranks.test(List.of(new Ranks(wasserstein.sigma(), distances, rounding)));
    }
    Pool pool = scheme.pool();
    List<SquaredDistances> scales =
        distance instanceof SobolevDistance given ? List.of(forms(given, pool)) : scales(pool);
    double[][] statistics = resampler.forms(scheme, scales);
    return Ranks.test(
        IntStream.range(0, scales.size())
            .mapToObj(
                i -> new Ranks(scales.get(i).sigma(), statistics[i], scales.get(i).rounding()))
            .toList());
  }

  /** The widest σ is infinite, and sees only the means. It wins ties. */
  private List<SquaredDistances> scales(Pool pool) {
    double largest = Measures.largestRadius(pool.atoms(), reference.mean());
    double narrow = Math.max(NARROW * Measures.radius(reference), largest / FARTHEST);
    SquaredDistances means = new MeanGaps(pool.atoms(), pool.groups(), withSelfPairs);
    SquaredDistances middle = forms(SobolevDistance.of(MIDDLE * largest), pool);
    return exact
        ? List.of(means, middle, forms(SobolevDistance.of(narrow), pool))
        : List.of(means, middle);
  }

  private SquaredDistances forms(SobolevDistance scale, Pool pool) {
    SobolevKernel kernel = scale.anchoredTo(reference).kernel(pool.atoms());
    return new QuadraticForms(kernel, pool.groups(), withSelfPairs);
  }
}
