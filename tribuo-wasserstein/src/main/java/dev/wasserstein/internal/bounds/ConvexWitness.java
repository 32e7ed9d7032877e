package dev.wasserstein.internal.bounds;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.util.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * A strongly convex function u(x) = λ|x|²/2 + c·x + Σ w<sub>k</sub>√(1 + (a<sub>k</sub>·x +
 * b<sub>k</sub>)²), trained so that ∇u maps each source point near its target.
 *
 * <p>For its conjugate u*, W₂² ≥ E[|X|² − 2u(X)] + E[|Y|² − 2u*(Y)]. Strong convexity gives u*(y) ≤
 * v·y − u(v) + |y − ∇u(v)|²/2λ at every v, so the search for the best v need not converge.
 */
final class ConvexWitness implements Witness {
  private static final int RIDGES = 128;
  private static final int SEARCH_STEPS = 10;

  private final DMatrixRMaj directions;
  private final DMatrixRMaj offsets;
  private final DMatrixRMaj logWeights = new DMatrixRMaj(1, RIDGES);
  private final DMatrixRMaj shift;
  private final DMatrixRMaj logCurvature = new DMatrixRMaj(1, 1);

  /** Starts near the identity map on unit-sized data. */
  ConvexWitness(int dimension, SplittableRandom random) {
    directions = MatrixRows.normal(RIDGES, dimension, 1 / Math.sqrt(dimension), random);
    offsets = MatrixRows.normal(1, RIDGES, 0.5, random);
    shift = new DMatrixRMaj(1, dimension);
    logWeights.fill(Math.log(0.5 * dimension / RIDGES));
    logCurvature.fill(-0.5);
  }

  @Override
  public List<DMatrixRMaj> parameters() {
    return List.of(directions, offsets, logWeights, shift, logCurvature);
  }

  @Override
  public List<DMatrixRMaj> gradients(Pairs batch) {
    DMatrixRMaj x = batch.source();
    Evaluation u = new Evaluation(x);
    DMatrixRMaj miss = CommonOps_DDRM.subtract(u.gradients, batch.target(), null);
    DMatrixRMaj inSlopes = Gemm.NT.multiply(miss, directions);
    DMatrixRMaj inRidges = CommonOps_DDRM.elementMult(inSlopes, u.bends, null);
    DMatrixRMaj inDirections = Gemm.TN.multiply(u.slopes, miss);
    Gemm.TN.accumulate(inRidges, x, inDirections);
    double inCurvature = CommonOps_DDRM.elementSum(CommonOps_DDRM.elementMult(miss, x, null));
    return List.of(
        inDirections,
        CommonOps_DDRM.sumCols(inRidges, null),
        CommonOps_DDRM.sumCols(CommonOps_DDRM.elementMult(inSlopes, u.slopes, null), null),
        CommonOps_DDRM.sumCols(miss, null),
        new DMatrixRMaj(new double[] {curvature() * inCurvature}));
  }

  @Override
  public double[] dualValues(Pairs pairs) {
    DMatrixRMaj x = pairs.source();
    DMatrixRMaj y = pairs.target();
    double[] potential = new Evaluation(x).values;
    double[] conjugate = conjugate(y, x);
    double[] values = new double[x.numRows];
    Arrays.setAll(
        values,
        i ->
            MatrixRows.dot(x, i, x, i)
                + MatrixRows.dot(y, i, y, i)
                - 2 * (potential[i] + conjugate[i]));
    return values;
  }

  /** Bounds u* at each row of y from above, by gradient ascent with Barzilai–Borwein steps. */
  private double[] conjugate(DMatrixRMaj y, DMatrixRMaj start) {
    double[] best = new double[y.numRows];
    Arrays.fill(best, Double.POSITIVE_INFINITY);
    double[] sizes = new double[y.numRows];
    Arrays.fill(sizes, 0.5);
    DMatrixRMaj v = start.copy();
    DMatrixRMaj previous = y.createLike();
    for (int step = 0; step < SEARCH_STEPS; step++) {
      Parallel.checkInterrupted();
      Evaluation u = new Evaluation(v);
      DMatrixRMaj ascent = CommonOps_DDRM.subtract(y, u.gradients, null);
      for (int i = 0; i < best.length; i++) {
        double slack = MatrixRows.dot(ascent, i, ascent, i) / (2 * curvature());
        best[i] = Math.min(best[i], MatrixRows.dot(v, i, y, i) - u.values[i] + slack);
        double square = MatrixRows.dot(previous, i, previous, i);
        double fall = square - MatrixRows.dot(previous, i, ascent, i);
        if (fall > 0) {
          sizes[i] = Math.min(sizes[i] * square / fall, 1 / curvature());
        }
        MatrixRows.add(v, i, sizes[i], ascent, i);
      }
      previous = ascent;
    }
    return best;
  }

  private double curvature() {
    return Math.exp(logCurvature.data[0]);
  }

  /** The function at some points, with each weighted ridge's first and second derivative. */
  private final class Evaluation {
    final double[] values;
    final DMatrixRMaj gradients;
    final DMatrixRMaj slopes;
    final DMatrixRMaj bends;

    Evaluation(DMatrixRMaj x) {
      double[] weights = Arrays.stream(logWeights.data).map(Math::exp).toArray();
      double curvature = curvature();
      values = new double[x.numRows];
      slopes = Gemm.NT.multiply(x, directions);
      bends = slopes.createLike();
      gradients = x.createLike();
      for (int i = 0; i < x.numRows; i++) {
        double value = curvature * MatrixRows.dot(x, i, x, i) / 2 + MatrixRows.dot(x, i, shift, 0);
        for (int k = 0; k < RIDGES; k++) {
          double z = slopes.data[i * RIDGES + k] + offsets.data[k];
          double root = Math.sqrt(1 + z * z);
          double inverse = 1 / root;
          value += weights[k] * root;
          slopes.data[i * RIDGES + k] = weights[k] * z * inverse;
          bends.data[i * RIDGES + k] = weights[k] * inverse * inverse * inverse;
        }
        values[i] = value;
        MatrixRows.add(gradients, i, curvature, x, i);
        MatrixRows.add(gradients, i, 1, shift, 0);
      }
      Gemm.NN.accumulate(slopes, directions, gradients);
    }
  }
}
