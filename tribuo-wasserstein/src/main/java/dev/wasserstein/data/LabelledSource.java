package dev.wasserstein.data;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tribuo.ConfigurableDataSource;
import org.tribuo.DataSource;
import org.tribuo.Example;
import org.tribuo.OutputFactory;
import org.tribuo.impl.ArrayExample;
import org.tribuo.provenance.DataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * Another source's examples, labelled by a {@link DistanceTarget}. This is the form of {@link
 * DistanceTarget#label} for configuration files. It solves once, on the first iteration.
 */
public final class LabelledSource implements ConfigurableDataSource<Regressor> {
  @Config(mandatory = true, description = "How the examples are read as measures.")
  private MeasureSpace space;

  @Config(mandatory = true, description = "The function that gives the labels.")
  private DistanceTarget target;

  @Config(mandatory = true, description = "The examples to label. Their own outputs are ignored.")
  private ConfigurableDataSource<?> source;

  @Config(description = "A file that keeps each solve, from which a killed run resumes.")
  private @Nullable Path checkpoint;

  private Iterable<? extends Example<?>> unlabelled;
  private Provenance origin;
  private @Nullable List<Example<Regressor>> labelled;

  /** For OLCUT, which sets the fields and then calls {@link #postConfig}. */
  @SuppressWarnings("NullAway.Init")
  private LabelledSource() {}

  static LabelledSource of(
      MeasureSpace space,
      DistanceTarget target,
      Iterable<? extends Example<?>> unlabelled,
      Provenance origin) {
    LabelledSource result = new LabelledSource();
    result.space = space;
    result.target = target;
    result.unlabelled = unlabelled;
    result.origin = origin;
    result.checkpoint = target.checkpoint();
    return result;
  }

  static LabelledSource of(MeasureSpace space, DistanceTarget target, DataSource<?> source) {
    return of(space, target, source, source.getProvenance());
  }

  static LabelledSource of(MeasureSpace space, DistanceTarget target, List<Measure> measures) {
    List<Measure> indexed = List.copyOf(measures);
    List<Example<Regressor>> examples =
        Parallel.map(
            indexed.size(), i -> Checks.at("measure", i, () -> space.example(indexed.get(i))));
    return of(space, target, examples, Datasets.provenance(measures));
  }

  @Override
  public void postConfig() {
    unlabelled = source;
    origin = source.getProvenance();
  }

  @Override
  public synchronized Iterator<Example<Regressor>> iterator() {
    if (labelled == null) {
      labelled = labelAll();
    }
    // Tribuo transforms examples in place, which must not reach a later iteration.
    return labelled.stream().map(Example::copy).iterator();
  }

  private List<Example<Regressor>> labelAll() {
    target.checkSpace(space);
    Layout.of(space).checkSource(origin);
    List<Example<?>> examples = new ArrayList<>();
    unlabelled.forEach(examples::add);
    // A bad example is reported before any time goes into solving.
    Parallel.forEach(examples.size(), i -> Datasets.check(space, examples.get(i), i));
    if (checkpoint == null) {
      return labelAll(examples, target::labels);
    }
    try (Checkpoint file = Checkpoint.open(checkpoint)) {
      return labelAll(examples, (measure, name) -> file.labels(target, measure, name));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot use the checkpoint " + checkpoint, e);
    }
  }

  private interface Solver {
    DistanceTarget.Labels labels(Measure measure, String output);
  }

  private List<Example<Regressor>> labelAll(List<Example<?>> examples, Solver solver) {
    Progress progress = new Progress(target.listener(), "labelling", examples.size());
    return Parallel.map(
        examples.size(),
        i -> {
          Example<Regressor> example =
              Checks.at("example", i, () -> label(examples.get(i), solver));
          progress.step();
          return example;
        });
  }

  private Example<Regressor> label(Example<?> original, Solver solver) {
    Measure measure = space.measure(original);
    List<String> names = target.names();
    List<DistanceTarget.Labels> labels =
        names.stream().map(name -> solver.labels(measure, name)).toList();
    double[] values = labels.stream().mapToDouble(DistanceTarget.Labels::value).toArray();
    Example<Regressor> example =
        new ArrayExample<>(
            new Regressor(names.toArray(String[]::new), values), original, original.getWeight());
    original
        .getMetadata()
        .forEach((key, value) -> {
          if (!key.startsWith(GradientLabel.KEY_PREFIX)) {
            example.setMetadataValue(key, value);
          }
        });
    for (int output = 0; output < names.size(); output++) {
      String name = names.get(output);
      labels.get(output).gradient().ifPresent(label -> label.attachTo(example, name));
    }
    return example;
  }

  @Override
  public OutputFactory<Regressor> getOutputFactory() {
    return new RegressionFactory();
  }

  @Override
  public DataSourceProvenance getProvenance() {
    return new LabelledSourceProvenance(space, target, origin);
  }

  @Override
  public String toString() {
    return space + " labelled by the " + target;
  }
}
