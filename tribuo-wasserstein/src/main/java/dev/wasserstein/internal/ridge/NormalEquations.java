package dev.wasserstein.internal.ridge;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.compute.Cholesky;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Gram;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/**
 * The system (LᵀL/N + λ·D + ridge·I)·w = Lᵀy/N of Remark 4.10, with y in standard units. It keeps
 * the Gram matrix of the rows (L, y), in total and for each held-out fold. Those give every fit and
 * every held-out error without another pass over the data, in memory that does not grow with N.
 */
public final class NormalEquations {
  private static final int BLOCK = 1024;

  /**
   * A ridge this small beside the diagonal stays on even when the ridge is off, against rounding.
   */
  private static final double JITTER = 1e-13;

  private final int size;
  private final DMatrixRMaj total;
  private final List<DMatrixRMaj> folds = new ArrayList<>();
  private final DMatrixRMaj energy;

  /** The weights of the energy and of the squared coefficients. */
  public record Penalty(double energy, double ridge) {}

  public NormalEquations(
      TrainingSet data,
      FeatureBasis basis,
      List<DataSplit> splits,
      boolean withEnergy,
      SplittableRandom random,
      ProgressListener listener) {
    this.size = basis.size();
    Progress progress = new Progress(listener, "accumulating", data.rows().length);
    boolean[] heldOut = new boolean[data.inputs().size()];
    for (DataSplit split : splits) {
      folds.add(gram(data, basis, split.heldOut(), progress));
      IntStream.of(split.heldOut()).forEach(row -> heldOut[row] = true);
    }
    this.total =
        gram(
            data,
            basis,
            IntStream.of(data.rows()).filter(row -> !heldOut[row]).toArray(),
            progress);
    folds.forEach(fold -> CommonOps_DDRM.addEquals(total, fold));
    this.energy = withEnergy ? EnergyMatrix.of(data, basis, random) : new DMatrixRMaj(size, size);
  }

  private static DMatrixRMaj gram(
      TrainingSet data, FeatureBasis basis, int[] rows, Progress progress) {
    List<Link> links = data.fitStandardLinks();
    Gram gram = new Gram(basis.size() + links.size());
    for (int from = 0; from < rows.length; from += BLOCK) {
      int[] block = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + BLOCK));
      FMatrixRMaj constantAndTargets = new FMatrixRMaj(block.length, 1 + links.size());
      for (int i = 0; i < block.length; i++) {
        constantAndTargets.set(i, 0, 1);
        for (int output = 0; output < links.size(); output++) {
          constantAndTargets.set(
              i,
              1 + output,
              (float) links.get(output).standardize(data.targets().get(block[i], output)));
        }
      }
      gram.add(
          IntStream.of(block).mapToDouble(data.inputs()::getWeight).toArray(),
          basis.values(data, block),
          constantAndTargets);
      IntStream.of(block).forEach(row -> progress.step());
    }
    return gram.matrix();
  }

  /** Returns the weights at which each penalty is about as large as the functions' variances. */
  Penalty naturalPenalty() {
    double weight = weight(null);
    double variance =
        IntStream.range(0, size - 1)
            .mapToDouble(
                k -> total.get(k, k) / weight - Math.pow(total.get(k, size - 1) / weight, 2))
            .sum();
    double trace = CommonOps_DDRM.trace(energy);
    return new Penalty(trace > 0 ? variance / trace : 0, variance / (size - 1));
  }

  /** Returns D. Do not modify. */
  DMatrixRMaj energy() {
    return energy;
  }

  /** Returns the system's matrix on all rows. */
  DMatrixRMaj matrix(Penalty penalty) {
    return matrix(penalty, null);
  }

  /** Returns the coefficients on all rows, one column for each output. */
  public DMatrixRMaj solve(Penalty penalty) {
    return solve(penalty, null)
        .orElseThrow(() ->
            Checks.createIllegalArgument(
                "the normal equations are singular at %s; raise the ridge", penalty));
  }

  /** Returns the squared error summed over the held-out folds, or infinity if a fit fails. */
  double heldOutError(Penalty penalty) {
    return Parallel.map(
            folds.size(),
            i ->
                solve(penalty, folds.get(i))
                    .map(w -> squaredError(w, folds.get(i)))
                    .orElse(Double.POSITIVE_INFINITY))
        .stream()
        .mapToDouble(Double::doubleValue)
        .sum();
  }

  private double squaredError(DMatrixRMaj coefficients, DMatrixRMaj fold) {
    DMatrixRMaj residual = new DMatrixRMaj(fold.numRows, coefficients.numCols);
    CommonOps_DDRM.insert(coefficients, residual, 0, 0);
    IntStream.range(0, residual.numCols).forEach(output -> residual.set(size + output, output, -1));
    return CommonOps_DDRM.trace(Gemm.TN.multiply(residual, Gemm.NN.multiply(fold, residual)));
  }

  private Optional<DMatrixRMaj> solve(Penalty penalty, @Nullable DMatrixRMaj without) {
    double weight = weight(without);
    return Cholesky.of(matrix(penalty, without))
        .map(factor -> {
          DMatrixRMaj coefficients = new DMatrixRMaj(size, total.numCols - size);
          for (int output = 0; output < coefficients.numCols; output++) {
            int row = size + output;
            double[] products =
                IntStream.range(0, size)
                    .mapToDouble(k -> entry(row, k, without) / weight)
                    .toArray();
            CommonOps_DDRM.insert(
                DMatrixRMaj.wrap(size, 1, factor.solve(products)), coefficients, 0, output);
          }
          return coefficients;
        });
  }

  private DMatrixRMaj matrix(Penalty penalty, @Nullable DMatrixRMaj without) {
    double factor = 1 / weight(without);
    double share = without == null ? 0 : 1;
    double[] removed = without == null ? total.data : without.data;
    double[] energies = energy.data;
    double weight = penalty.energy;
    DMatrixRMaj matrix = new DMatrixRMaj(size, size);
    for (int row = 0; row < size; row++) {
      int from = row * total.numCols;
      for (int column = 0; column < size; column++) {
        matrix.data[row * size + column] =
            factor * (total.data[from + column] - share * removed[from + column])
                + weight * energies[row * size + column];
      }
    }
    double jitter = JITTER * CommonOps_DDRM.trace(matrix);
    IntStream.range(0, size - 1).forEach(k -> matrix.add(k, k, penalty.ridge + jitter));
    return matrix;
  }

  private double weight(@Nullable DMatrixRMaj without) {
    return entry(size - 1, size - 1, without);
  }

  private double entry(int row, int column, @Nullable DMatrixRMaj without) {
    return total.unsafe_get(row, column) - (without == null ? 0 : without.unsafe_get(row, column));
  }
}
