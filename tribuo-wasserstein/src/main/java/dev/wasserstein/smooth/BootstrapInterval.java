package dev.wasserstein.smooth;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.resampling.Pool;
import dev.wasserstein.internal.resampling.Resampler;
import dev.wasserstein.internal.resampling.Split;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;

/**
 * The symmetric bootstrap interval for a smoothed Wasserstein distance: the estimate, plus and
 * minus a quantile of the resamples' absolute deviation from it. The usual reflected interval
 * collapses near distance zero, where resamples can only deviate upward.
 */
final class BootstrapInterval {
  private BootstrapInterval() {}

  static ConfidenceInterval of(
      SmoothWasserstein distance,
      Measure mu,
      Measure nu,
      boolean secondIsKnown,
      double confidence,
      Resampler resampler) {
    // W₁ need not have a linear derivative, and then only smaller resamples are consistent.
    int smallest = secondIsKnown ? mu.size() : Math.min(mu.size(), nu.size());
    double share = distance.order() == 1 ? Math.pow(smallest, -0.25) : 1;
    int firstDraws = (int) Math.round(share * mu.size());
    int secondDraws = (int) Math.round(share * nu.size());
    Resampler.Scheme scheme =
        new Resampler.Scheme(
            Pool.ofPoints(Measures.pooled(mu, nu)),
            Split.consecutive(mu.masses(), nu.masses()),
            random ->
                Split.consecutive(
                    Split.drawn(firstDraws, mu.size(), random),
                    secondIsKnown ? nu.masses() : Split.drawn(secondDraws, nu.size(), random)));
    double[] values = resampler.distances(scheme, distance::roughDistance);
    double[] deviations =
        Arrays.stream(values).map(v -> Math.abs(v - values[0])).sorted().toArray();
    int rank = Math.min((int) Math.ceil(confidence * values.length), resampler.resamples());
    double margin = Math.sqrt(share) * deviations[rank];
    Estimate estimate = distance.estimate(mu, nu);
    return new ConfidenceInterval(
        estimate.value(),
        Math.max(0, estimate.lower() - margin),
        estimate.upper() + margin,
        distance);
  }
}
