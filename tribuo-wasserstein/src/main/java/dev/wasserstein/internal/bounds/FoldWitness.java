package dev.wasserstein.internal.bounds;

import dev.wasserstein.internal.compute.MatrixRows;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * A 1-Lipschitz function f, so that E f(X) − E f(Y) ≤ W₁. It folds space along a sequence of
 * hyperplanes and then reads off one coordinate. A fold reflects one side onto the other, so f has
 * slope exactly one almost everywhere, as the optimal potential has.
 */
final class FoldWitness implements Witness {
  private static final int FOLDS = 256;

  /** Puts the folds at the edge of unit-sized data, where they start with little effect. */
  private static final double FIRST_OFFSET = -2;

  /** The normal of each fold and then the direction that is read, each of any length. */
  private final DMatrixRMaj directions;

  private final DMatrixRMaj offsets = new DMatrixRMaj(FOLDS, 1);

  FoldWitness(Pairs pairs, SplittableRandom random) {
    directions = MatrixRows.normal(FOLDS + 1, pairs.dimension(), 1, random);
    offsets.fill(FIRST_OFFSET);
    DMatrixRMaj shift = CommonOps_DDRM.sumCols(pairs.displacements(), null);
    // The reading starts mostly along the shift of the means.
    MatrixRows.add(directions, FOLDS, 50.0 / pairs.source().numRows, shift, 0);
  }

  @Override
  public List<DMatrixRMaj> parameters() {
    return List.of(directions, offsets);
  }

  @Override
  public double[] dualValues(Pairs pairs) {
    DMatrixRMaj normals = normals();
    Pairs folded = new Pairs(pairs.source().copy(), pairs.target().copy());
    fold(folded.source(), normals);
    fold(folded.target(), normals);
    DMatrixRMaj reading = CommonOps_DDRM.extractRow(normals, FOLDS, null);
    return CommonOps_DDRM.multTransB(folded.displacements(), reading, null).data;
  }

  @Override
  public List<DMatrixRMaj> gradients(Pairs batch) {
    DMatrixRMaj normals = normals();
    List<DMatrixRMaj> gradients = List.of(directions.createLike(), offsets.createLike());
    addGradients(batch.source().copy(), -1, normals, gradients);
    addGradients(batch.target().copy(), 1, normals, gradients);
    DMatrixRMaj inNormals = gradients.get(0);
    for (int k = 0; k <= FOLDS; k++) {
      MatrixRows.add(inNormals, k, -MatrixRows.dot(inNormals, k, normals, k), normals, k);
    }
    CommonOps_DDRM.divideRows(MatrixRows.norms(directions), inNormals);
    return gradients;
  }

  private DMatrixRMaj normals() {
    DMatrixRMaj normals = directions.copy();
    CommonOps_DDRM.divideRows(MatrixRows.norms(directions), normals);
    return normals;
  }

  /** Folds the points in place, and returns how far beyond each fold each of them was. */
  private DMatrixRMaj fold(DMatrixRMaj points, DMatrixRMaj normals) {
    DMatrixRMaj depths = new DMatrixRMaj(FOLDS, points.numRows);
    for (int k = 0; k < FOLDS; k++) {
      for (int i = 0; i < points.numRows; i++) {
        double depth = MatrixRows.dot(points, i, normals, k) + offsets.data[k];
        if (depth > 0) {
          depths.unsafe_set(k, i, depth);
          MatrixRows.add(points, i, -2 * depth, normals, k);
        }
      }
    }
    return depths;
  }

  /** Adds the gradient of sign·Σf(point). Unfolding recovers each layer's input. */
  private void addGradients(
      DMatrixRMaj points, double sign, DMatrixRMaj normals, List<DMatrixRMaj> gradients) {
    DMatrixRMaj depths = fold(points, normals);
    DMatrixRMaj inNormals = gradients.get(0);
    DMatrixRMaj slopes = points.createLike();
    for (int i = 0; i < points.numRows; i++) {
      MatrixRows.add(inNormals, FOLDS, sign, points, i);
      MatrixRows.add(slopes, i, sign, normals, FOLDS);
    }
    for (int k = FOLDS - 1; k >= 0; k--) {
      for (int i = 0; i < points.numRows; i++) {
        double depth = depths.unsafe_get(k, i);
        if (depth > 0) {
          double inDepth = -2 * MatrixRows.dot(slopes, i, normals, k);
          MatrixRows.add(points, i, 2 * depth, normals, k);
          MatrixRows.add(inNormals, k, -2 * depth, slopes, i);
          MatrixRows.add(inNormals, k, inDepth, points, i);
          gradients.get(1).data[k] += inDepth;
          MatrixRows.add(slopes, i, inDepth, normals, k);
        }
      }
    }
  }
}
