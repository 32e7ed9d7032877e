package dev.wasserstein.internal.training;

import dev.wasserstein.internal.basis.HistogramBasis;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.cylinder.LearnableFunctions;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.nn.Parameter;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Histograms seen through a fixed {@link HistogramBasis}; the head's first layer learns φ within
 * its span. Integrals and labels are projected once, so a training step never touches the bins. A
 * label's error is measured in the data's covariance: by how much it misjudges a typical change of
 * measure.
 */
public final class BasisEncoder implements Encoder {
  /** Points drawn from each measure for its samples, so that a step need not read the measure. */
  private static final int POINTS_PER_MEASURE = 32;

  private final HistogramBasis basis;
  private final FMatrixRMaj integrals;
  private final float[] variances;
  private final boolean hasGradientLabels;
  private final Lazy<List<int[]>> points;

  /** Integrates every row. */
  public BasisEncoder(TrainingSet data, HistogramBasis basis, SplittableRandom random) {
    InputSet inputs = data.inputs();
    this.basis = basis;
    this.hasGradientLabels = data.targets().hasGradientLabels();
    this.integrals = inputs.integrate(basis.table(), Vectors.range(inputs.size()));
    this.variances = new float[integrals.numCols];
    for (int k = 0; k < basis.subspace().count(); k++) {
      variances[k] = (float) Math.pow(basis.subspace().deviations()[k], 2);
    }
    long seed = random.nextLong();
    this.points =
        new Lazy<>(() ->
            Parallel.map(
                inputs.size(),
                row ->
                    DerivativeSample.drawPoints(
                        Measures.cumulative(inputs.getMeasure(row)),
                        POINTS_PER_MEASURE,
                        new SplittableRandom(seed + row))));
  }

  @Override
  public float[] encodeLabel(double[] firstVariation, double factor) {
    DMatrixRMaj coefficients =
        Gemm.NN.multiply(
            DMatrixRMaj.wrap(1, firstVariation.length, firstVariation), basis.subspace().duals());
    CommonOps_DDRM.scale(factor, coefficients);
    return Arrays.copyOf(Matrices.narrow(coefficients).data, variances.length);
  }

  @Override
  public LearnableFunctions functions() {
    return basis.table();
  }

  @Override
  public List<Parameter> listParameters() {
    return List.of();
  }

  @Override
  public DerivativeSample drawSample(int row, SplittableRandom random) {
    return DerivativeSample.random(
        basis.table().support(),
        points.get().get(row)[random.nextInt(POINTS_PER_MEASURE)],
        1,
        random);
  }

  /** Without labels, small data trains several networks side by side. */
  @Override
  public int countMinShards() {
    return hasGradientLabels ? 2 : 1;
  }

  @Override
  public Batch createBatch() {
    return new Rows();
  }

  private final class Rows implements Batch {
    private final FMatrixRMaj gathered = new FMatrixRMaj(0, 0);

    /** Half the derivative of each row's squared error. */
    private final FMatrixRMaj residuals = new FMatrixRMaj(0, 0);

    @Override
    public FMatrixRMaj integrate(int[] rows, SplittableRandom random) {
      return Matrices.gather(integrals, rows, gathered);
    }

    @Override
    public double[] computeLabelErrors(FMatrixRMaj byIntegrals, LabelSource labels) {
      int count = variances.length;
      double[] errors = new double[byIntegrals.numRows];
      residuals.reshape(errors.length, count);
      residuals.zero();
      for (int i = 0; i < errors.length; i++) {
        float[] label = labels.find(i);
        float sum = 0;
        for (int k = 0; label != null && k < count; k++) {
          float difference = byIntegrals.data[i * count + k] - label[k];
          residuals.data[i * count + k] = variances[k] * difference;
          sum += variances[k] * difference * difference;
        }
        errors[i] = sum;
      }
      return errors;
    }

    @Override
    public FMatrixRMaj computeLabelTangent(double[] factors) {
      return Matrices.scaleRows(residuals, row -> 2 * factors[row]);
    }

    @Override
    public void backward(FMatrixRMaj cotangent, List<FMatrixRMaj> gradients) {
      // The basis has no parameters.
    }
  }
}
