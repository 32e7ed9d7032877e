package dev.wasserstein.transport;

import java.util.List;

/** An optimal partial transport, in the unit of the given masses. Immutable and thread-safe. */
public final class PartialTransport {
  private final double cost;
  private final List<Transport.Move> plan;
  private final double[] sourcePotential;
  private final double[] targetPotential;

  PartialTransport(
      double cost, List<Transport.Move> plan, double[] sourcePotential, double[] targetPotential) {
    this.cost = cost;
    this.plan = plan;
    this.sourcePotential = sourcePotential;
    this.targetPotential = targetPotential;
  }

  /** Returns the sum of mass times cost over the plan. */
  public double cost() {
    return cost;
  }

  /** Returns the moves, whose masses sum to the transported mass. */
  public List<Transport.Move> plan() {
    return plan;
  }

  /** Returns a copy of the cost's derivative by each of the source's masses. None is positive. */
  public double[] sourcePotential() {
    return sourcePotential.clone();
  }

  /** Returns a copy of the cost's derivative by each of the target's masses. */
  public double[] targetPotential() {
    return targetPotential.clone();
  }

  @Override
  public String toString() {
    return "partial transport of cost " + cost + " in " + plan.size() + " moves";
  }
}
