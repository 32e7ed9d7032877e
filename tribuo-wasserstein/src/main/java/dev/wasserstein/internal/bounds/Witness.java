package dev.wasserstein.internal.bounds;

import dev.wasserstein.internal.util.Parallel;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;

/**
 * A Kantorovich potential that is feasible whatever its parameters are. Training can therefore only
 * make its lower bound tighter or looser, never wrong.
 */
sealed interface Witness permits ConvexWitness, FoldWitness {
  /** The pairs in one training step. */
  int BATCH = 128;

  /** The first step size, for pairs whose coordinates are about one. */
  double RATE = 0.06;

  /** Returns the live parameters. */
  List<DMatrixRMaj> parameters();

  /** Returns the gradient of the training loss in each of the parameters, up to a fixed factor. */
  List<DMatrixRMaj> gradients(Pairs batch);

  /** Returns a value for each pair, whose expectation is at most the least transport cost. */
  double[] dualValues(Pairs pairs);

  /** Trains by Adam (Kingma and Ba, 2015), with a rate that falls linearly to zero. */
  default void train(Pairs pairs, int steps, SplittableRandom random) {
    List<DMatrixRMaj> means = parameters().stream().map(DMatrixRMaj::createLike).toList();
    List<DMatrixRMaj> squares = parameters().stream().map(DMatrixRMaj::createLike).toList();
    for (int step = 1; step <= steps; step++) {
      Parallel.checkInterrupted();
      List<DMatrixRMaj> gradients =
          gradients(pairs.select(random.ints(BATCH, 0, pairs.source().numRows).toArray()));
      double unbiasing = Math.sqrt(1 - Math.pow(0.999, step)) / (1 - Math.pow(0.9, step));
      double size = RATE * unbiasing * (steps + 1 - step) / steps;
      for (int k = 0; k < gradients.size(); k++) {
        double[] values = parameters().get(k).data;
        double[] gradient = gradients.get(k).data;
        double[] mean = means.get(k).data;
        double[] square = squares.get(k).data;
        for (int i = 0; i < values.length; i++) {
          mean[i] += 0.1 * (gradient[i] - mean[i]);
          square[i] += 0.001 * (gradient[i] * gradient[i] - square[i]);
          values[i] -= size * mean[i] / (Math.sqrt(square[i]) + 1e-12);
        }
      }
    }
  }
}
