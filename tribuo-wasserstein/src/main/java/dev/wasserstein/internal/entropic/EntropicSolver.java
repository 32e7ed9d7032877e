package dev.wasserstein.internal.entropic;

import dev.wasserstein.internal.geometry.Costs;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.hipparchus.util.MathArrays;

/**
 * One entropic problem between two measures.
 *
 * <p>For exact marginals at p = 2 it moves both measures' means to the origin. That changes the
 * cost by terms in x alone and in y alone, so the plan is the same, and it spares the iteration the
 * huge exponents of a long translation. The potentials get those terms back at the end.
 */
public final class EntropicSolver {
  /** ε shrinks by this factor from one stage to the next. */
  private static final double EPSILON_RATIO = 4;

  /** The first stage's ε is at least this share of a typical cost. */
  private static final double INITIAL_EPSILON_RATIO = 1.0 / 64;

  /** An earlier stage only has to give the next a fair start. */
  private static final double STAGE_TOLERANCE = 1e-2;

  /**
   * An error that an early stage leaves must be removed at a small ε, where potentials move slowly.
   * After this many iterations without progress, all stages are repeated at the final tolerance.
   */
  private static final int STALL_LIMIT = 400;

  private static final int PROBE_INTERVAL = 8;

  private final GroundCost ground;
  private final double epsilon;

  /** The penalty ρ on each marginal; infinite for exact ones, whose masses are normalized. */
  private final double rho;

  private final double tolerance;
  private final Convergence convergence;

  public EntropicSolver(
      GroundCost ground, double epsilon, double rho, double tolerance, Convergence convergence) {
    this.rho = rho;
    this.ground = ground;
    this.epsilon = epsilon;
    this.tolerance = tolerance;
    this.convergence = convergence;
  }

  public EntropicSolution solve(Measure source, Measure target) {
    double[] sourceMean = source.mean();
    double[] targetMean = target.mean();
    boolean centres = ground.order() == 2 && isBalanced();
    Support x = centres ? centred(source.support(), sourceMean) : source.support();
    Support y = centres ? centred(target.support(), targetMean) : target.support();
    double[] translation = Vectors.subtract(sourceMean, targetMean);
    double variance = squaredNorm(source.spread()) + squaredNorm(target.spread());
    double typicalCost = ground.ofSquared(variance + (centres ? 0 : squaredNorm(translation)));

    List<Costs> toSources = GibbsKernel.parts(ground, x, y);
    List<Costs> toTargets = GibbsKernel.parts(ground, y, x);
    int stages =
        (int)
            Math.ceil(
                Math.log(INITIAL_EPSILON_RATIO * typicalCost / epsilon) / Math.log(EPSILON_RATIO));
    Annealing annealing = new Annealing(toSources, toTargets, Math.max(0, stages));
    Optional<Stage> coarse =
        stages > 0
            ? annealing.run(source, target, Math.max(STAGE_TOLERANCE, tolerance), STALL_LIMIT)
            : Optional.empty();
    Stage last =
        coarse.or(() -> annealing.run(source, target, tolerance, Integer.MAX_VALUE)).orElseThrow();
    GibbsKernel forward = last.forward;
    GibbsKernel backward = last.backward;
    Scaling alpha = last.alpha;
    Scaling beta = last.beta;

    double[] targetPotential = finish(backward, alpha, beta);
    double[] sourcePotential = finish(forward, beta, alpha);
    double transportCost = forward.transportCost(alpha, beta);
    double objective =
        isBalanced()
            ? epsilon * (alpha.mean() + beta.mean())
            : computeObjective(source, sourcePotential, target, targetPotential);
    double moved = centres ? squaredNorm(translation) : 0;
    if (centres) {
      addAffine(sourcePotential, x, translation, moved / 2);
      addAffine(targetPotential, y, Vectors.negate(translation), moved / 2);
    }
    return new EntropicSolution(
        sourcePotential,
        targetPotential,
        transportCost + moved,
        objective + moved,
        convergence.iterations());
  }

  private boolean isBalanced() {
    return rho == Double.POSITIVE_INFINITY;
  }

  /**
   * Returns the masses that the problem uses: normalized if it is balanced, and otherwise as given.
   */
  public double[] readMasses(Measure measure) {
    return isBalanced() ? measure.masses() : measure.givenMasses();
  }

  /** Returns ρ·(1 − exp(−f/ρ)) for a potential f, which is f itself if ρ is infinite. */
  private double[] saturate(double[] potential) {
    return isBalanced()
        ? potential
        : Arrays.stream(potential).map(value -> -rho * Math.expm1(-value / rho)).toArray();
  }

  private double integrate(Measure measure, double[] values) {
    return measure.integrate(values) * computeTotal(measure);
  }

  private double computeTotal(Measure measure) {
    return isBalanced() ? 1 : Math.exp(measure.logTotalMass());
  }

  /** Returns the dual objective, in which the plan's total is ∫exp(−f/ρ) dμ. */
  private double computeObjective(Measure source, double[] f, Measure target, double[] g) {
    return (1 + epsilon / rho) * integrate(source, saturate(f))
        + integrate(target, saturate(g))
        + epsilon * computeTotal(source) * (computeTotal(target) - 1);
  }

  /**
   * Returns the objective's first variation in one side, given its potential and the other side.
   */
  public double[] computeFirstVariation(double[] potential, Measure other) {
    double constant = epsilon * (computeTotal(other) - 1);
    return Arrays.stream(saturate(potential))
        .map(value -> (1 + epsilon / rho) * value + constant)
        .toArray();
  }

  /**
   * Returns the debiased divergence's first variation in one side, given its potential to the
   * other.
   */
  public double[] debias(Measure side, double[] potential) {
    return MathArrays.scale(
        1 + epsilon / rho, Vectors.subtract(saturate(potential), saturate(selfPotential(side))));
  }

  /** Returns one side's part of the divergence, given the result of {@link #debias}. */
  public double integrateDebiased(Measure side, double[] firstVariation) {
    return (1 + epsilon / rho / 2) / (1 + epsilon / rho) * integrate(side, firstVariation);
  }

  /** The kernels at one ε, and the scalings of the plan. */
  private record Stage(GibbsKernel forward, GibbsKernel backward, Scaling alpha, Scaling beta) {}

  /** ε-scaling: a solve at each of {@code stageCount} larger values of ε, and then at ε itself. */
  private final class Annealing {
    private final List<Costs> toSources;
    private final List<Costs> toTargets;
    private final int stageCount;

    Annealing(List<Costs> toSources, List<Costs> toTargets, int stageCount) {
      this.toSources = toSources;
      this.toTargets = toTargets;
      this.stageCount = stageCount;
    }

    /** Returns the converged last stage, or nothing if a stage stalls. */
    Optional<Stage> run(Measure source, Measure target, double stageTolerance, int stallLimit) {
      double softness = epsilon * Math.pow(EPSILON_RATIO, stageCount) / rho;
      Scaling alpha = new Scaling(readMasses(source), softness);
      Scaling beta = new Scaling(readMasses(target), softness);
      for (int index = stageCount; ; index--) {
        double stageEpsilon = epsilon * Math.pow(EPSILON_RATIO, index);
        Stage stage =
            new Stage(
                GibbsKernel.of(toSources, stageEpsilon),
                GibbsKernel.of(toTargets, stageEpsilon),
                alpha,
                beta);
        boolean converged = iterate(stage, index > 0 ? stageTolerance : tolerance, stallLimit);
        if (!converged || index == 0) {
          return converged ? Optional.of(stage) : Optional.empty();
        }
        // A constant that one potential gains from the other would grow with each stage.
        double constant = isBalanced() ? (beta.mean() - alpha.mean()) / 2 : 0;
        alpha.rescale(constant, EPSILON_RATIO);
        beta.rescale(-constant, EPSILON_RATIO);
      }
    }
  }

  private boolean iterate(Stage stage, double goal, int stallLimit) {
    GibbsKernel forward = stage.forward;
    GibbsKernel backward = stage.backward;
    Scaling alpha = stage.alpha;
    Scaling beta = stage.beta;
    Relaxation relaxation = new Relaxation();
    return convergence.repeat(
        goal,
        stallLimit,
        () -> {
          double overshoot = relaxation.overshoot();
          alpha.balanceTotals(beta);
          double error =
              alpha.step(forward.applyToLogarithms(beta.logarithms, alpha.atoms), overshoot);
          double[] arriving = backward.applyToLogarithms(alpha.logarithms, beta.atoms);
          error += beta.step(arriving, overshoot);
          relaxation.observe(error);
          if (convergence.iterations() % PROBE_INTERVAL != 0
              || error * (1 - overshoot) > 4 * goal) {
            return error;
          }
          // Overshooting inflates the error, so see what would be left after a plain step.
          Scaling settled = beta.copy();
          settled.step(arriving, 0);
          return alpha.copy().step(forward.applyToLogarithms(settled.logarithms, alpha.atoms), 0);
        });
  }

  /**
   * Returns the potential of the transport from a measure to itself. Averaging each step with the
   * last converges in a few dozen iterations at any ε (Feydy et al. 2019).
   */
  private double[] selfPotential(Measure measure) {
    Support support = measure.support();
    GibbsKernel kernel = GibbsKernel.of(GibbsKernel.parts(ground, support, support), epsilon);
    Scaling alpha = new Scaling(readMasses(measure), epsilon / rho);
    convergence.repeat(
        tolerance, () -> alpha.halfStep(kernel.applyToLogarithms(alpha.logarithms, alpha.atoms)));
    return finish(kernel, alpha, alpha);
  }

  /** Takes one plain step on a side, and returns its potential at all points, empty ones too. */
  private double[] finish(GibbsKernel kernel, Scaling other, Scaling side) {
    int[] allPoints = Vectors.range(side.logarithms.length);
    double[] sums = kernel.applyToLogarithms(other.logarithms, allPoints);
    side.step(sums, 0);
    return Arrays.stream(sums).map(sum -> -epsilon * sum / (1 + epsilon / rho)).toArray();
  }

  private static Support centred(Support support, double[] mean) {
    if (support instanceof Grid grid) {
      return grid.withOrigin(Vectors.subtract(grid.point(0), mean));
    }
    double[] coordinates = support.coordinates();
    Arrays.setAll(coordinates, i -> coordinates[i] - mean[i % mean.length]);
    return Support.of(coordinates, mean.length);
  }

  /** Adds 2⟨x, direction⟩ + constant at each point x. */
  private static void addAffine(
      double[] potential, Support points, double[] direction, double constant) {
    for (int i = 0; i < potential.length; i++) {
      potential[i] += constant;
      for (int axis = 0; axis < direction.length; axis++) {
        potential[i] += 2 * direction[axis] * points.coordinate(i, axis);
      }
    }
  }

  private static double squaredNorm(double[] vector) {
    return Arrays.stream(vector).map(x -> x * x).sum();
  }
}
