package dev.wasserstein.internal.bounds;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.lattice.Estimates;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.Estimate;
import dev.wasserstein.transport.Wasserstein;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.NormOps_DDRM;
import org.hipparchus.special.Gamma;
import org.hipparchus.util.MathArrays;

/**
 * Lower and upper bounds on the distance in any dimension, with σ = 1. The cheap ones come first,
 * and the work stops as soon as two bounds are close.
 *
 * <p>Exact transport between noisy samples would have a bias that falls only like N<sup>-1/d</sup>.
 * The cost of one fixed coupling and the value of one fixed potential are plain expectations, so
 * their Monte Carlo error is known and falls like N<sup>-1/2</sup>.
 */
public final class Bounds {
  /** Bounds within this share of their middle end the work. */
  private static final double TOLERANCE = 0.01;

  /** Bounds that are still wider than this get a second round, with four times the effort. */
  private static final double LOOSE = 0.06;

  private static final double STANDARD_ERRORS = 3;
  private static final int BLOCKS = 16;
  private static final int TRAINING_BLOCKS = 32;
  private static final int TRAINING_STEPS = 700;

  /** Above this many pairs of atoms, the unsmoothed distance costs more than it is likely worth. */
  private static final long MAX_PLAIN_PAIRS = 1L << 24;

  private final Measure mu;
  private final Measure nu;
  private final double order;
  private final double known;
  private double lower;
  private double upper = Double.POSITIVE_INFINITY;

  /**
   * Prepares to bound the distance between two measures without empty points.
   *
   * @param known a part of the whole distance that adds to this one in squares
   * @param lower a lower bound from elsewhere
   */
  public Bounds(Measure mu, Measure nu, double order, double known, double lower) {
    this.mu = mu;
    this.nu = nu;
    this.order = order;
    this.known = known;
    this.lower = lower;
  }

  public Estimate estimate(SplittableRandom random, ProgressListener listener) {
    if ((long) mu.size() * nu.size() <= MAX_PLAIN_PAIRS) {
      upper = Wasserstein.order(order).solve(mu, nu).distance();
      lower = Math.max(lower, upper - 2 * noiseNorm(mu.dimension(), order));
    }
    if (!isWithin(TOLERANCE)) {
      lower = Math.max(lower, MarginalBound.of(mu, nu, order));
    }
    if (!isWithin(TOLERANCE)) {
      FlowCoupling coupling = new FlowCoupling(mu, nu, random);
      Progress progress = new Progress(listener, "bounding", 5 * (BLOCKS + TRAINING_BLOCKS));
      sample(coupling, 1, random, progress);
      if (!isWithin(LOOSE)) {
        sample(coupling, 4, random, progress);
      }
    }
    return Estimates.between(Math.hypot(known, lower), Math.hypot(known, upper));
  }

  /** Returns the cost of the coupling on one block of pairs, without any bound. */
  public static double rough(Measure mu, Measure nu, double order, SplittableRandom random) {
    Progress silent = new Progress(ProgressListener.NONE, "", 1);
    Pairs pairs = new FlowCoupling(mu, nu, random).draw(1, random, silent);
    return norm(MatrixRows.norms(pairs.displacements()), order)
        / Math.pow(FlowCoupling.BLOCK, 1 / order);
  }

  private boolean isWithin(double share) {
    return Math.hypot(known, upper) * (1 - share) <= Math.hypot(known, lower) * (1 + share);
  }

  private void sample(
      FlowCoupling coupling, int effort, SplittableRandom random, Progress progress) {
    Pairs pairs = coupling.draw(effort * BLOCKS, random, progress);
    upper = Math.min(upper, couplingBound(pairs) + coupling.bias());
    if (isWithin(TOLERANCE) || (order != 1 && order != 2)) {
      return;
    }
    double unit = NormOps_DDRM.normF(pairs.source()) / Math.sqrt(pairs.source().getNumElements());
    Pairs training = coupling.draw(effort * TRAINING_BLOCKS, random, progress).dividedBy(unit);
    Witness witness =
        order == 1 ? new FoldWitness(training, random) : new ConvexWitness(mu.dimension(), random);
    witness.train(training, effort * TRAINING_STEPS, random);
    // The pairs that judge the witness are not those that trained it.
    double cost = mean(witness.dualValues(pairs.dividedBy(unit)), -STANDARD_ERRORS);
    if (cost > 0) {
      lower = Math.max(lower, unit * Math.pow(cost, 1 / order) - coupling.bias());
    }
  }

  private double couplingBound(Pairs pairs) {
    double[] lengths = MatrixRows.norms(pairs.displacements());
    double longest = Math.max(Double.MIN_NORMAL, Arrays.stream(lengths).max().orElseThrow());
    double[] costs = Arrays.stream(lengths).map(d -> Math.pow(d / longest, order)).toArray();
    double seen = longest * Math.pow(mean(costs, STANDARD_ERRORS), 1 / order);
    return norm(new double[] {seen, unseen(mu, pairs.source()), unseen(nu, pairs.target())}, order);
  }

  /**
   * Returns the distance due to atoms farther out than every draw. They are too light to be
   * sampled, but may carry much of the cost, so each is charged with the way back to the origin.
   */
  private double unseen(Measure measure, DMatrixRMaj draws) {
    double seen = Arrays.stream(MatrixRows.norms(draws)).max().orElseThrow();
    double[] charges = new double[measure.size()];
    for (int i = 0; i < charges.length; i++) {
      double radius = MathArrays.safeNorm(measure.support().point(i));
      charges[i] = radius > seen ? (radius + seen) * Math.pow(measure.mass(i), 1 / order) : 0;
    }
    return norm(charges, order);
  }

  /** Returns the mean of independent values, plus a multiple of its standard error. */
  private static double mean(double[] values, double standardErrors) {
    double mean = Arrays.stream(values).average().orElseThrow();
    double squares = Arrays.stream(values).map(value -> (value - mean) * (value - mean)).sum();
    return mean + standardErrors * Math.sqrt(squares) / values.length;
  }

  /** Returns (E|Z|ᵖ)<sup>1/p</sup> for standard Gaussian Z, which bounds what smoothing moves. */
  public static double noiseNorm(int dimension, double order) {
    double logRatio = Gamma.logGamma((dimension + order) / 2) - Gamma.logGamma(dimension / 2.0);
    return Math.sqrt(2) * Math.exp(logRatio / order);
  }

  /** Returns the ℓᵖ norm of values that are not negative, without overflow. */
  static double norm(double[] values, double order) {
    double largest = Math.max(Double.MIN_NORMAL, Arrays.stream(values).max().orElseThrow());
    double sum = Arrays.stream(values).map(value -> Math.pow(value / largest, order)).sum();
    return largest * Math.pow(sum, 1 / order);
  }
}
