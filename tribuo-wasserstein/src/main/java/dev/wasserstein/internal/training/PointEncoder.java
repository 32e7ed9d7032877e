package dev.wasserstein.internal.training;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.compute.RowBuffer;
import dev.wasserstein.internal.compute.SparseMatrix;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.cylinder.LearnableFunctions;
import dev.wasserstein.internal.cylinder.PointNetwork;
import dev.wasserstein.internal.cylinder.Table;
import dev.wasserstein.internal.nn.NetworkWorkspace;
import dev.wasserstein.internal.nn.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.hipparchus.util.MathArrays;
import org.jspecify.annotations.Nullable;

/**
 * Test functions that are themselves trained: a network of the point, or every entry of a table.
 * Integrals are segment sums of the functions' values at a batch's points. A label's error is its
 * distance from the model's first variation in L²(μ), up to a constant.
 */
public final class PointEncoder implements Encoder {
  private final InputSet inputs;
  private final AtomTable table;
  private final LearnableFunctions functions;

  /** Takes ownership of the functions' parameters. */
  public PointEncoder(TrainingSet data, AtomTable table, LearnableFunctions functions) {
    this.inputs = data.inputs();
    this.table = table;
    this.functions = functions;
  }

  @Override
  public LearnableFunctions functions() {
    return functions;
  }

  @Override
  public List<Parameter> listParameters() {
    return functions.listParameters();
  }

  @Override
  public DerivativeSample drawSample(int row, SplittableRandom random) {
    return DerivativeSample.random(
        inputs.getMeasure(row).support(), table.drawAtoms(row, 1, random)[0], 1, random);
  }

  @Override
  public float[] encodeLabel(double[] firstVariation, double factor) {
    return Matrices.narrow(
            DMatrixRMaj.wrap(1, firstVariation.length, MathArrays.scale(factor, firstVariation)))
        .data;
  }

  /** Each shard would evaluate the few shared points again. */
  @Override
  public int countMinShards() {
    return table.hasFewPoints() ? 1 : 2;
  }

  @Override
  public Batch createBatch() {
    return new Rows();
  }

  private final class Rows implements Batch {
    private final @Nullable NetworkWorkspace workspace =
        functions instanceof PointNetwork points ? new NetworkWorkspace(points.network()) : null;
    private final AtomTable.SparseBatch batch = table.new SparseBatch();
    private final SparseMatrix masses = batch.masses;
    private final RowBuffer buffer = new RowBuffer();
    private final FMatrixRMaj integrals = new FMatrixRMaj(0, 0);
    private final FMatrixRMaj byValues = new FMatrixRMaj(0, 0);
    private float[][] values = {};
    private int pointCount;
    private FMatrixRMaj byIntegrals = new FMatrixRMaj(0, 0);

    /** Half the derivative of the squared label errors by the first variation at each entry. */
    private float[] residuals = {};

    @Override
    public FMatrixRMaj integrate(int[] rows, SplittableRandom random) {
      batch.load(rows, random);
      FMatrixRMaj atPoints =
          workspace == null ? ((Table) functions).values() : workspace.forward(batch.batchPoints);
      pointCount = atPoints.numRows;
      values = buffer.load(atPoints);
      residuals = new float[0];
      return masses.multiply(values, atPoints.numCols, integrals);
    }

    @Override
    public double[] computeLabelErrors(FMatrixRMaj slopes, LabelSource labels) {
      byIntegrals = slopes;
      residuals = new float[masses.getRowStart(masses.rowCount())];
      double[] errors = new double[slopes.numRows];
      for (int row = 0; row < errors.length; row++) {
        float[] label = labels.find(row);
        errors[row] = label == null ? 0 : compare(row, label);
      }
      return errors;
    }

    private double compare(int row, float[] label) {
      double mean = 0;
      for (int entry = masses.getRowStart(row); entry < masses.getRowStart(row + 1); entry++) {
        residuals[entry] =
            Matrices.dot(byIntegrals, row, values[masses.columns[entry]])
                - label[batch.atoms[entry]];
        mean += masses.values[entry] * residuals[entry];
      }
      double error = 0;
      for (int entry = masses.getRowStart(row); entry < masses.getRowStart(row + 1); entry++) {
        double difference = residuals[entry] - mean;
        residuals[entry] = (float) (masses.values[entry] * difference);
        error += residuals[entry] * difference;
      }
      return error;
    }

    @Override
    public FMatrixRMaj computeLabelTangent(double[] factors) {
      for (int row = 0; row < factors.length; row++) {
        for (int entry = masses.getRowStart(row); entry < masses.getRowStart(row + 1); entry++) {
          residuals[entry] *= (float) (2 * factors[row]);
        }
      }
      return masses
          .withValues(residuals)
          .multiply(values, integrals.numCols, new FMatrixRMaj(0, 0));
    }

    @Override
    public void backward(FMatrixRMaj cotangent, List<FMatrixRMaj> gradients) {
      // The values are no longer needed, so their rows take the sums.
      Arrays.stream(values, 0, pointCount).forEach(row -> Arrays.fill(row, 0));
      masses.accumulateTransposed(masses.values, cotangent, values);
      if (residuals.length > 0) {
        masses.accumulateTransposed(residuals, byIntegrals, values);
      }
      byValues.reshape(pointCount, cotangent.numCols);
      buffer.store(workspace == null ? gradients.getFirst() : byValues);
      if (workspace != null) {
        workspace.backward(byValues, gradients, false);
      }
    }
  }
}
