package dev.wasserstein.internal.ridge;

import dev.wasserstein.internal.compute.Gram;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/**
 * The matrix D of Definition 4.8: the pre-Cheeger products of a basis's functions. It is exact if
 * every sample is affordable, and otherwise an unbiased estimate from random samples.
 */
final class EnergyMatrix {
  /** Multiplications that the matrix may cost, about a second's worth. */
  private static final double WORK = 1e11;

  private static final int MAX_SAMPLES = 1 << 15;

  /** With fewer samples for each function, some directions would escape the penalty. */
  private static final int SAMPLES_PER_FUNCTION = 6;

  private static final int BLOCK = 1024;

  private EnergyMatrix() {}

  static DMatrixRMaj of(TrainingSet data, FeatureBasis basis, SplittableRandom random) {
    int budget =
        (int)
            Math.max(
                SAMPLES_PER_FUNCTION * basis.size(),
                Math.min(MAX_SAMPLES, WORK / Math.pow(basis.size(), 2)));
    int[] rows = Sampling.subset(data.rows(), budget, random);
    boolean exact = rows.length < budget && isAffordable(data, budget);
    int perRow = budget / rows.length;
    int rowsPerBlock = Math.max(1, BLOCK / perRow);
    Gram gram = new Gram(basis.size());
    for (int from = 0; from < rows.length; from += rowsPerBlock) {
      int[] block = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + rowsPerBlock));
      List<Measure> measures = data.inputs().getMeasures(block);
      List<DerivativeSample> samples = new ArrayList<>();
      IntStream.Builder owners = IntStream.builder();
      for (int i = 0; i < block.length; i++) {
        double weight = data.inputs().getWeight(block[i]) / rows.length;
        for (DerivativeSample sample :
            exact
                ? DerivativeSample.all(measures.get(i), weight)
                : sample(measures.get(i), weight, perRow, random)) {
          samples.add(sample);
          owners.add(i);
        }
      }
      add(gram, basis, basis.inputs(data, block, measures), owners.build().toArray(), samples);
    }
    return gram.matrix();
  }

  private static boolean isAffordable(TrainingSet data, int budget) {
    long samples = 0;
    for (int i = 0; i < data.rows().length && samples <= budget; i++) {
      Measure measure = data.inputs().getMeasure(data.rows()[i]);
      samples += 2L * measure.dimension() * measure.size();
    }
    return samples <= budget;
  }

  static List<DerivativeSample> sample(
      Measure measure, double weight, int count, SplittableRandom random) {
    return IntStream.of(DerivativeSample.drawPoints(Measures.cumulative(measure), count, random))
        .mapToObj(
            point -> DerivativeSample.random(measure.support(), point, weight / count, random))
        .toList();
  }

  private static void add(
      Gram gram,
      FeatureBasis basis,
      FMatrixRMaj inputs,
      int[] owners,
      List<DerivativeSample> samples) {
    for (int from = 0; from < owners.length; from += BLOCK) {
      int to = Math.min(owners.length, from + BLOCK);
      List<DerivativeSample> block = samples.subList(from, to);
      gram.add(
          block.stream().mapToDouble(DerivativeSample::weight).toArray(),
          basis.slopes(inputs, Arrays.copyOfRange(owners, from, to), block));
    }
  }
}
