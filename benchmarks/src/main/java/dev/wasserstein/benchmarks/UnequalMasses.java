package dev.wasserstein.benchmarks;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.RelativeError;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.transport.PartialWasserstein;
import dev.wasserstein.transport.Sinkhorn;
import dev.wasserstein.transport.SlicedWasserstein;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;

/**
 * Partial, unbalanced and sliced transport beside POT on one thread, and a learned unbalanced cost:
 * {@code UnequalMasses [DATA]}.
 */
public final class UnequalMasses {
  private static final double TRANSPORTED_MASS = 0.8;
  private static final double EPSILON = 0.01;
  private static final double RHO = 0.5;
  private static final int DIRECTIONS = 128;

  private UnequalMasses() {}

  /** Runs the benchmark. The learned cost needs the data directory. */
  public static void main(String[] arguments) {
    SplittableRandom random = new SplittableRandom(1);
    Map<String, Supplier<Support>> supports = new LinkedHashMap<>();
    supports.put("1,000 points in 3-D", () -> Support.of(random.doubles(3000).toArray(), 3));
    supports.put("32×32 grid", () -> Grid.of(32, 32).withSpacing(1 / 31.0, 1 / 31.0));
    Table.header("problem", "solver", "ours", "POT", "ratio", "relative difference");
    try (Peer peer = new Peer("unequal.py", 1)) {
      supports.forEach((name, draw) -> {
        Measure source = drawMeasure(draw.get(), 1, random);
        Measure target = drawMeasure(draw.get(), 1.3, random);
        Map<String, DoubleSupplier> solvers = new LinkedHashMap<>();
        solvers.put(
            "partial",
            () -> PartialWasserstein.of(2, TRANSPORTED_MASS).solve(source, target).cost());
        solvers.put(
            "unbalanced",
            () ->
                Sinkhorn.of(2, EPSILON)
                    .withMarginalPenalty(RHO)
                    .solve(source, target)
                    .transportCost());
        solvers.put(
            "sliced",
            () ->
                SlicedWasserstein.of(2).withDirections(DIRECTIONS).computeDistance(source, target));
        solvers.forEach((solver, solve) -> {
          Timing ours = Timing.onOneThread(() -> new double[] {solve.getAsDouble()});
          double[] theirs =
              peer.call(
                  "solve",
                  solver,
                  source.support().coordinates(),
                  source.givenMasses(),
                  target.support().coordinates(),
                  target.givenMasses(),
                  new double[] {TRANSPORTED_MASS, EPSILON, RHO, DIRECTIONS});
          Table.row(
              "%s | %s | %s | %s | %.1f× | %.0e",
              name,
              solver,
              Table.time(ours.seconds()),
              Table.time(theirs[0]),
              theirs[0] / ours.seconds(),
              ours.relativeError(new double[] {theirs[1]}));
        });
      });
    }
    if (arguments.length > 0) {
      learnUnbalancedCost(ImageSet.mnist(Path.of(arguments[0])));
    }
  }

  private static Measure drawMeasure(Support support, double total, SplittableRandom random) {
    double slope = random.nextDouble(-2, 2);
    return Measure.on(
        support,
        MathArrays.normalizeArray(
            IntStream.range(0, support.size())
                .mapToDouble(i -> random.nextDouble() * Math.exp(slope * support.coordinate(i, 0)))
                .toArray(),
            total));
  }

  private static void learnUnbalancedCost(ImageSet mnist) {
    List<Measure> train = mnist.train(5001);
    MeasureSpace space = MeasureSpace.histograms(train.getLast().support()).withTotalMass();

    // The entropic term grows with the square of the total, so totals are brought near 1.
    UnaryOperator<Measure> scale =
        image -> Measure.on(image.support(), MathArrays.scale(1 / 25_000.0, image.givenMasses()));
    DistanceTarget target =
        DistanceTarget.cost(scale.apply(train.getLast()), 2).withMarginalPenalty(2, 20);
    CylinderModel model =
        new NetworkTrainer(space)
            .train(target.label(space, train.stream().limit(5000).map(scale).toList()));
    Table.header("labels", "test error");
    Table.row(
        "5,000 | %.2f%%",
        100
            * RelativeError.MEAN.of(
                model.predict(target.label(space, mnist.test(1000).stream().map(scale).toList()))));
  }
}
