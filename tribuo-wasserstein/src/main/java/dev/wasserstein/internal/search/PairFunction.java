package dev.wasserstein.internal.search;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.cylinder.InputBlock;
import dev.wasserstein.internal.cylinder.Linearization;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.hipparchus.util.MathArrays;

/**
 * A learned distance: {@code scale} times a head on the embeddings of two measures. Immutable and
 * thread-safe.
 *
 * @param encoder the embedding, in units of {@code scale}
 */
public record PairFunction(Expression encoder, PairHead head, double scale) {
  private static final int PAIRS_PER_BLOCK = 128;
  private static final int EUCLIDEAN_ROWS_PER_BLOCK = 128;
  private static final int MEASURES_PER_BLOCK = 256;

  /** Checks that the parts fit. */
  public PairFunction {
    Checks.positive("the scale of the distances", scale);
    require(
        encoder.width() == head.countInputs(),
        "embeddings of width %d do not fit a head for %d",
        encoder.width(),
        head.countInputs());
  }

  private int countBins() {
    return encoder.listNetworks().getFirst().functions().countBins();
  }

  /**
   * Returns one row for each measure, given in transformed coordinates, in units of {@code scale}.
   */
  public FMatrixRMaj embed(List<Measure> measures) {
    FMatrixRMaj embeddings = new FMatrixRMaj(measures.size(), encoder.width());
    Parallel.forBlocks(
        measures.size(),
        MEASURES_PER_BLOCK,
        (from, to) -> {
          try (InputBlock block = InputBlock.of(measures.subList(from, to), countBins())) {
            Matrices.copyRows(
                Matrices.narrow(new Evaluator(block).evaluate(encoder)), embeddings, from);
          }
        });
    return embeddings;
  }

  /**
   * Embeds each measure on its own, so that rounding depends on neither the order nor the other
   * measure.
   */
  private FMatrixRMaj embedPair(Measure first, Measure second) {
    FMatrixRMaj pair = new FMatrixRMaj(2, encoder.width());
    Matrices.copyRows(embed(List.of(first)), pair, 0);
    Matrices.copyRows(embed(List.of(second)), pair, 1);
    return pair;
  }

  public double evaluate(Measure first, Measure second) {
    return scale * head.evaluate(embedPair(first, second))[0];
  }

  /** Returns the distance between the measures at each index of two lists. */
  public double[] evaluatePairs(List<Measure> first, List<Measure> second) {
    double[] distances = new double[first.size()];
    Parallel.forBlocks(
        distances.length,
        PAIRS_PER_BLOCK,
        (from, to) -> {
          List<Measure> pairs =
              IntStream.range(2 * from, 2 * to)
                  .mapToObj(i -> (i % 2 == 0 ? first : second).get(i / 2))
                  .toList();
          System.arraycopy(
              MathArrays.scale(scale, head.evaluate(embed(pairs))), 0, distances, from, to - from);
        });
    return distances;
  }

  /**
   * Returns the distances between two sets of embeddings. If {@code isSymmetric}, they are one set,
   * and half the pairs suffice.
   */
  public double[][] evaluateMatrix(FMatrixRMaj rows, FMatrixRMaj columns, boolean isSymmetric) {
    double[][] distances = new double[rows.numRows][columns.numRows];
    if (head.isEuclidean()) {
      Operator.Distances operator = new Operator.Distances(Matrices.widen(columns));
      Parallel.forBlocks(
          rows.numRows,
          EUCLIDEAN_ROWS_PER_BLOCK,
          (from, to) -> {
            DMatrixRMaj block =
                operator.evaluate(
                    List.of(
                        Matrices.widen(CommonOps_FDRM.extract(rows, from, to, 0, rows.numCols))));
            for (int row = from; row < to; row++) {
              System.arraycopy(
                  block.data, (row - from) * block.numCols, distances[row], 0, block.numCols);
              MathArrays.scaleInPlace(scale, distances[row]);
            }
          });
    } else {
      Parallel.forEach(
          rows.numRows,
          row -> fillRow(rows, row, columns, isSymmetric ? row + 1 : 0, distances[row]));
    }
    for (int row = 0; isSymmetric && row < distances.length; row++) {
      distances[row][row] = 0;
      for (int column = 0; column < row; column++) {
        distances[row][column] = distances[column][row];
      }
    }
    return distances;
  }

  private void fillRow(
      FMatrixRMaj rows, int row, FMatrixRMaj columns, int firstColumn, double[] distances) {
    int width = rows.numCols;
    FMatrixRMaj pairs = new FMatrixRMaj(0, 0);
    for (int from = firstColumn; from < distances.length; from += PAIRS_PER_BLOCK) {
      Parallel.checkInterrupted();
      int count = Math.min(PAIRS_PER_BLOCK, distances.length - from);
      pairs.reshape(2 * count, width);
      for (int pair = 0; pair < count; pair++) {
        System.arraycopy(rows.data, row * width, pairs.data, 2 * pair * width, width);
        System.arraycopy(
            columns.data, (from + pair) * width, pairs.data, (2 * pair + 1) * width, width);
      }
      System.arraycopy(MathArrays.scale(scale, head.evaluate(pairs)), 0, distances, from, count);
    }
  }

  /** Returns the distance to first order in its first argument. */
  public Linearization linearize(Measure first, Measure second) {
    PairHead.Derivatives derivatives = new PairHead.Derivatives(head);
    derivatives.forward(embedPair(first, second));
    double[] cotangent =
        MathArrays.scale(scale, Matrices.getRow(Matrices.widen(derivatives.computeGradient()), 0));
    return new Linearization(encoder, new Input(first, new double[0]), countBins(), cotangent);
  }
}
