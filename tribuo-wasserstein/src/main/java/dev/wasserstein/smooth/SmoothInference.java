package dev.wasserstein.smooth;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.resampling.Pool;
import dev.wasserstein.internal.resampling.Resampler;
import dev.wasserstein.internal.resampling.Resampler.Scheme;
import dev.wasserstein.internal.resampling.Split;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tests and confidence intervals from smoothed distances. A sample is an array of independent
 * points, one a row. The same seed gives the same result on any number of threads.
 *
 * <pre>{@code
 * TestResult result = SmoothInference.standard().twoSampleTest(x, y);
 * ConfidenceInterval interval =
 *     SmoothInference.using(SmoothWasserstein.of(2, 1.0)).interval(x, y, 0.95);
 * }</pre>
 *
 * <p>With a {@link SobolevDistance}, all resamples share one pass over the kernel. With a {@link
 * SmoothWasserstein} each resample is a transport problem, which is quick only in low dimensions.
 */
public final class SmoothInference {
  private static final int MAX_RESAMPLES = 10_000_000;

  private final @Nullable SmoothDistance distance;
  private final Resampling resampling;
  private final Resampler resampler;

  private SmoothInference(
      @Nullable SmoothDistance distance, Resampling resampling, Resampler resampler) {
    this.distance = distance;
    this.resampling = resampling;
    this.resampler = resampler;
  }

  /**
   * Returns inference from the Sobolev distance with σ from the data. Tests try three σ, which see
   * the means, the scale and the shape, and allow for having picked the best. Intervals use {@link
   * SmoothDistance#suggestedSigma}.
   */
  public static SmoothInference standard() {
    return new SmoothInference(
        null, Resampling.PERMUTATION, new Resampler(999, 0, ProgressListener.NONE));
  }

  /** Returns inference from one given distance. */
  public static SmoothInference using(SmoothDistance distance) {
    SmoothInference standard = standard();
    return new SmoothInference(distance, standard.resampling, standard.resampler);
  }

  /** Returns these settings with the distance of {@link #standard}, whose σ comes from the data. */
  public SmoothInference withStandardDistance() {
    return new SmoothInference(null, resampling, resampler);
  }

  /** Sets how two-sample tests resample; the default is by permutation. */
  public SmoothInference withResampling(Resampling resampling) {
    return new SmoothInference(distance, resampling, resampler);
  }

  /** Sets the number of resamples; the default is 999. */
  public SmoothInference withResamples(int resamples) {
    require(
        resamples >= 1 && resamples <= MAX_RESAMPLES,
        "the number of resamples must be from 1 to %d, but is %d",
        MAX_RESAMPLES,
        resamples);
    return with(new Resampler(resamples, resampler.seed(), resampler.listener()));
  }

  /** Sets the seed of the resamples; the default is zero. */
  public SmoothInference withSeed(long seed) {
    return with(new Resampler(resampler.resamples(), seed, resampler.listener()));
  }

  /** Sets the listener that hears how far the resampling has come. */
  public SmoothInference withListener(ProgressListener listener) {
    return with(new Resampler(resampler.resamples(), resampler.seed(), listener));
  }

  private SmoothInference with(Resampler changed) {
    return new SmoothInference(distance, resampling, changed);
  }

  /** Tests whether two samples of at least two points each come from one distribution. */
  public TestResult twoSampleTest(double[][] first, double[][] second) {
    Measure pooled =
        Measures.pooled(
            sample("the first sample", first, 2), sample("the second sample", second, 2));
    // Even masses keep σ and the origin the same under every permutation.
    Measure atoms = Measure.on(pooled.support(), Split.even(pooled.size()));
    return twoSampleTest(Pool.ofPoints(atoms), first.length, second.length);
  }

  /**
   * Tests whether two samples of at least two measures each come from one distribution, by the
   * distance between their mean measures. Whole measures are resampled, so the level holds however
   * the atoms within one measure depend on each other. Large clouds enter through a seeded sample
   * of their atoms, about 20,000 over all of them.
   */
  public TestResult twoSampleTest(List<Measure> first, List<Measure> second) {
    Checks.atLeast("the size of the first sample", first.size(), 2);
    Checks.atLeast("the size of the second sample", second.size(), 2);
    List<Measure> all = Stream.concat(first.stream(), second.stream()).toList();
    for (int i = 1; i < all.size(); i++) {
      if (all.get(i).dimension() != all.get(0).dimension()) {
        throw createIllegalArgument(
            "dimensions differ: measure %d of the %s sample has %d, but the very first has %d",
            i < first.size() ? i : i - first.size(),
            i < first.size() ? "first" : "second",
            all.get(i).dimension(),
            all.get(0).dimension());
      }
    }
    return twoSampleTest(Pool.ofMeasures(all, resampler.seed()), first.size(), second.size());
  }

  private TestResult twoSampleTest(Pool pool, int firstSize, int secondSize) {
    Scheme scheme =
        new Scheme(
            pool,
            Split.consecutive(Split.even(firstSize), Split.even(secondSize)),
            random ->
                switch (resampling) {
                  case PERMUTATION -> Split.permuted(firstSize, secondSize, random);
                  case BOOTSTRAP ->
                      new Split(
                          Split.drawn(firstSize, pool.size(), random),
                          Split.drawn(secondSize, pool.size(), random));
                });
    // An observation paired with itself adds noise and no evidence; a bin is no observation.
    boolean withSelfPairs = pool instanceof Pool.Histograms;
    boolean exact = resampling == Resampling.PERMUTATION;
    return new TestStatistic(distance, pool.atoms(), withSelfPairs, exact).test(scheme, resampler);
  }

  /**
   * Tests whether a sample comes from a known measure. The resamples are drawn from that measure (a
   * parametric bootstrap), which needs no large sample to be valid. For a continuous distribution,
   * draw a large sample from it and use {@link #twoSampleTest(double[][], double[][])}.
   */
  public TestResult oneSampleTest(double[][] sample, Measure hypothesis) {
    Measure observed = sample("the sample", sample, 1);
    Measure known = hypothesis.occupied();
    Split split = Split.consecutive(observed.masses(), known.masses());
    double[] masses = known.masses();
    double[] cumulative = Measures.cumulative(known);
    Scheme scheme =
        new Scheme(
            Pool.ofPoints(Measures.pooled(observed, known)),
            split,
            random ->
                Split.trailing(
                    sample.length, Split.drawn(sample.length, cumulative, random), masses));
    return new TestStatistic(distance, known, true, true).test(scheme, resampler);
  }

  /**
   * Returns an interval for the distance between the distributions behind two samples of at least
   * three points each, with a confidence such as 0.95. The coverage is asymptotic.
   *
   * <p>For a Sobolev distance it is a normal interval for the square, and takes no resamples. For a
   * smoothed Wasserstein distance it is a symmetric bootstrap interval, widened by the estimate's
   * numerical error.
   */
  public ConfidenceInterval interval(double[][] first, double[][] second, double confidence) {
    return interval(
        sample("the first sample", first, 3),
        sample("the second sample", second, 3),
        false,
        confidence);
  }

  /** Returns an interval for the distance from the distribution behind a sample to a known one. */
  public ConfidenceInterval interval(double[][] sample, Measure known, double confidence) {
    return interval(sample("the sample", sample, 3), known.occupied(), true, confidence);
  }

  private ConfidenceInterval interval(
      Measure mu, Measure nu, boolean secondIsKnown, double confidence) {
    Checks.fraction("the confidence", confidence);
    if (distance instanceof SmoothWasserstein wasserstein) {
      require(
          (1 - confidence) * (resampler.resamples() + 1) > 0.999,
          "%d resamples are too few for a confidence of %s",
          resampler.resamples(),
          confidence);
      return BootstrapInterval.of(wasserstein, mu, nu, secondIsKnown, confidence, resampler);
    }
    SobolevDistance sobolev =
        distance instanceof SobolevDistance given
            ? given
            : SobolevDistance.of(SmoothDistance.suggestedSigma(mu, nu));
    return SobolevInterval.of(sobolev, mu, nu, secondIsKnown, confidence);
  }

  private static Measure sample(String name, double[][] points, int least) {
    try {
      Checks.atLeast("the number of points", points.length, least);
      return Measure.uniform(points);
    } catch (IllegalArgumentException e) {
      throw Checks.at(name, e);
    }
  }
}
