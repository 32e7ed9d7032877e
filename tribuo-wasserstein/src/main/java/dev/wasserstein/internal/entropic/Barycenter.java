package dev.wasserstein.internal.entropic;

import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;

/**
 * The entropic barycenter of measures on one support, by over-relaxed Bregman projections in
 * logarithms. Each measure has a plan to the barycenter. An iteration fits each plan to its
 * measure, and then takes the weighted geometric mean of what the plans deliver.
 */
public final class Barycenter {
  /** Measures are summed in blocks of a fixed size, so that no sum depends on the threads. */
  private static final int BLOCK = 16;

  private final GibbsKernel kernel;
  private final Relaxation relaxation = new Relaxation();
  private final double[] weights;
  private final List<Scaling> atMeasures;

  /** For each plan, its scaling at the barycenter, and the kernel applied to its other scaling. */
  private final double[][] atCentre;

  private final double[][] arriving;
  private final int[] allPoints;

  /** The logarithm of the debiasing factor, which stays zero in the plain barycenter. */
  private final double[] correction;

  private final double[] masses;
  private double[] logMasses;

  /** The weights sum to one. */
  public Barycenter(GibbsKernel kernel, List<Measure> measures, double[] weights) {
    int size = measures.get(0).size();
    this.kernel = kernel;
    this.weights = weights;
    this.atMeasures = Parallel.map(measures.size(), k -> new Scaling(measures.get(k).masses(), 0));
    this.atCentre = new double[measures.size()][size];
    this.arriving = new double[measures.size()][size];
    this.allPoints = Vectors.range(size);
    this.correction = new double[size];
    this.logMasses = new double[size];
    this.masses = new double[size];
    // No barycenter is known yet, so the first iteration must not pass for converged.
    Arrays.fill(logMasses, 1);
  }

  /** Runs one iteration, and returns the weighted mean L1 error of the plans' marginals. */
  public double iterate() {
    double error = project(relaxation.overshoot());
    relaxation.observe(error);
    return error;
  }

  /** The same with debiasing. Its third block is outside the theory of over-relaxation. */
  public double iterateDebiased() {
    return project(0) + correct();
  }

  private double project(double overshoot) {
    int blocks = Math.ceilDiv(weights.length, BLOCK);
    double[] errors = new double[blocks];
    List<double[]> sums =
        Parallel.map(
            blocks,
            block -> {
              double[] sum = new double[allPoints.length];
              for (int k = block * BLOCK; k < Math.min(weights.length, (block + 1) * BLOCK); k++) {
                errors[block] += weights[k] * fit(k, overshoot);
                Vectors.addScaled(sum, weights[k], arriving[k]);
              }
              return sum;
            });
    logMasses = correction.clone();
    sums.forEach(sum -> Vectors.addScaled(logMasses, 1, sum));
    // Plans that barely overlap have a tiny geometric mean, against which any error looks small.
    double logTotal = KernelFactor.scale(logMasses, 0, masses.length, masses);
    logTotal += Math.log(Arrays.stream(masses).sum());
    for (int i = 0; i < masses.length; i++) {
      logMasses[i] -= logTotal;
      masses[i] = Math.exp(logMasses[i]);
    }
    return Arrays.stream(errors).sum();
  }

  /** Fits one plan to the last barycenter and then to its measure; returns the two errors' sum. */
  private double fit(int k, double overshoot) {
    double error = 0;
    double[] scaling = atCentre[k];
    for (int i = 0; i < scaling.length; i++) {
      double step = logMasses[i] - arriving[k][i] - scaling[i];
      error += Scaling.error(masses[i], logMasses[i], step);
      scaling[i] += Relaxation.extend(step, overshoot);
    }
    Scaling own = atMeasures.get(k);
    error += own.step(kernel.applyToLogarithms(scaling, own.atoms), overshoot);
    arriving[k] = kernel.applyToLogarithms(own.logarithms, allPoints);
    return error;
  }

  /** Takes a step of the barycenter's transport to itself, and returns its error. */
  private double correct() {
    double error = 0;
    double[] sums = kernel.applyToLogarithms(correction, allPoints);
    for (int i = 0; i < correction.length; i++) {
      double step = logMasses[i] - sums[i] - correction[i];
      error += Scaling.error(masses[i], logMasses[i], step);
      correction[i] += step / 2;
    }
    return error;
  }

  public double[] masses() {
    return masses;
  }
}
