package dev.wasserstein.smooth;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.bounds.Bounds;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.lattice.GridMethod;
import dev.wasserstein.internal.lattice.LineMethod;
import dev.wasserstein.internal.lattice.Solution;
import dev.wasserstein.internal.lattice.SubspaceProjection;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import java.util.Optional;
import java.util.SplittableRandom;
import org.hipparchus.util.MathArrays;

/**
 * The smoothed Wasserstein distance W<sub>p</sub><sup>σ</sup>(μ, ν) =
 * W<sub>p</sub>(μ∗γ<sub>σ</sub>, ν∗γ<sub>σ</sub>) of Goldfeld and Greenewald (2020). It is a
 * metric, is at most W<sub>p</sub>, and falls as σ grows.
 *
 * <pre>{@code
 * Estimate estimate = SmoothWasserstein.of(2, 0.5).estimate(mu, nu);
 * estimate.value();
 * estimate.error();
 * }</pre>
 *
 * <p>The method follows from the dimension that the points span, whatever space they lie in:
 *
 * <ul>
 *   <li>On a line: quantiles, to 1e-6 relative.
 *   <li>In two or three dimensions, for p = 1 or 2: transport on a grid, to 1%.
 *   <li>Otherwise, and where σ is too small for a grid to fit: a lower and an upper bound.
 * </ul>
 */
public final class SmoothWasserstein implements SmoothDistance {
  /** The relative rounding error, which shows where a range is otherwise a point. */
  private static final double ROUNDING = 1e-9;

  private final double order;
  private final double sigma;
  private final long seed;
  private final ProgressListener listener;

  private SmoothWasserstein(double order, double sigma, long seed, ProgressListener listener) {
    this.order = order;
    this.sigma = sigma;
    this.seed = seed;
    this.listener = listener;
  }

  /** Returns the distance for any real p ≥ 1 and σ ≥ 0. At σ = 0 it is W<sub>p</sub>. */
  public static SmoothWasserstein of(double p, double sigma) {
    return new SmoothWasserstein(
        Checks.atLeast("the order p", p, 1),
        Checks.atLeast("sigma", sigma, 0),
        0,
        ProgressListener.NONE);
  }

  /** Sets the seed of the Monte Carlo bounds; the default is zero. */
  public SmoothWasserstein withSeed(long seed) {
    return new SmoothWasserstein(order, sigma, seed, listener);
  }

  /** Sets the listener that hears how far the Monte Carlo bounds have come. */
  public SmoothWasserstein withListener(ProgressListener listener) {
    return new SmoothWasserstein(order, sigma, seed, listener);
  }

  /** Returns p. */
  public double order() {
    return order;
  }

  @Override
  public double sigma() {
    return sigma;
  }

  /** Returns the value of {@link #estimate}, without its error. */
  @Override
  public double distance(Measure mu, Measure nu) {
    return estimate(mu, nu).value();
  }

  /**
   * Returns the distance with its numerical error.
   *
   * @throws IllegalArgumentException if the dimensions differ
   */
  public Estimate estimate(Measure mu, Measure nu) {
    return solve(mu.occupied(), nu.occupied(), false).estimate();
  }

  /** Returns the distance with the first variation of its p-th power in {@code mu}. */
  public Linearisation linearise(Measure mu, Measure nu) {
    return solve(mu, nu.occupied(), true);
  }

  private Linearisation solve(Measure mu, Measure nu, boolean withVariation) {
    Optional<Linearisation> limit = limit(mu, nu);
    if (limit.isPresent()) {
      return limit.get();
    }
    SubspaceProjection span = span(mu, nu);
    // A grid's error from the Gaussian's tails grows with σ, so it gives way to the limit sooner.
    limit = span.rank() > 1 ? Limits.of(mu, nu, order, sigma, Limits.COARSE) : limit;
    if (limit.isPresent()) {
      return limit.get();
    }
    Optional<Solution.Refined> refined =
        span.rank() == 1
            ? LineMethod.refine(span.mu(), span.nu(), order)
            : GridMethod.refine(span.mu(), span.nu(), order);
    if (refined.isEmpty() && mu.occupied().size() < mu.size()) {
      // The empty points may be all that made the lattice too large.
      return new Linearisation(estimate(mu, nu), null);
    }
    double shift = separatedShift(mu, nu) / sigma;
    Estimate estimate =
        refined.map(found -> found.estimate().hypot(shift)).orElseGet(() -> bounds(span, shift));
    return new Linearisation(
        estimate.widenedBy(2 * span.residual() + ROUNDING * estimate.value()).times(sigma),
        refined
            .filter(found -> withVariation)
            .map(found -> inDataUnits(found.solution().firstVariation(), mu, nu))
            .orElse(null));
  }

  /** Returns the distance from one coarse pass, for statistics that need very many. */
  double roughDistance(Measure first, Measure second) {
    Measure mu = first.occupied();
    Measure nu = second.occupied();
    Optional<Linearisation> limit = limit(mu, nu);
    if (limit.isPresent()) {
      return limit.get().estimate().value();
    }
    SubspaceProjection span = span(mu, nu);
    Optional<Solution> solution =
        span.rank() == 1
            ? LineMethod.rough(span.mu(), span.nu(), order)
            : GridMethod.rough(span.mu(), span.nu(), order);
    double distance =
        solution
            .map(Solution::distance)
            .orElseGet(() -> Bounds.rough(span.mu(), span.nu(), order, new SplittableRandom(seed)));
    return Math.hypot(sigma * distance, separatedShift(mu, nu));
  }

  private Optional<Linearisation> limit(Measure mu, Measure nu) {
    Measures.requireComparable(mu, nu);
    return Limits.of(mu, nu, order, sigma, Limits.FINE);
  }

  /** At p = 2 the shift between the means adds in squares, so each measure is centred alone. */
  private SubspaceProjection span(Measure mu, Measure nu) {
    return SubspaceProjection.of(mu, (order == 2 ? mu : nu).mean(), nu, nu.mean(), sigma);
  }

  private double separatedShift(Measure mu, Measure nu) {
    return order == 2 ? Measures.distance(mu.mean(), nu.mean()) : 0;
  }

  private Estimate bounds(SubspaceProjection span, double shift) {
    Measure mu = span.mu();
    // The distance grows with p, and the best lower bounds are those for p = 1 and 2.
    double lower =
        order == 1 || order == 2
            ? 0
            : new SmoothWasserstein(order < 2 ? 1 : 2, 1, seed, listener)
                .estimate(mu, span.nu())
                .lower();
    return new Bounds(mu, span.nu(), order, shift, lower)
        .estimate(new SplittableRandom(seed), listener);
  }

  /** Undoes what {@link #span} did to the first variation. */
  private double[] inDataUnits(double[] variation, Measure mu, Measure nu) {
    return MathArrays.ebeAdd(
        MathArrays.scale(Math.pow(sigma, order), variation),
        Limits.alongShift(mu, nu, order == 2 ? 2 : 0));
  }

  @Override
  public String toString() {
    return "smoothed Wasserstein distance (p " + order + ", sigma " + sigma + ")";
  }
}
