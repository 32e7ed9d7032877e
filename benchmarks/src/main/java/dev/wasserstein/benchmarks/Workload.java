package dev.wasserstein.benchmarks;

import dev.wasserstein.classification.ClassifierTrainer;
import dev.wasserstein.data.DatasetFile;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.DriftCheck;
import dev.wasserstein.data.HistogramCsvSource;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.PointCsvSource;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.onnx.OnnxCylinderModel;
import dev.wasserstein.onnx.OnnxExport;
import dev.wasserstein.regression.AdversarialTrainer;
import dev.wasserstein.regression.CylinderModel;
import dev.wasserstein.regression.CylinderTrainer;
import dev.wasserstein.regression.NetworkTrainer;
import dev.wasserstein.regression.NoveltyTrainer;
import dev.wasserstein.regression.PotentialTrainer;
import dev.wasserstein.regression.TikhonovTrainer;
import dev.wasserstein.search.WassersteinIndex;
import dev.wasserstein.smooth.SmoothInference;
import dev.wasserstein.smooth.SmoothWasserstein;
import dev.wasserstein.smooth.SobolevDistance;
import dev.wasserstein.transport.PartialWasserstein;
import dev.wasserstein.transport.Sinkhorn;
import dev.wasserstein.transport.SlicedWasserstein;
import dev.wasserstein.transport.Wasserstein;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

/** One row of {@link Features}, on simulated inputs that played no part in any tuning. */
record Workload(String name, int size, String unit, Setup setup) {
  private static final SplittableRandom RANDOM = new SplittableRandom(8);
  private static final Grid GRID = Grid.of(20, 24);
  private static final MeasureSpace IMAGES = MeasureSpace.histograms(GRID);
  private static final MeasureSpace CLOUDS = MeasureSpace.pointClouds(3);
  private static final int ATOMS = 30;

  /** Builds the inputs, which is not timed, and returns the work. */
  interface Setup {
    Callable<?> at(int size) throws IOException;
  }

  private interface Step<T> {
    Object on(T input) throws IOException;
  }

  private static <T> Workload of(
      String name, int size, String unit, IntFunction<T> input, Step<T> step) {
    return new Workload(
        name,
        size,
        unit,
        n -> {
          T built = input.apply(n);
          return () -> step.on(built);
        });
  }

  static List<Workload> all() {
    List<Workload> all = new ArrayList<>(distances());
    all.addAll(listUnequalMasses());
    all.addAll(learning("histograms", IMAGES, () -> image(GRID)));
    all.addAll(learning("clouds", CLOUDS, () -> cloud(ATOMS, 3)));
    all.addAll(files());
    return all;
  }

  private static List<Workload> distances() {
    IntFunction<List<Measure>> grids = n -> List.of(image(square(n)), image(square(n)));
    IntFunction<List<Measure>> clouds = n -> List.of(cloud(n, 3), cloud(n, 3));
    Sinkhorn sinkhorn = Sinkhorn.of(2, 1);
    return List.of(
        of(
            "exact W₂, grid",
            900,
            "bins",
            grids,
            m -> Wasserstein.order(2).solve(m.get(0), m.get(1))),
        of(
            "exact W₂, 3-D clouds",
            500,
            "atoms",
            clouds,
            m -> Wasserstein.order(2).solve(m.get(0), m.get(1))),
        of(
            "all pairs",
            20,
            "clouds",
            n -> many(n, () -> cloud(ATOMS, 3)),
            m -> Wasserstein.order(1).distances(m)),
        of("Sinkhorn, grid", 900, "bins", grids, m -> sinkhorn.solve(m.get(0), m.get(1))),
        of("Sinkhorn, clouds", 300, "atoms", clouds, m -> sinkhorn.solve(m.get(0), m.get(1))),
        of("barycenter", 30, "images", n -> many(n, () -> image(GRID)), sinkhorn::barycenter),
        of(
            "smoothed W₂, 3-D",
            500,
            "atoms",
            clouds,
            m -> SmoothWasserstein.of(2, 1).estimate(m.get(0), m.get(1))),
        of(
            "Sobolev distance",
            500,
            "atoms",
            clouds,
            m -> SobolevDistance.of(2).distance(m.get(0), m.get(1))),
        of(
            "two-sample test",
            200,
            "points",
            n -> List.of(points(n, 10), points(n, 10)),
            x -> SmoothInference.standard().twoSampleTest(x.get(0), x.get(1))),
        of(
            "drift check",
            200,
            "images",
            n ->
                Stream.generate(() -> IMAGES.dataset(many(n, () -> image(GRID)), new double[n]))
                    .limit(2)
                    .toList(),
            d -> DriftCheck.of(IMAGES).test(d.get(0), d.get(1))));
  }

  private static List<Workload> learning(String kind, MeasureSpace space, Supplier<Measure> draw) {
    DistanceTarget target = DistanceTarget.cost(draw.get(), 2);
    IntFunction<List<Measure>> measures = n -> many(n, draw);
    Map<Integer, Dataset<Regressor>> cache = new HashMap<>();
    IntFunction<Dataset<Regressor>> data =
        n -> cache.computeIfAbsent(n, size -> target.label(space, measures.apply(size)));
    List<Workload> rows = new ArrayList<>();
    rows.add(of("`label`, " + kind, 200, "examples", measures, m -> target.label(space, m)));
    for (CylinderTrainer trainer :
        List.of(
            new PotentialTrainer(space, target),
            new TikhonovTrainer(space),
            NetworkTrainer.builder(space).epochs(10).build(),
            AdversarialTrainer.builder(space).epochs(10).build(),
            new NoveltyTrainer(space))) {
      rows.add(
          of(
              "`" + trainer.getClass().getSimpleName() + "`, " + kind,
              200,
              "examples",
              data,
              trainer::train));
    }
    rows.add(
        of(
            "`ClassifierTrainer`, " + kind,
            200,
            "examples",
            measures,
            m ->
                ClassifierTrainer.builder(space)
                    .budget(0)
                    .build()
                    .train(
                        space.classificationDataset(
                            m,
                            m.stream()
                                .map(one -> "class " + (int) (3 * one.spread()[0]) % 2)
                                .toList()))));
    Lazy<CylinderModel> kernels =
        new Lazy<>(() -> new TikhonovTrainer(space).train(data.apply(2000)));
    rows.add(
        of(
            "kernels, `predict(dataset)`, " + kind,
            200,
            "examples",
            data,
            d -> kernels.get().predict(d)));
    rows.add(
        of(
            "index and 10 queries, " + kind,
            1000,
            "items",
            measures,
            m ->
                WassersteinIndex.build(m.subList(10, m.size()), 2)
                    .searchAll(m.subList(0, 10), 10)));
    rows.addAll(serving(kind, space, measures, data));
    return rows;
  }

  private static List<Workload> serving(
      String kind,
      MeasureSpace space,
      IntFunction<List<Measure>> measures,
      IntFunction<Dataset<Regressor>> data) {
    List<Workload> rows = new ArrayList<>();
    Lazy<CylinderModel> model =
        new Lazy<>(() -> NetworkTrainer.builder(space).epochs(2).build().train(data.apply(2000)));
    Path file = Task.cached("features.onnx");
    rows.add(of("`predict(dataset)`, " + kind, 200, "examples", data, d -> model.get().predict(d)));
    rows.add(
        of(
            "`predict(example)`, " + kind,
            200,
            "examples",
            data,
            d -> d.getData().stream().map(model.get()::predict).toList()));
    rows.add(
        of(
            "`evaluate(measures)`, " + kind,
            200,
            "examples",
            measures,
            m -> model.get().evaluate(m)));
    rows.add(
        of(
            "`gradient`, " + kind,
            200,
            "examples",
            measures,
            m -> m.stream().mapToInt(one -> model.get().gradient(one).length).sum()));
    rows.add(
        of(
            "checked export, " + kind,
            200,
            "examples",
            data,
            d -> OnnxExport.export(model.get(), d, file)));
    Lazy<OnnxCylinderModel> served = new Lazy<>(() -> serve(model.get(), data.apply(200), file));
    rows.add(
        of(
            "ONNX `predict(dataset)`, " + kind,
            200,
            "examples",
            data,
            d -> served.get().predict(d)));
    rows.add(
        of(
            "ONNX `predict(example)`, " + kind,
            200,
            "examples",
            data,
            d -> d.getData().stream().map(served.get()::predict).toList()));
    if (space.support().isEmpty()) {
      rows.addAll(largeCloud(model, served));
    }
    rows.add(
        of(
            "saving and loading data, " + kind,
            200,
            "examples",
            data,
            d -> {
              new DatasetFile(space, d).save(Task.cached("features.data"));
              return DatasetFile.load(Task.cached("features.data"));
            }));
    return rows;
  }

  private static List<Workload> largeCloud(
      Lazy<CylinderModel> model, Lazy<OnnxCylinderModel> served) {
    IntFunction<Measure> cloud = n -> cloud(n, 3);
    return List.of(
        of("`evaluate`, one large cloud", 30_000, "atoms", cloud, m -> model.get().evaluate(m)),
        of(
            "ONNX `evaluate`, one large cloud",
            30_000,
            "atoms",
            cloud,
            m -> served.get().evaluate(m)));
  }

  private static OnnxCylinderModel serve(
      CylinderModel model, Dataset<Regressor> sample, Path file) {
    try {
      OnnxExport.export(model, sample, file);
      return OnnxCylinderModel.open(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Workload> files() {
    return List.of(
        new Workload(
            "CSV of 40 bins",
            2000,
            "rows",
            n -> {
              Path file = csv(n, 40);
              return () ->
                  HistogramCsvSource.builder(file, MeasureSpace.histograms(Grid.of(40)))
                      .binPattern("x\\d+")
                      .build()
                      .dataset();
            }),
        new Workload(
            "CSV of 3-D points",
            30_000,
            "rows",
            n -> {
              Path file = csv(n, 3);
              return () ->
                  PointCsvSource.builder(file, CLOUDS).coordinatePattern("x\\d+").build().dataset();
            }));
  }

  private static Path csv(int rows, int columns) throws IOException {
    String header =
        IntStream.range(0, columns)
            .mapToObj(column -> ",x" + column)
            .collect(Collectors.joining("", "id", ""));
    Stream<String> lines =
        IntStream.range(0, rows)
            .mapToObj(row ->
                RANDOM
                    .ints(columns, 1, 100_000)
                    .mapToObj(cell -> "," + cell / 100.0)
                    .collect(Collectors.joining("", "c" + row / ATOMS, "")));
    return Files.write(
        Task.cached("features-" + rows + ".csv"), Stream.concat(Stream.of(header), lines).toList());
  }

  private static List<Measure> many(int count, Supplier<Measure> draw) {
    return Stream.generate(draw).limit(count).toList();
  }

  private static Grid square(int bins) {
    return Grid.of((int) Math.sqrt(bins), (int) Math.sqrt(bins));
  }

  /** A noisy disc. */
  private static Measure image(Grid grid) {
    double[] centre = RANDOM.doubles(2, 0.3 * grid.length(0), 0.7 * grid.length(0)).toArray();
    double radius = RANDOM.nextDouble(0.25, 0.5) * grid.length(0);
    return Measure.on(
        grid,
        IntStream.range(0, grid.size())
            .mapToObj(grid::point)
            .mapToDouble(x ->
                Math.max(0, radius - Math.hypot(x[0] - centre[0], x[1] - centre[1]))
                    * RANDOM.nextDouble(0.5, 1))
            .toArray());
  }

  private static Measure cloud(int atoms, int dimension) {
    return Measure.of(points(atoms, dimension), RANDOM.doubles(atoms, 0.5, 1).toArray());
  }

  private static double[][] points(int count, int dimension) {
    double shift = RANDOM.nextDouble();
    return Stream.generate(() ->
            IntStream.range(0, dimension)
                .mapToDouble(axis -> RANDOM.nextGaussian(shift, 1))
                .toArray())
        .limit(count)
        .toArray(double[][]::new);
  }

  private static List<Workload> listUnequalMasses() {
    IntFunction<List<Measure>> clouds = n -> List.of(cloud(n, 3), cloud(n, 3));
    return List.of(
        of(
            "unbalanced Sinkhorn, clouds",
            300,
            "atoms",
            clouds,
            m -> Sinkhorn.of(2, 1).withMarginalPenalty(5).solve(m.get(0), m.get(1))),
        of(
            "partial W₂, clouds",
            300,
            "atoms",
            clouds,
            m -> PartialWasserstein.of(2, 0.5 * m.get(0).size()).solve(m.get(0), m.get(1))),
        of(
            "sliced W₂, clouds",
            10_000,
            "atoms",
            clouds,
            m -> SlicedWasserstein.of(2).solve(m.get(0), m.get(1))));
  }
}
