package dev.wasserstein.internal.bounds;

import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/** The coupling that sends the same noise through the {@link HeatFlow}s of two measures. */
final class FlowCoupling {
  /** The number of pairs that are drawn together. */
  static final int BLOCK = 256;

  /**
   * The steps suffice if twice as many move the displacements by less than this share of their
   * size.
   */
  private static final double TOLERANCE = 0.03;

  private static final int MAX_STEPS = 256;

  private final HeatFlow source;
  private final HeatFlow target;
  private final int dimension;
  private final int steps;
  private final double bias;

  /** Chooses the number of steps on one trial block. */
  FlowCoupling(Measure mu, Measure nu, SplittableRandom random) {
    dimension = mu.dimension();
    double length = Math.max(length(mu), length(nu));
    source = new HeatFlow(mu, length);
    target = new HeatFlow(nu, length);
    DMatrixRMaj noise = MatrixRows.normal(BLOCK, dimension, 1, random);
    int count = (int) Math.ceil(2 * HeatFlow.duration(length));
    DMatrixRMaj fine = map(noise, count).displacements();
    DMatrixRMaj coarse;
    do {
      coarse = fine;
      count *= 2;
      fine = map(noise, count).displacements();
    } while (count < MAX_STEPS
        && NormOps_DDRM.normF(CommonOps_DDRM.subtract(fine, coarse, null))
            > TOLERANCE * NormOps_DDRM.normF(fine) + 1e-9 * length);
    steps = count / 2;
    bias = 2 * Math.abs(NormOps_DDRM.normF(fine) - NormOps_DDRM.normF(coarse)) / Math.sqrt(BLOCK);
  }

  /** The flow must resolve the noise level at which the farthest atom separates from the rest. */
  private static double length(Measure mu) {
    return Math.max(1, Measures.largestRadius(mu, mu.mean()) / 4);
  }

  /** Returns twice the change in the distance that twice the steps made on the trial block. */
  double bias() {
    return bias;
  }

  Pairs draw(int blocks, SplittableRandom random, Progress progress) {
    long[] seeds = random.longs(blocks).toArray();
    return Pairs.joined(
        Parallel.map(
            blocks,
            i -> {
              Pairs block =
                  map(
                      MatrixRows.normal(BLOCK, dimension, 1, new SplittableRandom(seeds[i])),
                      steps);
              progress.step();
              return block;
            }));
  }

  private Pairs map(DMatrixRMaj noise, int count) {
    return new Pairs(source.map(noise, count), target.map(noise, count));
  }
}
