package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.basis.CloudFunctions;
import dev.wasserstein.internal.compute.Gram;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.cylinder.Differences;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.cylinder.InputBlock;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * A seeded estimate of the pre-Cheeger products of a basis's functions. A derivative of the first
 * variation is the difference between two measures that each hold a little extra mass, on either
 * side of a point, so it needs only evaluations, in double precision.
 */
final class KernelEnergy {
  /** With fewer samples for each function, some directions would escape the penalty. */
  private static final int SAMPLES_PER_FUNCTION = 6;

  private static final int MIN_SAMPLES = 4096;
  private static final int BLOCK_SAMPLES = 512;
  private static final double HISTOGRAM_EXTRA_MASS = 1e-7;
  private static final double CLOUD_EXTRA_MASS = 1e-5;

  /** The distance between a cloud's two extra atoms, as a share of the smallest axis's scale. */
  private static final double STEP_SHARE = 1e-2;

  private final InputSet inputs;
  private final Expression basis;
  private final @Nullable Differences differences;
  private final double step;

  /** Two inputs; the basis's difference between them, times {@code factor}, is its derivative. */
  private record Probe(Measure above, Measure below, double factor) {}

  KernelEnergy(InputSet inputs, Expression basis) {
    this.inputs = inputs;
    this.basis = basis;
    this.differences = inputs.space().support().map(Differences::on).orElse(null);
    this.step =
        differences == null
            ? STEP_SHARE
                * Arrays.stream(CloudFunctions.fitScaler(inputs).scale()).min().orElseThrow()
            : 0;
  }

  /** Adds {@code weight} times the sum of the products over the training rows to {@code gram}. */
  void accumulate(double weight, Gram gram, SplittableRandom random) {
    int[] order = Sampling.shuffled(inputs.rows(), random);
    int count = Math.max(MIN_SAMPLES, SAMPLES_PER_FUNCTION * basis.width());
    for (int from = 0; from < count; from += BLOCK_SAMPLES) {
      int[] rows =
          IntStream.range(from, Math.min(count, from + BLOCK_SAMPLES))
              .map(i -> order[i % order.length])
              .toArray();
      long[] seeds = random.longs(rows.length).toArray();
      gram.add(
          IntStream.of(rows)
              .mapToDouble(row -> weight * inputs.getWeight(row) * order.length / count)
              .toArray(),
          Matrices.ofRows(
              rows.length,
              basis.width(),
              i -> differentiate(inputs.getInput(rows[i]), new SplittableRandom(seeds[i]))));
    }
  }

  private double[] differentiate(Input input, SplittableRandom random) {
    Measure measure = input.measure();
    int point = DerivativeSample.drawPoints(Measures.cumulative(measure), 1, random)[0];
    DerivativeSample sample = DerivativeSample.random(measure.support(), point, 1, random);
    Probe probe =
        differences == null
            ? probeCloud(measure, sample)
            : probeHistogram(measure, sample, differences);
    DMatrixRMaj values =
        differences == null
            ? evaluateClouds(probe, input.covariates())
            : evaluateHistograms(probe, input.covariates());
    return MathArrays.scale(
        probe.factor, Vectors.subtract(Matrices.getRow(values, 0), Matrices.getRow(values, 1)));
  }

  private DMatrixRMaj evaluateClouds(Probe probe, double[] covariates) {
    try (InputBlock block = InputBlock.of(List.of(probe.above, probe.below), 0)) {
      block.setCovariates(0, covariates);
      block.setCovariates(1, covariates);
      return new Evaluator(block).evaluate(basis);
    }
  }

  /** A block would round the masses to floats, which cannot hold the extra mass. */
  private DMatrixRMaj evaluateHistograms(Probe probe, double[] covariates) {
    return new Evaluator(leaf ->
        new DMatrixRMaj(
            leaf instanceof Leaf.Masses
                ? new double[][] {probe.above.masses(), probe.below.masses()}
                : new double[][] {covariates, covariates}))
        .evaluate(basis);
  }

  private static Probe probeHistogram(
      Measure measure, DerivativeSample sample, Differences differences) {
    double[] stencil = new double[measure.size()];
    differences.terms(sample, (point, weight) -> stencil[point] += weight);
    double size = Arrays.stream(stencil).map(Math::abs).sum();
    double factor = size > 0 ? size / HISTOGRAM_EXTRA_MASS : 1;
    IntFunction<Measure> perturb =
        side ->
            Measure.on(
                measure.support(),
                IntStream.range(0, stencil.length)
                    .mapToDouble(
                        bin -> measure.mass(bin) + Math.max(0, side * stencil[bin]) / factor)
                    .toArray());
    return new Probe(perturb.apply(1), perturb.apply(-1), factor);
  }

  private Probe probeCloud(Measure measure, DerivativeSample sample) {
    IntFunction<Measure> perturb =
        side -> {
          double[] atom = measure.support().point(sample.point());
          Arrays.setAll(atom, axis -> atom[axis] + side * sample.signs()[axis] * step / 2);
          return Measure.on(
              Support.of(
                  MathArrays.concatenate(measure.support().coordinates(), atom), atom.length),
              MathArrays.concatenate(measure.masses(), new double[] {CLOUD_EXTRA_MASS}));
        };
    return new Probe(perturb.apply(1), perturb.apply(-1), 1 / (CLOUD_EXTRA_MASS * step));
  }
}
