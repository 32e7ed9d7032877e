package dev.wasserstein.regression;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/** Groups of nearly equal histograms that share an id and a target. */
final class Replicates {
  private static final Grid LINE = Grid.of(4);
  static final MeasureSpace SPACE = MeasureSpace.histograms(LINE);

  private Replicates() {}

  static Dataset<Regressor> create(
      int groupCount, int groupSize, SplittableRandom random, ToDoubleFunction<Measure> target) {
    List<Example<Regressor>> examples = new ArrayList<>();
    for (int group = 0; group < groupCount; group++) {
      double[] masses = random.doubles(LINE.size(), 0.1, 1).toArray();
      Regressor output = new Regressor("y", target.applyAsDouble(Measure.on(LINE, masses)));
      for (int replicate = 0; replicate < groupSize; replicate++) {
        examples.add(
            SPACE.example(
                Measure.on(
                    LINE,
                    Arrays.stream(masses)
                        .map(mass -> mass * random.nextDouble(0.999, 1.001))
                        .toArray()),
                output));
        examples.getLast().setMetadataValue(Example.NAME, "sample " + group);
      }
    }
    return Problem.dataset(SPACE, examples);
  }
}
