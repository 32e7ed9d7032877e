package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.compute.Eigensystem;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.util.FoldAssignment;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Stretches features along the directions in which a fit changes, by the average outer product of
 * its gradients (Radhakrishnan et al., "Mechanism for feature learning in neural networks and
 * backpropagation-free machine learning models", 2024).
 *
 * @param isDiagonal true to scale each feature alone, which needs fewer rows
 */
record MetricLearner(RidgeProblem problem, Candidate start, boolean isDiagonal, long seed) {
  private static final int ITERATIONS = 2;
  private static final int FOLD_COUNT = 3;

  /** The share of the mean stretch that every direction keeps. */
  private static final double SHRINKAGE = 0.05;

  /**
   * Returns the candidate with a learned metric. Each row's residual comes from a metric that has
   * not seen its group's targets.
   */
  Candidate learn() {
    DMatrixRMaj residuals = problem.targets().createLike();
    int[] all = Vectors.range(problem.size());
    int[] folds = FoldAssignment.assign(problem.groups(), _ -> 0, FOLD_COUNT, seed);
    for (int fold = 0; fold < FOLD_COUNT; fold++) {
      int current = fold;
      int[] heldOut = IntStream.of(all).filter(row -> folds[row] == current).toArray();
      DMatrixRMaj values = stretch(Vectors.complement(heldOut, all.length)).values();
      DMatrixRMaj matrix = start.kernel().computeMatrix(Kernel.computeDistances(values, values));
      Matrices.scatterRows(
          Matrices.selectRows(problem.computeLeaveOutResiduals(matrix, start.ridge()), heldOut),
          heldOut,
          residuals);
    }
    return new Candidate(
        stretch(all)
            .rename(
                start.features().name()
                    + (isDiagonal ? " with learned scales" : " with a learned metric")),
        start.kernel(),
        start.ridge(),
        residuals,
        problem.computeError(residuals));
  }

  private Features stretch(int[] rows) {
    RidgeProblem part = problem.select(rows);
    Features stretched = start.features();
    UnaryOperator<Expression> metric = UnaryOperator.identity();
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      Parallel.checkInterrupted();
      metric =
          fitMetric(
              computeGradients(part, Matrices.selectRows(start.features().values(), rows), metric));
      double spread = start.features().map(metric).computeSpread();
      UnaryOperator<Expression> unscaled = metric;
      metric =
          features -> unscaled.apply(features).apply(Binary.MULTIPLY, spread > 0 ? 1 / spread : 0);
      stretched = start.features().map(metric);
    }
    return stretched;
  }

  /** Returns the gradient by the original features at each row, of a random mix of the outputs. */
  private DMatrixRMaj computeGradients(
      RidgeProblem part, DMatrixRMaj values, UnaryOperator<Expression> metric) {
    Evaluator evaluator = new Evaluator(values);
    Expression stretched = metric.apply(Expression.of(new Leaf.Coordinates(values.numCols)));
    Expression distances = stretched.apply(new Operator.Distances(evaluator.evaluate(stretched)));
    DMatrixRMaj coefficients =
        part.solve(start.kernel().computeMatrix(evaluator.evaluate(distances)), start.ridge());
    DMatrixRMaj signs = coefficients.createLike();
    SplittableRandom random = new SplittableRandom(seed);
    Arrays.setAll(signs.data, _ -> random.nextBoolean() ? 1 : -1);
    return evaluator
        .backpropagate(start.kernel().expand(distances, coefficients), signs)
        .values()
        .iterator()
        .next();
  }

  private UnaryOperator<Expression> fitMetric(DMatrixRMaj gradients) {
    double floor =
        SHRINKAGE
            * CommonOps_DDRM.dot(
                DMatrixRMaj.wrap(gradients.data.length, 1, gradients.data),
                DMatrixRMaj.wrap(gradients.data.length, 1, gradients.data))
            / gradients.numCols;
    if (isDiagonal) {
      double[] scales =
          Arrays.stream(Matrices.computeSquaredRowNorms(CommonOps_DDRM.transpose(gradients, null)))
              .map(square -> Math.sqrt(square + floor))
              .toArray();
      return features -> features.apply(Binary.MULTIPLY, scales);
    }
    DMatrixRMaj product = Gemm.TN.multiply(gradients, gradients);
    IntStream.range(0, product.numRows).forEach(k -> product.add(k, k, floor + Double.MIN_NORMAL));
    DMatrixRMaj root = Eigensystem.of(product).vectors(product.numRows, 0.5);
    return features -> features.multiply(root);
  }
}
