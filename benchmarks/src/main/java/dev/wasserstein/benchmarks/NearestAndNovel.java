package dev.wasserstein.benchmarks;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.NearestReference;
import dev.wasserstein.regression.NoveltyTrainer;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.transport.Sinkhorn;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;
import org.tribuo.util.Util;

/**
 * The nearest of MNIST's ten class barycenters, and the novelty of Fashion-MNIST: {@code
 * NearestAndNovel DATA FASHION_TEST_IMAGES}.
 */
public final class NearestAndNovel {
  private static final int TRAINING_IMAGES = 5000;

  private NearestAndNovel() {}

  /** Runs the benchmark. */
  public static void main(String[] arguments) {
    Path data = Path.of(arguments[0]);
    Task mnist = new Task(ImageSet.mnist(data), 1);
    MeasureSpace space = mnist.space();
    List<Measure> train = mnist.images().train(TRAINING_IMAGES);
    List<Measure> test = mnist.test();

    CylinderModel novelty =
        new NoveltyTrainer(space).train(space.dataset(train, new double[train.size()]));
    Table.header("images", "flagged as novel");
    Table.row("MNIST test | %.2f%%", flagged(novelty, test));
    Table.row(
        "Fashion-MNIST test | %.2f%%",
        flagged(novelty, ImageSet.read(Path.of(arguments[1]), test.size())));

    DistanceTarget target =
        DistanceTarget.costs(barycenters(data, train), 1)
            .withCheckpoint(Task.cached("classes.labels"));
    CylinderModel bounds = new PotentialTrainer(space, target).train(target.label(space, train));
    Dataset<Regressor> bruteForce = target.label(space, test);
    long start = System.nanoTime();
    List<NearestReference.Match> matches = new NearestReference(bounds, target).nearest(test);
    double seconds = (System.nanoTime() - start) * 1e-9;
    Table.header("test images", "agree with brute force", "mean solves", "time for each");
    Table.row(
        "%,d | %,d | %.2f | %s",
        test.size(),
        IntStream.range(0, test.size())
            .filter(
                i -> matches.get(i).name().equals(cheapest(bruteForce.getExample(i).getOutput())))
            .count(),
        matches.stream().mapToInt(NearestReference.Match::solves).average().orElseThrow(),
        Table.time(seconds / test.size()));
  }

  private static double flagged(CylinderModel novelty, List<Measure> images) {
    return 100.0
        * Arrays.stream(novelty.evaluate(images)).filter(score -> score > 1).count()
        / images.size();
  }

  private static String cheapest(Regressor costs) {
    return costs.getNames()[Util.argmin(Arrays.stream(costs.getValues()).boxed().toList()).getA()];
  }

  private static Map<String, Measure> barycenters(Path data, List<Measure> images) {
    int[] digits =
        ImageSet.readDigits(data.resolve("mnist/train-labels-idx1-ubyte.gz"), images.size());
    Map<String, Measure> references = new TreeMap<>();
    for (int d = 0; d < 10; d++) {
      int digit = d;
      List<Measure> members =
          IntStream.range(0, images.size())
              .filter(i -> digits[i] == digit)
              .limit(100)
              .mapToObj(images::get)
              .toList();
      references.put(
          Integer.toString(digit), Sinkhorn.of(2, 0.5).withTolerance(1e-3).barycenter(members));
    }
    return references;
  }
}
