package dev.wasserstein.internal.kernel;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.Threads;
import dev.wasserstein.internal.compute.Cholesky;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Gram;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Fits chosen candidates to all rows. Up to {@link #MAX_CENTRES} rows the solution is exact. Beyond
 * that, and with an energy, it is the least-squares solution over the span of that many rows
 * (Nyström), accumulated in blocks.
 */
final class KernelSolver {
  /** The most training rows whose features a model stores. It bounds the memory. */
  static final int MAX_CENTRES = 4096;

  /** The matrices of that many solves take about a gigabyte. */
  private static final int MAX_CONCURRENT_SOLVES = 3;

  private static final int BLOCK_ROWS = 1024;

  private final TrainingSet data;
  private final List<Link> links;
  private final double energy;
  private final int[] centreRows;
  private final long seed;

  KernelSolver(TrainingSet data, List<Link> links, double energy, SplittableRandom random) {
    this.data = data;
    this.links = links;
    this.energy = energy;
    this.centreRows =
        Arrays.copyOf(data.shuffleRows(random), Math.min(data.rows().length, MAX_CENTRES));
    this.seed = random.nextLong();
  }

  int countCentres() {
    return centreRows.length;
  }

  /**
   * Returns each candidate's function, in standard units. Those of one family share their centres.
   */
  List<Expression> solve(List<Candidate> candidates, ProgressListener listener) {
    Map<Features, Expression> distances = new HashMap<>();
    List<Expression> nodes =
        candidates.stream()
            .map(candidate ->
                distances.computeIfAbsent(
                    candidate.features(),
                    features ->
                        features
                            .expression()
                            .apply(
                                new Operator.Distances(
                                    data.inputs().evaluate(features.expression(), centreRows)))))
            .toList();
    Progress progress = new Progress(listener, "solving", candidates.size());
    boolean isExact = energy == 0 && centreRows.length == data.rows().length;
    IntFunction<Expression> solve =
        i -> {
          Candidate candidate = candidates.get(i);
          DMatrixRMaj centres = ((Operator.Distances) nodes.get(i).operation()).centres();
          DMatrixRMaj matrix =
              candidate.kernel().computeMatrix(Kernel.computeDistances(centres, centres));
          DMatrixRMaj coefficients =
              isExact
                  ? RidgeProblem.of(data, links, centreRows).solve(matrix, candidate.ridge())
                  : solveNormalEquations(candidate, nodes.get(i), matrix);
          progress.step();
          return candidate.kernel().expand(nodes.get(i), coefficients);
        };
    return isExact
        ? Threads.limit(
            Math.min(Threads.limit(), MAX_CONCURRENT_SOLVES),
            () -> Parallel.map(candidates.size(), solve))
        : IntStream.range(0, candidates.size()).mapToObj(solve).toList();
  }

  /**
   * Minimizes Σ weight·(error² + energy·∫|DF|² dμ) + ridge·‖F‖²; overwrites {@code centreMatrix}.
   */
  private DMatrixRMaj solveNormalEquations(
      Candidate candidate, Expression distances, DMatrixRMaj centreMatrix) {
    int size = centreRows.length;
    Expression basis = candidate.kernel().apply(distances).apply(Binary.ADD, 1);
    Gram gram = new Gram(size);
    DMatrixRMaj rightSide = new DMatrixRMaj(size, links.size());
    for (int from = 0; from < data.rows().length; from += BLOCK_ROWS) {
      int[] rows =
          Arrays.copyOfRange(data.rows(), from, Math.min(data.rows().length, from + BLOCK_ROWS));
      RidgeProblem block = RidgeProblem.of(data, links, rows);
      DMatrixRMaj values = data.inputs().evaluate(basis, rows);
      gram.add(block.weights(), values);
      CommonOps_DDRM.multRows(block.weights(), block.targets());
      Gemm.TN.accumulate(values, block.targets(), rightSide);
    }
    if (energy > 0) {
      new KernelEnergy(data.inputs(), basis).accumulate(energy, gram, new SplittableRandom(seed));
    }
    CommonOps_DDRM.add(candidate.ridge(), centreMatrix, gram.matrix(), centreMatrix);
    return Cholesky.ofRegularized(centreMatrix, row -> 1e-14 * centreMatrix.get(row, row))
        .solve(rightSide);
  }
}
