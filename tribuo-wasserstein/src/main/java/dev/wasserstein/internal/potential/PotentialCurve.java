package dev.wasserstein.internal.potential;

import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.TestFunctions;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * The error of the hard maximum against the number of potentials, on a sample of training examples.
 * An example's own potential, and those of its group, would make it exact, so they are left out.
 */
public final class PotentialCurve {
  private static final int SAMPLE = 512;
  private static final int BLOCK = 64;

  private PotentialCurve() {}

  /** {@code chosen} holds, for each output, the training row of each potential. */
  public static Report measure(
      TrainingSet data,
      TestFunctions functions,
      Link link,
      int[][] chosen,
      SplittableRandom random) {
    int count = chosen[0].length;
    int[] sizes =
        IntStream.concat(
                IntStream.iterate(1, size -> size < count, size -> 2 * size), IntStream.of(count))
            .toArray();
    int[] sample = Sampling.subset(data.rows(), SAMPLE, random);
    double[][] errors = new double[sizes.length][sample.length * chosen.length];
    Parallel.forBlocks(
        sample.length,
        BLOCK,
        (from, to) -> {
          FMatrixRMaj bounds =
              functions.integrate(data.inputs().getMeasures(Arrays.copyOfRange(sample, from, to)));
          for (int cell = from * chosen.length; cell < to * chosen.length; cell++) {
            int index = cell / chosen.length;
            int output = cell % chosen.length;
            double exact = data.targets().get(sample[index], output);
            double best = 0;
            for (int k = 0, step = 0; k < count; k++) {
              if (data.inputs().getGroup(sample[index])
                  != data.inputs().getGroup(chosen[output][k])) {
                best = Math.max(best, bounds.get(index - from, output * count + k));
              }
              if (k + 1 == sizes[step]) {
                errors[step++][cell] = exact > 0 ? 1 - link.apply(best) / exact : 0;
              }
            }
          }
        });
    return Report.EMPTY
        .withCurve("potentials", IntStream.of(sizes).asDoubleStream().toArray())
        .withCurve(
            "relative error",
            Arrays.stream(errors)
                .mapToDouble(e -> Arrays.stream(e).average().orElseThrow())
                .toArray());
  }
}
