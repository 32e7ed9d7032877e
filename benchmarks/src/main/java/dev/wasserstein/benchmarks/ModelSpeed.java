package dev.wasserstein.benchmarks;

import dev.wasserstein.Threads;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.PotentialTrainer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

/** Prediction and training beside PyTorch and POT: {@code ModelSpeed DATA}. */
public final class ModelSpeed {
  private static final int FUNCTIONS = 128;
  private static final int WIDTH = 256;
  private static final int DEPTH = 3;
  private static final int BATCH = 512;
  private static final int ROUNDS = 3;

  private ModelSpeed() {}

  /** Runs the benchmark. */
  public static void main(String[] arguments) {
    Task mnist = new Task(ImageSet.mnist(Path.of(arguments[0])), 1);
    Dataset<Regressor> few = mnist.labelled(2000);
    CylinderModel potentials = new PotentialTrainer(mnist.space(), mnist.target()).train(few);
    CylinderModel network = network(mnist).epochs(5).build().train(few);
    List<Measure> images = mnist.test();
    Dataset<Regressor> test = mnist.space().dataset(images, mnist.images().testCosts(1));
    List<Measure> dense =
        images.stream()
            .map(image ->
                Measure.on(
                    image.support(),
                    Arrays.stream(image.givenMasses()).map(mass -> mass + 1).toArray()))
            .toList();
    Dataset<Regressor> denseTest = mnist.space().dataset(dense, new double[dense.size()]);
    double[] masses = Pot.join(images, Measure::masses);
    int bins = images.get(0).size();

    Table.header("MNIST", "threads", "ours", "PyTorch", "ratio");
    for (int threads : IntStream.of(1, Threads.limit()).distinct().toArray()) {
      try (Peer torch = new Peer("models.py", threads)) {
        DoubleSupplier maximum = () -> torch.call("maximum", masses, bins, 1024)[0];
        DoubleSupplier batched =
            () -> torch.call("predict", masses, bins, FUNCTIONS, WIDTH, DEPTH, 1024)[0];
        DoubleSupplier single =
            () -> torch.call("predict", masses, bins, FUNCTIONS, WIDTH, DEPTH, 1)[0];
        Race race = new Race(threads, images.size());
        race.run("1,024 potentials, `predict(dataset)`", () -> potentials.predict(test), maximum);
        race.run("network, `predict(dataset)`", () -> network.predict(test), batched);
        race.run("network, `evaluate(measures)`", () -> network.evaluate(images), batched);
        race.run(
            "network, dense images, `predict(dataset)`", () -> network.predict(denseTest), batched);
        race.run(
            "network, dense images, `evaluate(measures)`", () -> network.evaluate(dense), batched);
        race.run("network, `predict(example)`", () -> test.forEach(network::predict), single);
        race.run("network, `evaluate(measure)`", () -> images.forEach(network::evaluate), single);
        // The trainer holds out 2,000 of the images, and its epoch includes scoring them.
        row(
            "an epoch on 58,000 labels",
            threads,
            epoch(mnist, threads),
            torch.call("epoch", 58_000, FUNCTIONS, WIDTH, DEPTH, BATCH)[0]);
      }
    }
    try (Pot pot = new Pot()) {
      double seconds =
          pot.exact(mnist.images().train(500), mnist.images().reference(), 1).seconds();
      System.out.println(
          "\nPOT labels 60,000 images, scaled from 500, in " + Table.time(120 * seconds));
    }
  }

  /** The two sides take turns, so that a slow spell of the machine hits both. */
  private record Race(int threads, int inputs) {
    void run(String name, Runnable work, DoubleSupplier peerSeconds) {
      double ours = Double.POSITIVE_INFINITY;
      double peer = Double.POSITIVE_INFINITY;
      for (int round = 0; round < ROUNDS; round++) {
        ours = Math.min(ours, best(threads, work));
        peer = Math.min(peer, peerSeconds.getAsDouble());
      }
      row(name, threads, ours / inputs, peer / inputs);
    }
  }

  private static NetworkTrainer.Builder network(Task task) {
    return NetworkTrainer.builder(task.space())
        .testFunctions(FUNCTIONS)
        .width(WIDTH)
        .depth(DEPTH)
        .batchSize(BATCH);
  }

  private static double epoch(Task task, int threads) {
    Dataset<Regressor> data = task.labelled(60_000);
    List<Long> ends = new ArrayList<>();
    NetworkTrainer trainer =
        network(task)
            .epochs(ROUNDS + 2)
            .listener((stage, done, total) -> ends.add(System.nanoTime()))
            .build();
    Threads.limit(threads, () -> trainer.train(data));
    return IntStream.range(ends.size() - ROUNDS, ends.size())
        .mapToDouble(i -> (ends.get(i) - ends.get(i - 1)) * 1e-9)
        .min()
        .orElseThrow();
  }

  private static double best(int threads, Runnable work) {
    Supplier<double[]> timed =
        () -> {
          work.run();
          return new double[0];
        };
    double best = Timing.warm(threads, timed).seconds();
    for (int round = 1; round < ROUNDS; round++) {
      best = Math.min(best, Timing.once(threads, timed).seconds());
    }
    return best;
  }

  private static void row(String name, int threads, double ours, double peer) {
    Table.row(
        "%s | %d | %s | %s | %.2f×",
        name, threads, Table.time(ours), Table.time(peer), peer / ours);
  }

  /** The paper's Table 1: the time for one CIFAR-10 image, on one thread. */
  static void tableOne(Task cifar) {
    CylinderModel model = new NetworkTrainer(cifar.space()).train(cifar.labelled(2000));
    List<Measure> images = cifar.images().test(1000);
    Measure reference = cifar.images().reference();
    Dataset<Regressor> test = cifar.space().dataset(images, new double[images.size()]);
    double ours = best(1, () -> model.predict(test)) / images.size();
    Table.header("one CIFAR-10 image", "time", "relative");
    Table.row("`predict(dataset)` | %s | 1", Table.time(ours));
    try (Pot pot = new Pot();
        Peer peer = new Peer("models.py", 1)) {
      double exact = pot.exact(images.subList(0, 12), reference, 1).seconds() / 12;
      Table.row("`ot.emd2` | %s | %,.0f", Table.time(exact), exact / ours);
      double entropic =
          peer.call(
                  "papers_sinkhorn",
                  images.get(0).masses(),
                  reference.masses(),
                  reference.support().coordinates(),
                  reference.dimension())[0];
      Table.row("`ot.bregman.sinkhorn2` | %s | %,.0f", Table.time(entropic), entropic / ours);
    }
  }
}
