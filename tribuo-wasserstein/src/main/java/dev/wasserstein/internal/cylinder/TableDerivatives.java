package dev.wasserstein.internal.cylinder;

import java.util.List;
import org.ejml.data.FMatrixRMaj;

/** Finite differences of a table, whose one parameter is the table itself. */
final class TableDerivatives implements DirectionalDerivatives {
  private final Table table;
  private List<DerivativeSample> samples = List.of();

  TableDerivatives(Table table) {
    this.table = table;
  }

  @Override
  public FMatrixRMaj evaluate(List<DerivativeSample> samples) {
    this.samples = samples;
    FMatrixRMaj slopes = new FMatrixRMaj(samples.size(), table.count());
    for (int i = 0; i < samples.size(); i++) {
      int row = i;
      table
          .differences()
          .terms(
              samples.get(row),
              (point, weight) -> addRow(table.values(), point, weight, slopes, row));
    }
    return slopes;
  }

  @Override
  public void addGradient(FMatrixRMaj cotangent, List<FMatrixRMaj> gradients) {
    for (int i = 0; i < samples.size(); i++) {
      int row = i;
      table
          .differences()
          .terms(
              samples.get(row),
              (point, weight) -> addRow(cotangent, row, weight, gradients.get(0), point));
    }
  }

  private static void addRow(FMatrixRMaj source, int from, double weight, FMatrixRMaj sum, int to) {
    int width = sum.numCols;
    float factor = (float) weight;
    for (int k = 0; k < width; k++) {
      sum.data[to * width + k] += factor * source.data[from * width + k];
    }
  }
}
