package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.nn.NetworkWorkspace;
import java.util.List;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** Analytic derivatives of a network of the point. */
final class NetworkDerivatives implements DirectionalDerivatives {
  private final Scaler scaler;
  private final NetworkWorkspace workspace;

  NetworkDerivatives(PointNetwork functions) {
    this.scaler = functions.scaler();
    this.workspace = new NetworkWorkspace(functions.network());
  }

  @Override
  public FMatrixRMaj evaluate(List<DerivativeSample> samples) {
    FMatrixRMaj points = new FMatrixRMaj(samples.size(), scaler.dimension());
    FMatrixRMaj directions = points.createLike();
    for (int row = 0; row < points.numRows; row++) {
      DerivativeSample sample = samples.get(row);
      scaler.standardizePoint(sample.support(), sample.point(), points.data, row * points.numCols);
      for (int axis = 0; axis < points.numCols; axis++) {
        directions.set(
            row,
            axis,
            (float)
                (sample.signs()[axis]
                    * scaler.computeSlope(
                        axis, sample.support().coordinate(sample.point(), axis))));
      }
    }
    workspace.forward(points);
    return workspace.computeJvp(directions);
  }

  @Override
  public void addGradient(FMatrixRMaj cotangent, List<FMatrixRMaj> gradients) {
    List<FMatrixRMaj> terms = gradients.stream().map(FMatrixRMaj::createLike).toList();
    workspace.computeVjp(cotangent);
    workspace.backward(cotangent.createLike(), terms, false);
    for (int i = 0; i < terms.size(); i++) {
      CommonOps_FDRM.addEquals(gradients.get(i), terms.get(i));
    }
  }
}
