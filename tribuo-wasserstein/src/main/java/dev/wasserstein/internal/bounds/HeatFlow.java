package dev.wasserstein.internal.bounds;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * The map that carries standard Gaussian noise to a measure convolved with the standard Gaussian,
 * by running the heat flow backward from infinite time (Kim and Milman, 2012). Sending the same
 * noise to two measures couples them almost optimally, and optimally if they are translates or
 * products.
 *
 * <p>At noise level t a point moves by dx/dt = (x − D)/t, where D is the mean of the atoms given x.
 * With a length s typical of the atoms, t = s·tan θ and x = s·y/cos θ, that is dy/dθ = (y·cos θ −
 * D/s)/sin θ, which is regular at t = ∞ and vanishes for Gaussian data. Runge–Kutta steps are even
 * in ln θ.
 */
final class HeatFlow {
  /** An atom whose log-weight is this far below the largest does not count. */
  private static final double NEGLIGIBLE = -20;

  private static final int WEIGHTS_AT_ONCE = 1 << 16;

  private final double length;
  private final DMatrixRMaj mean;
  private final DMatrixRMaj atoms;
  private final double[] logMasses;
  private final double[] halfSquares;

  HeatFlow(Measure mu, double length) {
    this.length = length;
    mean = DMatrixRMaj.wrap(1, mu.dimension(), mu.mean());
    atoms = Measures.offsets(mu, mean.data);
    CommonOps_DDRM.divide(atoms, length);
    logMasses = new double[mu.size()];
    halfSquares = new double[mu.size()];
    for (int i = 0; i < mu.size(); i++) {
      logMasses[i] = Math.log(mu.mass(i));
      halfSquares[i] = MatrixRows.dot(atoms, i, atoms, i) / 2;
    }
  }

  /** Returns the range of ln θ for a typical length. */
  static double duration(double length) {
    return Math.log(Math.PI / 2 / Math.atan(1 / length));
  }

  /** Returns the image of each row of {@code noise}, which is not modified. */
  DMatrixRMaj map(DMatrixRMaj noise, int steps) {
    DMatrixRMaj y = noise.copy();
    double step = -duration(length) / steps;
    for (int i = 0; i < steps; i++) {
      double time = Math.log(Math.PI / 2) + i * step;
      DMatrixRMaj first = i == 0 ? y.createLike() : velocity(y, time);
      DMatrixRMaj second = velocity(CommonOps_DDRM.add(y, step / 2, first, null), time + step / 2);
      DMatrixRMaj third = velocity(CommonOps_DDRM.add(y, step / 2, second, null), time + step / 2);
      DMatrixRMaj fourth = velocity(CommonOps_DDRM.add(y, step, third, null), time + step);
      CommonOps_DDRM.addEquals(y, step / 6, first);
      CommonOps_DDRM.addEquals(y, step / 3, second);
      CommonOps_DDRM.addEquals(y, step / 3, third);
      CommonOps_DDRM.addEquals(y, step / 6, fourth);
    }
    CommonOps_DDRM.scale(Math.hypot(length, 1), y);
    for (int i = 0; i < y.numRows; i++) {
      MatrixRows.add(y, i, 1, mean, 0);
    }
    return y;
  }

  private DMatrixRMaj velocity(DMatrixRMaj y, double logAngle) {
    double angle = Math.exp(logAngle);
    DMatrixRMaj denoised = y.createLike();
    int rowsAtOnce = Math.max(8, WEIGHTS_AT_ONCE / atoms.numRows);
    for (int from = 0; from < y.numRows; from += rowsAtOnce) {
      Parallel.checkInterrupted();
      int to = Math.min(from + rowsAtOnce, y.numRows);
      DMatrixRMaj weights =
          Gemm.NT.multiply(CommonOps_DDRM.extract(y, from, to, 0, y.numCols), atoms);
      for (int row = 0; row < weights.numRows; row++) {
        toPosterior(weights.data, row * atoms.numRows, angle);
      }
      CommonOps_DDRM.insert(Gemm.NN.multiply(weights, atoms), denoised, from, 0);
    }
    return CommonOps_DDRM.add(angle / Math.tan(angle), y, -angle / Math.sin(angle), denoised, null);
  }

  /** Turns one point's inner products with the atoms into the atoms' probabilities given it. */
  private void toPosterior(double[] values, int offset, double angle) {
    double precision = Math.pow(Math.tan(angle), -2);
    double gain = precision / Math.cos(angle);
    double largest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < logMasses.length; i++) {
      values[offset + i] = logMasses[i] + gain * values[offset + i] - precision * halfSquares[i];
      largest = values[offset + i] > largest ? values[offset + i] : largest;
    }
    double sum = 0;
    for (int i = offset; i < offset + logMasses.length; i++) {
      values[i] = values[i] - largest > NEGLIGIBLE ? Math.exp(values[i] - largest) : 0;
      sum += values[i];
    }
    double scale = 1 / sum;
    for (int i = offset; i < offset + logMasses.length; i++) {
      values[i] *= scale;
    }
  }
}
