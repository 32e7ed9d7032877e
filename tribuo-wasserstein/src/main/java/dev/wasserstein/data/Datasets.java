package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.MutableDataset;
import org.tribuo.MutableFeatureMap;
import org.tribuo.Output;
import org.tribuo.OutputFactory;
import org.tribuo.provenance.DataProvenance;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/** Builds data sets whose examples are checked and whose feature map covers the whole space. */
final class Datasets {
  private Datasets() {}

  static Dataset<Regressor> of(
      MeasureSpace space, List<Measure> measures, Map<String, double[]> targets) {
    require(!targets.isEmpty(), "there are no outputs");
    String[] names = targets.keySet().toArray(String[]::new);
    List<double[]> values = List.copyOf(targets.values());
    targets.forEach((name, column) ->
        require(
            column.length == measures.size(),
            "output '%s' has %d values for %d measures",
            name,
            column.length,
            measures.size()));
    return of(
        space,
        measures,
        index ->
            new Regressor(names, values.stream().mapToDouble(column -> column[index]).toArray()),
        new RegressionFactory());
  }

  static <T extends Output<T>> Dataset<T> of(
      MeasureSpace space,
      List<Measure> measures,
      IntFunction<T> outputs,
      OutputFactory<T> factory) {
    List<Measure> indexed = List.copyOf(measures);
    List<Example<T>> examples =
        Parallel.map(
            indexed.size(),
            i -> Checks.at("measure", i, () -> space.example(indexed.get(i), outputs.apply(i))));
    return of(
        space,
        examples,
        new SimpleDataSourceProvenance(measures.size() + " measures", factory),
        factory);
  }

  static DataProvenance provenance(List<Measure> measures) {
    return new SimpleDataSourceProvenance(measures.size() + " measures", new RegressionFactory());
  }

  static <T extends Output<T>> Dataset<T> of(
      MeasureSpace space,
      Iterable<Example<T>> examples,
      DataProvenance provenance,
      OutputFactory<T> factory) {
    MutableDataset<T> dataset = new MutableDataset<>(provenance, factory);
    for (Example<T> example : examples) {
      Parallel.checkInterrupted();
      check(space, example, dataset.size());
      dataset.add(example);
    }
    MutableFeatureMap features = dataset.getFeatureMap();
    Layout.of(space).listFeatures(features).stream()
        .filter(name -> features.get(name) == null)
        .forEach(name -> features.add(name, 0.0));
    return dataset;
  }

  static void check(MeasureSpace space, Example<?> example, int index) {
    Checks.at(
        "example",
        index,
        () -> {
          space.measure(example);
          return space.covariates(example);
        });
  }
}
