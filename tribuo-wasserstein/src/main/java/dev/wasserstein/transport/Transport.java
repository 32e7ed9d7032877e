package dev.wasserstein.transport;

import dev.wasserstein.internal.simplex.ExactSolution;
import java.util.List;

/**
 * An optimal transport plan with its cost and the Kantorovich potentials that prove it optimal.
 * Immutable and thread-safe.
 *
 * <p>The potentials φ and ψ satisfy φ(x) + ψ(y) ≤ c(x, y) for all points of the two supports, empty
 * ones included, and ∫φ dμ + ∫ψ dν is the cost, both up to rounding. They are not unique: a
 * constant can always move from one to the other.
 */
public final class Transport {
  private final ExactSolution solution;

  /**
   * One entry of a plan.
   *
   * @param source the index of a point in the source's support
   * @param target the index of a point in the target's support
   * @param mass the positive share of the total mass that goes from the one to the other
   */
  public record Move(int source, int target, double mass) {}

  Transport(ExactSolution solution) {
    this.solution = solution;
  }

  /** Returns the least total cost, W<sub>p</sub><sup>p</sup>. */
  public double cost() {
    return solution.cost();
  }

  /** Returns the Wasserstein distance W<sub>p</sub>, the p-th root of the cost. */
  public double distance() {
    return solution.distance();
  }

  /** Returns the plan's moves, in no set order. They are fewer than the points of both sides. */
  public List<Move> plan() {
    return solution.plan();
  }

  /**
   * Returns a copy of φ at each point of the source's support. It is the c-transform of ψ over the
   * target's atoms of positive mass, and the first variation of the cost in the source.
   */
  public double[] sourcePotential() {
    return solution.sourcePotential().clone();
  }

  /**
   * Returns a copy of ψ at each point of the target's support. It is the c-transform of φ over the
   * source's whole support.
   */
  public double[] targetPotential() {
    return solution.targetPotential().clone();
  }

  @Override
  public String toString() {
    return "transport of cost " + cost() + " in " + plan().size() + " moves";
  }
}
