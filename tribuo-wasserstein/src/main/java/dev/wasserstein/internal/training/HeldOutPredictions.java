package dev.wasserstein.internal.training;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Predictions for some rows, one row of {@code values} each, by fits that did not see them. */
@SuppressWarnings("ArrayRecordComponent")
public record HeldOutPredictions(int[] rows, DMatrixRMaj values) {
  /** Evaluates a function on rows that it was not trained on. */
  public static HeldOutPredictions evaluate(Expression function, InputSet inputs, int[] rows) {
    return new HeldOutPredictions(rows, inputs.evaluate(function, rows));
  }

  /** Joins predictions for distinct rows. */
  public static HeldOutPredictions concat(List<HeldOutPredictions> parts) {
    return new HeldOutPredictions(
        parts.stream().flatMapToInt(part -> IntStream.of(part.rows)).toArray(),
        CommonOps_DDRM.concatRowsMulti(
            parts.stream().map(HeldOutPredictions::values).toArray(DMatrixRMaj[]::new)));
  }

  /** Returns the predictions for the rows that {@code other} has too, by ascending row. */
  public HeldOutPredictions intersect(HeldOutPredictions other) {
    BitSet shared = new BitSet();
    IntStream.of(other.rows).forEach(shared::set);
    int[] indices =
        IntStream.of(Sorting.argsort(rows.length, i -> rows[i]))
            .filter(i -> shared.get(rows[i]))
            .toArray();
    return new HeldOutPredictions(
        Vectors.select(rows, indices), Matrices.selectRows(values, indices));
  }
}
