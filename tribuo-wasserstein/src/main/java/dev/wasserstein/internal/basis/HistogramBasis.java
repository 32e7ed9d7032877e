package dev.wasserstein.internal.basis;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Table;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.hipparchus.util.MathArrays;

/**
 * Test functions for histograms, fitted to the data: a {@link Subspace} of the gradient labels if
 * most examples have them, since the target varies only along those, and otherwise of smooth modes,
 * followed by any {@link MinorBins} that the targets depend on.
 */
public record HistogramBasis(Subspace subspace, Table table) {
  /** The most entries in each sampled matrix, which keeps time and memory independent of N. */
  private static final int SAMPLED_VALUES = 1 << 24;

  private static final int SAMPLED_ROWS = 8192;
  private static final int MODES = 1024;

  /**
   * Above this sum of magnitudes in an integral near unit size, float rounding reaches the output.
   */
  private static final double MAX_FLOAT_CANCELLATION = 30;

  /** Fits the basis to the rows in use. */
  public static HistogramBasis fit(
      TrainingSet data, Subspace.Cut cut, double smoothing, SplittableRandom random) {
    Support support = data.inputs().space().support().orElseThrow();
    int sampleSize = countSampledRows(support, cut);
    int[] sample = Sampling.subset(data.rows(), sampleSize, random);
    DMatrixRMaj masses =
        Matrices.ofRows(
            sample.length, support.size(), i -> data.inputs().getMeasure(sample[i]).masses());
    DMatrixRMaj mean = Subspace.centre(masses);
    List<double[]> labels =
        collectLabels(
            data,
            Arrays.copyOf(
                sample,
                Math.min(sample.length, 1 + sampleSize / Math.max(1, data.targets().width()))));
    if (!labels.isEmpty()) {
      Subspace subspace =
          Subspace.find(
              Blur.of(
                  Matrices.ofRows(labels.size(), support.size(), labels::get), support, smoothing),
              masses,
              mean,
              cut,
              random);
      if (subspace.count() > 0) {
        return new HistogramBasis(subspace, createTable(support, subspace.functions(), mean));
      }
    }
    DMatrixRMaj modes =
        CosineModes.lowest(support, Math.max(cut.limit(), Math.min(MODES, sampleSize)));
    Subspace subspace =
        Subspace.find(Blur.of(modes, support, smoothing), masses, mean, cut, random);
    // Equal histograms can still differ in their covariates.
    require(
        subspace.count() > 0 || data.inputs().space().covariateCount() > 0,
        "the training measures are all the same, apart from any held out");
    DMatrixRMaj functions =
        subspace.count() == 0
            ? new DMatrixRMaj(support.size(), 1)
            : smoothing > 0
                ? subspace.functions()
                : MinorBins.append(subspace.functions(), masses, data, sample);
    return new HistogramBasis(subspace, createTable(support, functions, mean));
  }

  /** Returns the most rows of values on a support that a fit samples. */
  public static int countSampledRows(Support support, Subspace.Cut cut) {
    return Math.max(cut.limit() + 1, Math.min(SAMPLED_ROWS, SAMPLED_VALUES / support.size()));
  }

  /** Fits the basis to given first variations, and to the measures that they belong to. */
  public static HistogramBasis fit(
      List<Measure> measures,
      List<double[]> firstVariations,
      Subspace.Cut cut,
      SplittableRandom random) {
    Support support = measures.getFirst().support();
    DMatrixRMaj masses =
        Matrices.ofRows(measures.size(), support.size(), i -> measures.get(i).masses());
    DMatrixRMaj mean = Subspace.centre(masses);
    Subspace subspace =
        Subspace.find(
                Matrices.ofRows(firstVariations.size(), support.size(), firstVariations::get),
                masses,
                mean,
                cut,
                random)
            .nonEmpty();
    return new HistogramBasis(subspace, createTable(support, subspace.functions(), mean));
  }

  /** Masses sum to one, so the constants that centre the integrals fold into the table. */
  private static Table createTable(Support support, DMatrixRMaj functions, DMatrixRMaj mean) {
    double[] offsets = Gemm.NN.multiply(mean, functions).data;
    DMatrixRMaj values = functions.copy();
    Arrays.setAll(values.data, i -> functions.data[i] - offsets[i % offsets.length]);
    DMatrixRMaj magnitudes = values.copy();
    CommonOps_DDRM.abs(magnitudes);
    return new Table(
        support,
        Matrices.narrow(values),
        CommonOps_DDRM.elementMax(Gemm.NN.multiply(mean, magnitudes)) > MAX_FLOAT_CANCELLATION);
  }

  /**
   * Returns the labels in units of each output's deviation, or none unless each output has many.
   */
  private static List<double[]> collectLabels(TrainingSet data, int[] rows) {
    List<Link> links = data.fitStandardLinks();
    List<List<double[]>> byOutput =
        IntStream.range(0, links.size())
            .mapToObj(output ->
                IntStream.of(rows)
                    .mapToObj(row -> data.targets().findGradientLabel(row, output))
                    .filter(Objects::nonNull)
                    .map(label ->
                        MathArrays.scale(1 / links.get(output).scale(), label.firstVariation()))
                    .toList())
            .toList();
    return byOutput.stream().allMatch(labels -> 2 * labels.size() >= rows.length)
        ? byOutput.stream().flatMap(List::stream).toList()
        : List.of();
  }
}
