package dev.wasserstein.internal.sobolev;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.util.Parallel;
import java.util.ArrayList;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Evaluates wᵀKw for many weight vectors w at once, where K is the Sobolev kernel averaged over
 * groups of atoms.
 *
 * <p>Each tile of K on or below the diagonal is computed once and applied to all the vectors by one
 * matrix product. The diagonal tile enters at half weight and the total is doubled.
 */
public final class QuadraticForms implements SquaredDistances {
  private final SobolevKernel kernel;
  private final AtomPartition groups;
  private final boolean withSelfPairs;

  /** The first group of each tile, and then the number of groups. */
  private final List<Integer> tiles = new ArrayList<>(List.of(0));

  /** Without {@code withSelfPairs}, the diagonal of K counts as zero. */
  public QuadraticForms(SobolevKernel kernel, AtomPartition groups, boolean withSelfPairs) {
    this.kernel = kernel;
    this.groups = groups;
    this.withSelfPairs = withSelfPairs;
    int first = 0;
    for (int group = 1; group < groups.size(); group++) {
      if (groups.start(group + 1) - groups.start(first) > SobolevKernel.BLOCK) {
        tiles.add(group);
        first = group;
      }
    }
    tiles.add(groups.size());
  }

  @Override
  public double[] of(DMatrixRMaj weights) {
    int count = tiles.size() - 1;
    List<DMatrixRMaj> parts =
        Parallel.map(
            count,
            i ->
                CommonOps_DDRM.extract(
                    weights, 0, weights.numRows, tiles.get(i), tiles.get(i + 1)));
    // The longest strips go first, so that the threads finish together.
    List<DMatrixRMaj> strips = Parallel.map(count, i -> strip(count - 1 - i, parts));
    DMatrixRMaj forms = new DMatrixRMaj(weights.numRows, 1);
    strips.forEach(strip -> CommonOps_DDRM.addEquals(forms, 2, strip));
    return forms.data;
  }

  @Override
  public double rounding() {
    return ROUNDING * kernel.typicalValue();
  }

  @Override
  public double sigma() {
    return kernel.sigma();
  }

  private DMatrixRMaj strip(int row, List<DMatrixRMaj> parts) {
    DMatrixRMaj diagonal = tile(row, row);
    CommonOps_DDRM.scale(0.5, diagonal);
    for (int i = 0; i < diagonal.numRows && !withSelfPairs; i++) {
      diagonal.set(i, i, 0);
    }
    DMatrixRMaj image = Gemm.NT.multiply(parts.get(row), diagonal);
    for (int column = 0; column < row; column++) {
      Gemm.NT.accumulate(parts.get(column), tile(row, column), image);
    }
    CommonOps_DDRM.elementMult(image, parts.get(row));
    return CommonOps_DDRM.sumRows(image, null);
  }

  private DMatrixRMaj tile(int row, int column) {
    int top = tiles.get(row);
    int left = tiles.get(column);
    DMatrixRMaj tile = new DMatrixRMaj(tiles.get(row + 1) - top, tiles.get(column + 1) - left);
    kernel.forBlocks(
        groups.start(top),
        groups.start(top + tile.numRows),
        groups.start(left),
        groups.start(left + tile.numCols),
        (firstRow, firstColumn, values) -> {
          for (int i = 0; i < values.numRows; i++) {
            int base = (groups.of(firstRow + i) - top) * tile.numCols - left;
            double share = groups.share(firstRow + i);
            for (int j = 0; j < values.numCols; j++) {
              tile.data[base + groups.of(firstColumn + j)] +=
                  share * groups.share(firstColumn + j) * values.unsafe_get(i, j);
            }
          }
        });
    return tile;
  }
}
