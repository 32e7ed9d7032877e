package dev.wasserstein.benchmarks;

import dev.wasserstein.regression.AdversarialTrainer;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.CylinderTrainer;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.NetworkTrainer.Head;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import dev.wasserstein.regression.TrainingReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.knowm.xchart.ChartEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.style.markers.SeriesMarkers;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

/**
 * Every trainer's test error, and the paper's Table 1: {@code Accuracy DATA [PART...]}. The parts
 * are all run unless some are named. Curves are drawn into the cache folder.
 */
public final class Accuracy {
  private static final int ALL = 60_000;

  private final Task mnist;
  private final Task squared;
  private final Task cifar;
  private final Map<String, TrainingReport> curves = new LinkedHashMap<>();

  private Accuracy(Path data) {
    mnist = new Task(ImageSet.mnist(data), 1);
    squared = new Task(mnist.images(), 2);
    cifar = new Task(ImageSet.cifar10(data), 1);
  }

  /** Runs the benchmark. */
  public static void main(String[] arguments) throws IOException {
    Path data = Path.of(arguments[0]);
    Accuracy accuracy = new Accuracy(data);
    Map<String, Runnable> parts = new LinkedHashMap<>();
    parts.put("potentials", accuracy::potentials);
    parts.put("mnist", accuracy::mnistNetworks);
    parts.put("cifar", accuracy::cifarNetworks);
    parts.put("tikhonov", accuracy::tikhonov);
    parts.put("adversarial", accuracy::adversarial);
    parts.put("paper", accuracy::papersNetworks);

    parts.put("table-1", () -> ModelSpeed.tableOne(accuracy.cifar));
    List<String> named = List.of(arguments).subList(1, arguments.length);
    if (!parts.keySet().containsAll(named)) {
      throw new IllegalArgumentException("the parts are " + parts.keySet());
    }
    Table.header("trainer", "data", "test error", "training");
    for (String part : named.isEmpty() ? parts.keySet() : named) {
      parts.getOrDefault(part, () -> {}).run();
      accuracy.draw(part);
    }
  }

  private void potentials() {
    Dataset<Regressor> data = mnist.labelled(ALL);
    PotentialTrainer.Builder builder = PotentialTrainer.builder(mnist.space(), mnist.target());
    bound("1,024 greedy potentials", builder.build(), data);
    bound("the same, smooth maximum", builder.temperature(0.002).build(), data);
    bound(
        "all potentials",
        builder.temperature(0).selection(PotentialTrainer.Selection.ALL).build(),
        data);
  }

  private void bound(String name, PotentialTrainer trainer, Dataset<Regressor> data) {
    double[] bounds = run(name, trainer, mnist, data, "labels");
    double[] exact = mnist.images().testCosts(1);
    double excess =
        IntStream.range(0, exact.length).mapToDouble(i -> bounds[i] - exact[i]).max().orElseThrow();
    double share = Timing.checked(excess / Arrays.stream(exact).average().orElseThrow(), 1e-5);
    Table.row("| largest (prediction − cost) / mean cost | %.1e |", share);
  }

  private void mnistNetworks() {
    network(mnist, ALL);
    network(squared, ALL);
    network(mnist, 2000);
  }

  private void cifarNetworks() {
    network(cifar, 2000);
    network(cifar, 10_000);
  }

  private void network(Task task, int count) {
    run("network", new NetworkTrainer(task.space()), task, task.labelled(count), "labels");
  }

  private void tikhonov() {
    run("Tikhonov", new TikhonovTrainer(mnist.space()), mnist, mnist.labelled(ALL), "labels");
    Dataset<Regressor> noisy = mnist.values(2000, 0.2, 2027);
    TikhonovTrainer.Builder builder = TikhonovTrainer.builder(mnist.space());
    run("Tikhonov", builder.build(), mnist, noisy, "noisy values");
    run(
        "Tikhonov, ridge functions",
        builder.span(TikhonovTrainer.Span.RIDGE_FUNCTIONS).build(),
        mnist,
        noisy,
        "noisy values");
    run("Tikhonov, energy alone", builder.ridge(0).build(), mnist, noisy, "noisy values");
    run("Tikhonov, no penalty", builder.energy(0).build(), mnist, noisy, "noisy values");
  }

  private void adversarial() {
    Dataset<Regressor> data = mnist.values(ALL, 0, 0);
    for (int seed = 1; seed <= 2; seed++) {
      run(
          "adversarial, seed " + seed,
          AdversarialTrainer.builder(mnist.space()).seed(seed).build(),
          mnist,
          data,
          "values");
    }
  }

  private void papersNetworks() {
    Dataset<Regressor> data = mnist.labelled(10_000);
    for (Head head : List.of(Head.MAXIMUM, Head.RELU_TREE)) {
      for (boolean potentials : new boolean[] {false, true}) {
        NetworkTrainer.Builder builder =
            NetworkTrainer.builder(mnist.space())
                .head(head)
                .startFromPotentials(potentials)
                .testFunctions(128)
                .gradientWeight(0)
                .epochs(20);
        String name =
            (head == Head.MAXIMUM ? "maximum" : "ReLU tree")
                + " of 128, from "
                + (potentials ? "potentials" : "a random start");
        run(name, builder.build(), mnist, data, "values");
      }
    }
  }

  private double[] run(
      String name, CylinderTrainer trainer, Task task, Dataset<Regressor> data, String kind) {
    long start = System.nanoTime();
    CylinderModel model = trainer.train(data);
    double seconds = (System.nanoTime() - start) * 1e-9;
    double[] predictions = model.evaluate(task.test());
    Table.row(
        "%s | %s, %,d %s | %.2f%% | %s",
        name, task, data.size(), kind, task.error(predictions), Table.time(seconds));
    if (!model.report().curveNames().isEmpty()) {
      curves.put(name + ", " + task + ", " + data.size(), model.report());
    }
    return predictions;
  }

  private void draw(String part) throws IOException {
    XYChart chart = new XYChartBuilder().width(900).height(420).title(part).build();
    chart.getStyler().setYAxisLogarithmic(true).setXAxisLogarithmic(true);
    curves.forEach((name, report) -> {
      List<String> axes = report.curveNames();
      String last = axes.getLast();
      chart.setXAxisTitle(axes.getFirst());
      chart.setYAxisTitle(last);
      chart
          .addSeries(name, report.curve(axes.getFirst()), report.curve(last))
          .setMarker(SeriesMarkers.NONE);
    });
    if (!curves.isEmpty()) {
      ChartEncoder.saveChart(chart, Task.cached(part + ".png").toString(), "png");
    }
    curves.clear();
  }
}
