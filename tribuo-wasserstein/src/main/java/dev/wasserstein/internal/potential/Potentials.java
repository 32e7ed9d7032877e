package dev.wasserstein.internal.potential;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.CTransforms;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.cylinder.Table;
import dev.wasserstein.internal.cylinder.TestFunctions;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.transport.Wasserstein;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/**
 * The training measures' potentials as test functions. Each is shifted so that its integral is a
 * lower bound on the cost, and is exact at its own measure, in units of the mean cost.
 */
public final class Potentials {
  private static final int DEFAULT_BUDGET = 1024;

  /** Operations for one cloud under the default budget: about a millisecond. */
  private static final long CLOUD_WORK = 1 << 22;

  private static final long MAX_VALUES = 1 << 28;

  /** Outputs read from a file with six digits still count as the target's values. */
  private static final double TOLERANCE = 1e-5;

  /** Lowering a potential keeps the bound, and keeps a far empty bin finite as a float. */
  private static final double CEILING = 1e20;

  private final TrainingSet data;
  private final DistanceTarget target;
  private final ProgressListener listener;
  private final GradientLabel[][] labels;
  private final List<Measure> references;
  private final double unit;
  private final int largestMeasure;

  public Potentials(TrainingSet data, DistanceTarget target, ProgressListener listener) {
    List<String> names = target.names();
    require(
        names.equals(data.targets().names()) || (names.size() == 1 && data.targets().width() == 1),
        "the data set's outputs are %s, but the target's are %s",
        data.targets().names(),
        names);
    this.data = data;
    this.target = target;
    this.listener = listener;
    this.labels = new GradientLabel[data.inputs().size()][names.size()];
    this.references = names.stream().map(name -> target.reference(name).occupied()).toList();
    double meanCost =
        IntStream.range(0, names.size())
            .mapToObj(data::streamTargets)
            .flatMapToDouble(values -> values)
            .map(value -> cost(Math.abs(value)))
            .average()
            .orElseThrow();
    this.unit = meanCost > 0 ? meanCost : 1;
    this.largestMeasure =
        data.inputs()
            .space()
            .support()
            .map(Support::size)
            .orElseGet(() ->
                IntStream.of(data.rows())
                    .map(row -> data.inputs().getMeasure(row).size())
                    .max()
                    .orElseThrow());
  }

  public static void check(MeasureSpace space, DistanceTarget target) {
    require(
        target.isPlain(),
        "potentials bound only plain costs, not the %s; use a NetworkTrainer",
        target);
    require(
        space.covariateCount() == 0,
        "a transport cost depends on no covariates, but the space has some");
    target.checkSpace(space);
  }

  private double cost(double value) {
    return target.isDistance() ? Math.pow(value, target.order()) : value;
  }

  /** Returns an example's cost in the units of the test functions. */
  double scaledCost(int row, int output) {
    return cost(data.targets().get(row, output)) / unit;
  }

  public Link link() {
    return new Link(0, unit, 0, Double.POSITIVE_INFINITY, target.isDistance() ? target.order() : 1);
  }

  private boolean clouds() {
    return data.inputs().space().support().isEmpty();
  }

  private int valuesPerPotential() {
    return clouds()
        ? references.stream().mapToInt(Measure::size).max().orElseThrow()
        : largestMeasure;
  }

  /** Returns the time of one integral, in multiplications of a matrix product. */
  long workPerIntegral() {
    return clouds() ? 16L * largestMeasure * valuesPerPotential() : largestMeasure;
  }

  public int defaultBudget() {
    long affordable =
        clouds() ? CLOUD_WORK / ((long) largestMeasure * valuesPerPotential()) : DEFAULT_BUDGET;
    return Math.clamp(affordable, 16, DEFAULT_BUDGET);
  }

  public void checkSize(int count) {
    require(
        (long) count * references.size() * valuesPerPotential() <= MAX_VALUES,
        "%d potentials of %d values for each of %d outputs exceed the limit of %d values; lower the budget",
        count,
        valuesPerPotential(),
        references.size(),
        MAX_VALUES);
  }

  /** Finds or solves for the potentials of the given rows, and checks their outputs. */
  public void prepare(int[] rows) {
    Progress progress = new Progress(listener, "collecting potentials", rows.length);
    List<String> names = target.names();
    Parallel.forEach(
        rows.length,
        i -> {
          Measure measure = data.inputs().getMeasure(rows[i]);
          for (int output = 0; output < names.size(); output++) {
            String name = names.get(output);
            GradientLabel carried = data.targets().findGradientLabel(rows[i], output);
            GradientLabel label =
                carried != null && carried.target().equals(target.identities().get(output))
                    ? carried
                    : target.solve(measure, name);
            double given = data.targets().get(rows[i], output);
            require(
                Math.abs(given - label.value())
                    <= TOLERANCE * Math.max(label.value(), link().apply(1)),
                "example %d: its output '%s' is %s, but the target (%s) is %s there; label the data with this target",
                rows[i],
                data.targets().names().get(output),
                given,
                target,
                label.value());
            labels[rows[i]][output] = label;
          }
          progress.step();
        });
  }

  /**
   * Returns the potentials of prepared rows: {@code rows[i]} for output {@code firstOutput + i}.
   */
  public TestFunctions functions(int firstOutput, int[]... rows) {
    int count = rows[0].length;
    if (!clouds()) {
      return new Table(
          data.inputs().space().support().orElseThrow(),
          columns(
              largestMeasure,
              rows.length * count,
              k -> potential(rows[k / count][k % count], firstOutput + k / count)));
    }
    double[] scale = new double[data.inputs().space().dimension()];
    Arrays.fill(scale, Math.pow(unit, 1 / target.order()));
    Scaler scaler = Scaler.of(references.get(firstOutput).mean(), scale);
    List<CTransforms.Reference> transforms = new ArrayList<>();
    for (int[] chosen : rows) {
      int output = firstOutput + transforms.size();
      Support support = references.get(output).support();
      FMatrixRMaj atoms = new FMatrixRMaj(support.size(), scale.length);
      IntStream.range(0, atoms.numRows)
          .forEach(atom -> scaler.standardizePoint(support, atom, atoms.data, atom * scale.length));
      transforms.add(
          new CTransforms.Reference(
              atoms, columns(atoms.numRows, count, k -> referencePotential(chosen[k], output))));
    }
    return new CTransforms(scaler, target.order(), transforms);
  }

  private FMatrixRMaj columns(int length, int count, IntFunction<double[]> column) {
    FMatrixRMaj matrix = new FMatrixRMaj(length, count);
    Parallel.forBlocks(
        count,
        16,
        (from, to) -> {
          for (int k = from; k < to; k++) {
            double[] values = column.apply(k);
            for (int i = 0; i < length; i++) {
              matrix.unsafe_set(i, k, (float) Math.min(CEILING, values[i] / unit));
            }
          }
        });
    return matrix;
  }

  /** The tangent of the cost; for a distance, this undoes the chain rule in the label. */
  private double[] potential(int row, int output) {
    GradientLabel label = labels[row][output];
    double cost = cost(label.value());
    double slope =
        target.isDistance() ? target.order() * Math.pow(label.value(), target.order() - 1) : 1;
    double[] potential = label.firstVariation();
    Arrays.setAll(potential, i -> cost + slope * potential[i]);
    return potential;
  }

  private double[] referencePotential(int row, int output) {
    Measure reference = references.get(output);
    double[] potential =
        Wasserstein.order(target.order())
            .cTransform(data.inputs().getMeasure(row), potential(row, output), reference.support());
    double mean = reference.integrate(potential);
    return Arrays.stream(potential).map(value -> value - mean).toArray();
  }
}
