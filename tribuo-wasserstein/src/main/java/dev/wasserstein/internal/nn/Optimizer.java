package dev.wasserstein.internal.nn;

import dev.wasserstein.internal.compute.Eigensystem;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.jspecify.annotations.Nullable;

/**
 * Updates one weight matrix by SOAP (Vyas et al., arXiv 2409.11321): Adam, run in the eigenvectors
 * of the gradient's row and column covariances. On smooth regression it reaches a given error in
 * far fewer steps than Adam does. A side that is too long to decompose is left unrotated.
 *
 * <p>Invariant: both moments are held in the current rotated basis. Not thread-safe.
 */
public final class Optimizer {
  private static final int MAX_PRECONDITIONED_SIZE = 512;
  private static final float MEAN_DECAY = 0.95f;
  private static final float SQUARE_DECAY = 0.99f;
  private static final float COVARIANCE_DECAY = 0.95f;
  private static final int STEPS_PER_COVARIANCE = 4;
  private static final int MAX_REFRESH_INTERVAL = 128;

  /** Keeps moments out of the subnormal range, where arithmetic is very slow. */
  private static final float TINY = 1e-20f;

  private final FMatrixRMaj weights;
  private final Preconditioner left;
  private final Preconditioner right;
  private final FMatrixRMaj mean;
  private final FMatrixRMaj square;
  private final FMatrixRMaj rotated;
  private final FMatrixRMaj scratch = new FMatrixRMaj(0, 0);
  private int steps;
  private int nextRefresh = STEPS_PER_COVARIANCE;

  /**
   * Prepares to modify {@code weights}, of which a side longer than {@code maxPreconditionedSize}
   * is not rotated.
   */
  public Optimizer(FMatrixRMaj weights, int maxPreconditionedSize) {
    int maxSize =
        weights.numRows > 1 ? Math.min(maxPreconditionedSize, MAX_PRECONDITIONED_SIZE) : 0;
    this.weights = weights;
    this.left = new Preconditioner(weights.numRows, maxSize);
    this.right = new Preconditioner(weights.numCols, maxSize);
    this.mean = weights.createLike();
    this.square = weights.createLike();
    this.rotated = weights.createLike();
  }

  /**
   * Takes one step against a finite gradient, which is not modified. {@code decay} is the share of
   * each weight that is removed for each unit of {@code rate}. If no step is {@code
   * preconditioned}, this is plain Adam.
   */
  public void step(FMatrixRMaj gradient, double rate, double decay, boolean preconditioned) {
    if (steps++ % STEPS_PER_COVARIANCE == 0 && preconditioned) {
      left.observe(Gemm.NT, gradient);
      right.observe(Gemm.TN, gradient);
    }
    if (steps == nextRefresh && preconditioned) {
      nextRefresh += Math.min(MAX_REFRESH_INTERVAL, Math.max(STEPS_PER_COVARIANCE, steps / 2));
      refresh();
    }
    int size = weights.getNumElements();
    transform(Gemm.TN, left.basis, gradient, Gemm.NN, right.basis, rotated);
    computeAdamStep(rotated.data, mean.data, square.data, size);
    transform(Gemm.NN, left.basis, rotated, Gemm.NT, right.basis, rotated);
    double biasCorrection =
        Math.sqrt(1 - Math.pow(SQUARE_DECAY, steps)) / (1 - Math.pow(MEAN_DECAY, steps));
    Matrices.blend(weights, (float) (1 - rate * decay), (float) (-rate * biasCorrection), rotated);
  }

  /** Replaces the gradient by the step. The loops are short so that the JIT vectorises them. */
  private static void computeAdamStep(float[] gradient, float[] mean, float[] square, int size) {
    for (int i = 0; i < size; i++) {
      mean[i] = MEAN_DECAY * mean[i] + (1 - MEAN_DECAY) * gradient[i] + TINY;
    }
    for (int i = 0; i < size; i++) {
      square[i] =
          SQUARE_DECAY * square[i] + (1 - SQUARE_DECAY) * (gradient[i] * gradient[i] + TINY);
    }
    for (int i = 0; i < size; i++) {
      gradient[i] = mean[i] / (float) Math.sqrt(square[i]);
    }
  }

  private void refresh() {
    FMatrixRMaj leftChange = left.refresh();
    FMatrixRMaj rightChange = right.refresh();
    transform(Gemm.TN, leftChange, mean, Gemm.NN, rightChange, mean);
    transform(Gemm.TN, squared(leftChange), square, Gemm.NN, squared(rightChange), square);
  }

  private static @Nullable FMatrixRMaj squared(@Nullable FMatrixRMaj change) {
    if (change != null) {
      CommonOps_FDRM.elementMult(change, change);
    }
    return change;
  }

  /**
   * Multiplies {@code middle} from both sides into {@code result}; null stands for the identity.
   */
  private void transform(
      Gemm leftForm,
      @Nullable FMatrixRMaj leftFactor,
      FMatrixRMaj middle,
      Gemm rightForm,
      @Nullable FMatrixRMaj rightFactor,
      FMatrixRMaj result) {
    if (leftFactor == null) {
      scratch.setTo(middle);
    } else {
      leftForm.multiply(leftFactor, middle, scratch);
    }
    if (rightFactor == null) {
      result.setTo(scratch);
    } else {
      rightForm.multiply(scratch, rightFactor, result);
    }
  }

  private static final class Preconditioner {
    private final @Nullable FMatrixRMaj covariance;
    private @Nullable FMatrixRMaj basis;

    Preconditioner(int length, int maxSize) {
      boolean preconditioned = length > 1 && length <= maxSize;
      covariance = preconditioned ? new FMatrixRMaj(length, length) : null;
    }

    void observe(Gemm form, FMatrixRMaj gradient) {
      if (covariance != null) {
        CommonOps_FDRM.scale(COVARIANCE_DECAY, covariance);
        form.accumulate(gradient, gradient, covariance);
      }
    }

    /** Renews the basis, and returns the new vectors in terms of the old ones. */
    @Nullable FMatrixRMaj refresh() {
      if (covariance == null) {
        return null;
      }
      FMatrixRMaj old = basis;
      basis =
          Matrices.narrow(
              Eigensystem.of(Matrices.widen(covariance)).vectors(covariance.numRows, 0));
      return old == null ? basis.copy() : Gemm.TN.multiply(old, basis);
    }
  }
}
