package dev.wasserstein.transport;

import dev.wasserstein.internal.entropic.EntropicSolution;
import dev.wasserstein.internal.entropic.EntropicSolver;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.measure.Measure;

/**
 * The plan π that minimises ∫c dπ + ε·KL(π | μ⊗ν). It is π(x, y) = μ(x)·ν(y)·exp((f(x) + g(y) −
 * c(x, y))/ε) for the potentials f and g. Its source marginal is μ, and its target marginal is
 * within the solver's tolerance of ν. With a {@linkplain Sinkhorn#withMarginalPenalty marginal
 * penalty} the objective includes it, and the potentials returned are the derivatives by the given
 * masses. Immutable and thread-safe.
 */
public final class EntropicTransport {
  private final GroundCost ground;
  private final double epsilon;
  private final Measure source;
  private final Measure target;
  private final EntropicSolution solution;
  private final double[] sourceMasses;
  private final double[] targetMasses;
  private final double[] sourceVariation;
  private final double[] targetVariation;

  EntropicTransport(
      GroundCost ground, double epsilon, Measure source, Measure target, EntropicSolver solver) {
    this.ground = ground;
    this.epsilon = epsilon;
    this.source = source;
    this.target = target;
    this.solution = solver.solve(source, target);
    this.sourceMasses = solver.readMasses(source);
    this.targetMasses = solver.readMasses(target);
    this.sourceVariation = solver.computeFirstVariation(solution.sourcePotential(), target);
    this.targetVariation = solver.computeFirstVariation(solution.targetPotential(), source);
  }

  /** Returns ∫c dπ alone, which falls to W<sub>p</sub><sup>p</sup> as ε goes to zero. */
  public double transportCost() {
    return solution.transportCost();
  }

  /** Returns the regularised objective ∫c dπ + ε·KL(π | μ⊗ν), which is also ∫f dμ + ∫g dν. */
  public double objective() {
    return solution.objective();
  }

  /** Returns a copy of f, the objective's first variation in the source, empty points included. */
  public double[] sourcePotential() {
    return sourceVariation.clone();
  }

  /** Returns a copy of g, the objective's first variation in the target, empty points included. */
  public double[] targetPotential() {
    return targetVariation.clone();
  }

  /** Computes the plan's entry for a point of the source's support and one of the target's. */
  public double mass(int sourcePoint, int targetPoint) {
    double squared = 0;
    for (int axis = 0; axis < source.dimension(); axis++) {
      double difference =
          source.support().coordinate(sourcePoint, axis)
              - target.support().coordinate(targetPoint, axis);
      squared += difference * difference;
    }
    double potentials =
        solution.sourcePotential()[sourcePoint] + solution.targetPotential()[targetPoint];
    return Math.exp(
        Math.log(sourceMasses[sourcePoint])
            + Math.log(targetMasses[targetPoint])
            + (potentials - ground.ofSquared(squared)) / epsilon);
  }

  /** Returns the number of iterations that the solve took. */
  public int iterations() {
    return solution.iterations();
  }

  @Override
  public String toString() {
    return "entropic transport of cost " + transportCost() + " and objective " + objective();
  }
}
