package dev.wasserstein.regression;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.DataSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.datasource.ListDataSource;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/** Random bumps in the plane, on each kind of space. */
enum Problem {
  GRID(MeasureSpace.histograms(Grid.of(5, 6).withSpacing(1.2, 0.9))),
  BINS(MeasureSpace.histograms(Support.of(new SplittableRandom(1).doubles(48, 0, 5).toArray(), 2))),
  CLOUDS(MeasureSpace.pointClouds(2));

  final MeasureSpace space;

  Problem(MeasureSpace space) {
    this.space = space;
  }

  List<Measure> measures(int count, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return Stream.generate(() -> bump(random)).limit(count).toList();
  }

  private Measure bump(SplittableRandom random) {
    double[] centre = random.doubles(2, 1, 4).toArray();
    double width = random.nextDouble(0.7, 1.5);
    Support support = space.support().orElseGet(() -> scatter(centre, width, random));
    return Measure.on(
        support,
        IntStream.range(0, support.size())
            .mapToObj(support::point)
            .mapToDouble(x -> Math.hypot(x[0] - centre[0], x[1] - centre[1]) / width)
            .map(radius -> Math.exp(-radius * radius / 2) * random.nextDouble(0.8, 1.2))
            .toArray());
  }

  private static Support scatter(double[] centre, double width, SplittableRandom random) {
    double[] coordinates = new double[2 * random.nextInt(3, 9)];
    Arrays.setAll(coordinates, i -> random.nextGaussian(centre[i % 2], width));
    return Support.of(coordinates, 2);
  }

  /** Returns Gaussian clouds of a given size, with uneven masses. */
  static List<Measure> createLargeClouds(int count, int atomCount, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return Stream.generate(
            () -> {
              double[] centre = random.doubles(2, 1, 4).toArray();
              double width = random.nextDouble(0.5, 1.2);
              double[] coordinates =
                  IntStream.range(0, 2 * atomCount)
                      .mapToDouble(i -> random.nextGaussian(centre[i % 2], width))
                      .toArray();
              return Measure.on(
                  Support.of(coordinates, 2), random.doubles(atomCount, 0.5, 1.5).toArray());
            })
        .limit(count)
        .toList();
  }

  /** A smooth function of a measure that is not linear. */
  static double truth(Measure measure) {
    return measure.mean()[0] * measure.mean()[1] + Math.pow(measure.spread()[0], 2);
  }

  Dataset<Regressor> data(int count, long seed) {
    List<Measure> measures = measures(count, seed);
    return space.dataset(measures, measures.stream().mapToDouble(Problem::truth).toArray());
  }

  Dataset<Regressor> noisyData(int count, long seed, double deviation) {
    SplittableRandom random = new SplittableRandom(~seed);
    List<Measure> measures = measures(count, seed);
    return space.dataset(
        measures,
        measures.stream().mapToDouble(m -> random.nextGaussian(truth(m), deviation)).toArray());
  }

  static Dataset<Regressor> dataset(MeasureSpace space, List<Example<Regressor>> examples) {
    return space.dataset(source(examples));
  }

  static DataSource<Regressor> source(List<Example<Regressor>> examples) {
    RegressionFactory factory = new RegressionFactory();
    return new ListDataSource<>(examples, factory, new SimpleDataSourceProvenance("test", factory));
  }

  DistanceTarget cost(double order) {
    return DistanceTarget.cost(measures(1, -1).get(0), order);
  }

  Dataset<Regressor> costs(int count, long seed, double order) {
    return cost(order).label(space, measures(count, seed));
  }

  static double[] predictions(Model<Regressor> model, Dataset<Regressor> data) {
    return model.predict(data).stream()
        .flatMapToDouble(p -> Arrays.stream(p.getOutput().getValues()))
        .toArray();
  }

  static double[] targets(Dataset<Regressor> data) {
    return data.getData().stream()
        .flatMapToDouble(e -> Arrays.stream(e.getOutput().getValues()))
        .toArray();
  }

  /** Returns the mean absolute error as a share of that of the best constant. */
  static double error(Model<Regressor> model, Dataset<Regressor> data) {
    double[] predicted = predictions(model, data);
    double[] targets = targets(data);
    double median = Arrays.stream(targets).sorted().toArray()[targets.length / 2];
    return IntStream.range(0, targets.length)
            .mapToDouble(i -> Math.abs(predicted[i] - targets[i]))
            .sum()
        / Arrays.stream(targets).map(target -> Math.abs(target - median)).sum();
  }
}
