package dev.wasserstein.transport;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.entropic.Barycenter;
import dev.wasserstein.internal.entropic.Convergence;
import dev.wasserstein.internal.entropic.EntropicSolution;
import dev.wasserstein.internal.entropic.EntropicSolver;
import dev.wasserstein.internal.entropic.GibbsKernel;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;

/**
 * Entropic optimal transport for the cost |x − y|<sup>p</sup>, its debiased divergence, and
 * barycenters. Immutable and thread-safe.
 *
 * <pre>{@code
 * double divergence = Sinkhorn.of(2, 0.5).divergence(mu, nu).value();
 * }</pre>
 *
 * <p>The iteration runs in logarithms, so small ε and empty bins are safe. It lowers ε in stages,
 * and over-relaxes each step (Thibault et al., "Overrelaxed Sinkhorn–Knopp algorithm for
 * regularized optimal transport", arXiv:1711.01851). Between grids at p = 2 it works one axis at a
 * time; otherwise it holds a matrix over all pairs of points, up to 2<sup>25</sup> pairs. Beyond
 * that it computes each cost when needed, in linear memory.
 *
 * <p>A call that does not converge throws {@link ArithmeticException}; none returns an unconverged
 * number. Interrupting the thread ends a call with a {@link
 * java.util.concurrent.CancellationException}.
 */
public final class Sinkhorn {
  private static final double TOLERANCE = 1e-6;
  private static final double DEBIASED_TOLERANCE = 1e-4;

  /** The most measures times points of a barycenter, whose state then takes about 1 GB. */
  private static final long MAX_BARYCENTER_ENTRIES = 1 << 25;

  private final GroundCost ground;
  private final double epsilon;
  private final double rho;
  private final OptionalDouble tolerance;
  private final int maxIterations;
  private final ProgressListener listener;

  private Sinkhorn(
      GroundCost ground,
      double epsilon,
      double rho,
      OptionalDouble tolerance,
      int maxIterations,
      ProgressListener listener) {
    this.ground = ground;
    this.epsilon = epsilon;
    this.rho = rho;
    this.tolerance = tolerance;
    this.maxIterations = maxIterations;
    this.listener = listener;
  }

  /**
   * Returns the solver with a tolerance of 1e-6 and at most 100,000 iterations.
   *
   * @param p the order, at least 1
   * @param epsilon the regularisation, in units of the cost; it blurs over about ε<sup>1/p</sup>
   */
  public static Sinkhorn of(double p, double epsilon) {
    return new Sinkhorn(
        new GroundCost(p),
        Checks.positive("epsilon", epsilon),
        Double.POSITIVE_INFINITY,
        OptionalDouble.empty(),
        100_000,
        ProgressListener.NONE);
  }

  /**
   * Returns the unbalanced solver (Chizat et al., arXiv:1607.05816). On the masses a and b as
   * given, not normalized, it minimizes ⟨c, π⟩ + ε·KL(π ‖ a⊗b) + ρ·KL(π₁ ‖ a) + ρ·KL(π₂ ‖ b). The
   * tolerance is then a share of each total.
   *
   * @param rho in units of the cost; mass that would cost much more than ρ to move is dropped
   */
  public Sinkhorn withMarginalPenalty(double rho) {
    return new Sinkhorn(
        ground, epsilon, Checks.positive("rho", rho), tolerance, maxIterations, listener);
  }

  /** Returns this solver with another bound on the summed L1 errors of a plan's two marginals. */
  public Sinkhorn withTolerance(double tolerance) {
    OptionalDouble checked = OptionalDouble.of(Checks.fraction("the tolerance", tolerance));
    return new Sinkhorn(ground, epsilon, rho, checked, maxIterations, listener);
  }

  /** Returns this solver with another number of iterations after which a call fails. */
  public Sinkhorn withMaxIterations(int iterations) {
    return new Sinkhorn(
        ground,
        epsilon,
        rho,
        tolerance,
        Checks.atLeast("the most iterations", iterations, 1),
        listener);
  }

  /** Returns this solver with a listener that hears of each iteration. */
  public Sinkhorn withListener(ProgressListener listener) {
    return new Sinkhorn(ground, epsilon, rho, tolerance, maxIterations, listener);
  }

  /** Returns the regularised transport between two measures, on the calling thread. */
  public EntropicTransport solve(Measure source, Measure target) {
    GibbsKernel.check(ground, source.support(), target.support());
    return new EntropicTransport(ground, epsilon, source, target, solver());
  }

  /** Returns the debiased divergence between two measures, on the calling thread. */
  public SinkhornDivergence divergence(Measure source, Measure target) {
    GibbsKernel.check(ground, source.support(), target.support());
    GibbsKernel.check(ground, source.support(), source.support());
    GibbsKernel.check(ground, target.support(), target.support());
    EntropicSolver solver = solver();
    EntropicSolution across = solver.solve(source, target);
    double[] atSource = solver.debias(source, across.sourcePotential());
    double[] atTarget = solver.debias(target, across.targetPotential());
    double value =
        solver.integrateDebiased(source, atSource) + solver.integrateDebiased(target, atTarget);
    return new SinkhornDivergence(value, atSource, atTarget);
  }

  private EntropicSolver solver() {
    Convergence convergence = new Convergence(maxIterations, listener, "Sinkhorn iterations");
    return new EntropicSolver(ground, epsilon, rho, tolerance.orElse(TOLERANCE), convergence);
  }

  /** Returns the {@linkplain #barycenter(List, double[]) barycenter} with equal weights. */
  public Measure barycenter(List<Measure> measures) {
    return barycenter(measures, equalWeights(measures));
  }

  /**
   * Returns the entropic barycenter of measures on one support, on all cores (Benamou et al. 2015,
   * "Iterative Bregman projections for regularized transportation problems"). It minimises the
   * weighted mean of ∫c dπ − ε·H(π), and is blurred by the regularisation.
   *
   * @param weights one for each measure, with any positive total; not modified
   * @throws IllegalArgumentException if supports differ, or measures times points exceed
   *     2<sup>25</sup>
   */
  public Measure barycenter(List<Measure> measures, double[] weights) {
    return barycenter(measures, weights, false);
  }

  /** Returns the {@linkplain #debiasedBarycenter(List, double[]) sharp one} with equal weights. */
  public Measure debiasedBarycenter(List<Measure> measures) {
    return debiasedBarycenter(measures, equalWeights(measures));
  }

  /**
   * Returns the barycenter for the debiased divergence, which stays as sharp as the measures are
   * (Janati, Cuturi and Gramfort 2020, PMLR 119:4692–4701). The arguments are those of {@link
   * #barycenter(List, double[])}. Undoing the blur is a deconvolution, whose error falls only like
   * one over the iterations, so the default tolerance is 1e-4 here.
   */
  public Measure debiasedBarycenter(List<Measure> measures, double[] weights) {
    return barycenter(measures, weights, true);
  }

  private Measure barycenter(List<Measure> measures, double[] weights, boolean debiased) {
    require(rho == Double.POSITIVE_INFINITY, "a barycenter takes no marginal penalty");
    Support support = commonSupport(measures);
    GibbsKernel.check(ground, support, support);
    double[] shares;
    try {
      shares = Measure.on(Grid.of(measures.size()), weights).masses();
    } catch (IllegalArgumentException e) {
      throw Checks.at("the weights", e);
    }
    GibbsKernel kernel = GibbsKernel.of(GibbsKernel.parts(ground, support, support), epsilon);
    Barycenter barycenter = new Barycenter(kernel, List.copyOf(measures), shares);
    new Convergence(maxIterations, listener, "barycenter iterations")
        .repeat(
            tolerance.orElse(debiased ? DEBIASED_TOLERANCE : TOLERANCE),
            debiased ? barycenter::iterateDebiased : barycenter::iterate);
    return Measure.on(support, barycenter.masses());
  }

  private static Support commonSupport(List<Measure> measures) {
    require(!measures.isEmpty(), "a barycenter needs at least one measure");
    Support support = measures.get(0).support();
    require(
        (long) measures.size() * support.size() <= MAX_BARYCENTER_ENTRIES,
        "%d measures of %d points exceed the barycenter's limit of %d masses",
        measures.size(),
        support.size(),
        MAX_BARYCENTER_ENTRIES);
    int index = 0;
    for (Measure measure : measures) {
      if (!measure.support().equals(support)) {
        throw createIllegalArgument(
            "supports differ: measure %d is on %s, but measure 0 is on %s",
            index, measure.support(), support);
      }
      index++;
    }
    return support;
  }

  private static double[] equalWeights(List<Measure> measures) {
    double[] weights = new double[measures.size()];
    Arrays.fill(weights, 1);
    return weights;
  }
}
