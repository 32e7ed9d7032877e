package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.config.Configurable;
import com.oracle.labs.mlrg.olcut.provenance.ConfiguredObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.Provenancable;
import com.oracle.labs.mlrg.olcut.provenance.impl.ConfiguredObjectProvenanceImpl;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.smooth.SmoothWasserstein;
import dev.wasserstein.transport.PartialWasserstein;
import dev.wasserstein.transport.Sinkhorn;
import dev.wasserstein.transport.SlicedWasserstein;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.tribuo.DataSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * The function that maps a measure to its Wasserstein cost or distance from a reference, with one
 * named output for each reference. It labels data by exact solves on all cores, and each labelled
 * example keeps its potential as a {@link GradientLabel}. Immutable and thread-safe.
 */
public final class DistanceTarget
    implements Configurable, Provenancable<ConfiguredObjectProvenance> {
  @Config(mandatory = true, description = "The order p of the Wasserstein distance, at least 1.")
  private double order;

  @Config(description = "True for the distance W_p, false for the cost, which is its p-th power.")
  private boolean distance;

  @Config(description = "The standard deviation of the Gaussian smoothing; zero for none.")
  private double sigma;

  @Config(description = "For partial transport, the mass to move; zero for all.")
  private double transportedMass;

  @Config(description = "For unbalanced transport, the entropic regularization.")
  private double epsilon;

  @Config(
      description =
          "For unbalanced transport, the penalty on each marginal; zero for exact marginals.")
  private double marginalPenalty;

  @Config(description = "For the sliced distance, the number of directions; zero for no slicing.")
  private int directions;

  @Config(mandatory = true, description = "The name of each output.")
  private List<String> names;

  @Config(mandatory = true, description = "The reference measure of each output, encoded as text.")
  private List<String> references;

  private final Map<String, Output> outputs = new TreeMap<>();
  private ProgressListener listener = ProgressListener.NONE;
  private @Nullable Path checkpoint;

  /** False for a target from a configuration: in format 1, a transformed reference has no mark. */
  private boolean referencesAreMarked;

  /** {@code identity} tells this output's labels from those of any other function. */
  private record Output(
      Measure reference, Function<Measure, TargetSolver.Solved> solver, String identity) {}

  /** One output's value at a measure, and its gradient label if there is one. */
  public record Labels(double value, Optional<GradientLabel> gradient) {}

  /** For OLCUT, which sets the fields and then calls {@link #postConfig}. */
  private DistanceTarget() {}

  private DistanceTarget(Map<String, Measure> referencesByName, double order, boolean distance) {
    Map<String, Measure> sorted = new TreeMap<>(referencesByName);
    this.order = order;
    this.distance = distance;
    this.names = List.copyOf(sorted.keySet());
    this.references = sorted.values().stream().map(MeasureCodec::text).toList();
    this.referencesAreMarked = true;
    postConfig();
  }

  /** Returns μ ↦ W_p^p(μ, reference), with the output {@link MeasureSpace#DEFAULT_OUTPUT}. */
  public static DistanceTarget cost(Measure reference, double order) {
    return costs(Map.of(MeasureSpace.DEFAULT_OUTPUT, reference), order);
  }

  /** Returns μ ↦ W_p(μ, reference), with the output {@link MeasureSpace#DEFAULT_OUTPUT}. */
  public static DistanceTarget distance(Measure reference, double order) {
    return distances(Map.of(MeasureSpace.DEFAULT_OUTPUT, reference), order);
  }

  /** Returns the costs W_p^p to several references, one named output each. */
  public static DistanceTarget costs(Map<String, Measure> referencesByName, double order) {
    return new DistanceTarget(referencesByName, order, false);
  }

  /** Returns the distances W_p to several references, one named output each. */
  public static DistanceTarget distances(Map<String, Measure> referencesByName, double order) {
    return new DistanceTarget(referencesByName, order, true);
  }

  @Override
  public void postConfig() {
    require(!references.isEmpty(), "a DistanceTarget needs at least one reference");
    require(
        names.size() == references.size() && Set.copyOf(names).size() == names.size(),
        "each of the %d references needs a name of its own, but the names are %s",
        references.size(),
        names);
    TargetSolver solver = describeSolver();
    for (int i = 0; i < names.size(); i++) {
      Measure reference = MeasureCodec.measure(references.get(i));
      String identity =
          (distance ? "distance " : "cost ")
              + Double.toHexString(order)
              + solver.describe(Double::toHexString)
              + " "
              + MeasureCodec.fingerprint(reference);
      outputs.put(names.get(i), new Output(reference, solver.prepare(reference), identity));
    }
  }

  private TargetSolver describeSolver() {
    return new TargetSolver(order, sigma, transportedMass, epsilon, marginalPenalty, directions);
  }

  private DistanceTarget change(Consumer<DistanceTarget> setting) {
    DistanceTarget copy = withListener(listener);
    setting.accept(copy);
    copy.postConfig();
    return copy;
  }

  /**
   * Returns this target with the cost of {@link PartialWasserstein}. The space needs {@link
   * MeasureSpace#withTotalMass}.
   */
  public DistanceTarget withTransportedMass(double mass) {
    return change(copy -> copy.transportedMass = Checks.positive("transportedMass", mass));
  }

  /**
   * Returns this target with the debiased divergence of {@link Sinkhorn#withMarginalPenalty} as its
   * cost. The space needs {@link MeasureSpace#withTotalMass}.
   */
  public DistanceTarget withMarginalPenalty(double epsilon, double rho) {
    return change(copy -> {
      copy.epsilon = epsilon;
      copy.marginalPenalty = Checks.positive("rho", rho);
    });
  }

  /** Returns this target with {@link SlicedWasserstein} over a fixed set of directions. */
  public DistanceTarget withSlicing(int directionCount) {
    return change(
        copy -> copy.directions = Checks.atLeast("the number of directions", directionCount, 2));
  }

  /**
   * Returns true for the plain Wasserstein cost or distance, whose labels are Kantorovich
   * potentials.
   */
  public boolean isPlain() {
    return describeSolver().describe(Double::toString).isEmpty();
  }

  /**
   * Returns this target with W_p replaced by the Gaussian-smoothed W_p^σ; zero gives W_p back. The
   * values have the accuracy of {@link SmoothWasserstein}. Where that gives only bounds, the value
   * is their middle and the example carries no gradient label.
   */
  public DistanceTarget withSmoothing(double sigma) {
    return change(copy -> copy.sigma = sigma);
  }

  /** Returns this target with a listener that hears of each labelled measure. */
  public DistanceTarget withListener(ProgressListener listener) {
    DistanceTarget copy = new DistanceTarget();
    copy.order = order;
    copy.distance = distance;
    copy.sigma = sigma;
    copy.transportedMass = transportedMass;
    copy.epsilon = epsilon;
    copy.marginalPenalty = marginalPenalty;
    copy.directions = directions;
    copy.names = names;
    copy.references = references;
    copy.outputs.putAll(outputs);
    copy.listener = listener;
    copy.checkpoint = checkpoint;
    copy.referencesAreMarked = referencesAreMarked;
    return copy;
  }

  /**
   * Returns this target with a file to which {@code label} adds each solve as it ends. A run that
   * was interrupted or killed finds them there, and gives the data set of an unbroken run. The file
   * stays until it is deleted, and serves one run at a time.
   */
  public DistanceTarget withCheckpoint(Path file) {
    DistanceTarget copy = withListener(listener);
    copy.checkpoint = file;
    return copy;
  }

  /** Returns the order p. */
  public double order() {
    return order;
  }

  /** Returns true if the values are distances W_p, and false if they are costs W_p^p. */
  public boolean isDistance() {
    return distance;
  }

  /** Returns the standard deviation of the smoothing, which is zero for a plain target. */
  public double sigma() {
    return sigma;
  }

  /**
   * Returns true if the target is smoothed. Its first variations are then not the c-transforms of
   * potentials on the reference, so they cannot be used as such.
   */
  public boolean isSmoothed() {
    return sigma > 0;
  }

  /** Returns the outputs' names in Tribuo's order, which is text order. */
  public List<String> names() {
    return List.copyOf(outputs.keySet());
  }

  /** Returns the reference of one output. */
  public Measure reference(String name) {
    return output(name).reference;
  }

  /**
   * Solves for one output's value and first variation at a measure.
   *
   * @throws IllegalArgumentException if the target is smoothed and can only be bounded there
   */
  public GradientLabel solve(Measure measure, String name) {
    return labels(measure, name)
        .gradient()
        .orElseThrow(() ->
            Checks.createIllegalArgument(
                "the %s has bounds but no first variation at this %s", this, measure));
  }

  /** Solves like {@link #solve}, but gives the value alone where there is no first variation. */
  public Labels labels(Measure given, String name) {
    Output output = output(name);
    Measure measure = matchCoordinates(given, output.reference.support());
    TargetSolver.Solved solved =
        output.solver.apply(
            referencesAreMarked
                ? measure
                : measure.movedTo(
                    measure
                        .support()
                        .markTransformed(output.reference.support().axisTransforms())));
    double value = distance ? solved.distance() : solved.cost();
    // The chain rule for the root. At distance zero it has no slope, and zero is a subgradient.
    double slope = !distance ? 1 : value > 0 ? Math.pow(value, 1 - order) / order : 0;
    return new Labels(
        value,
        Optional.ofNullable(solved.firstVariation())
            .map(ofCost -> Arrays.stream(ofCost).map(v -> slope * v).toArray())
            .map(variation -> GradientLabel.of(measure, value, output.identity, variation)));
  }

  /** Puts a raw measure through the transforms that the reference went through. */
  private static Measure matchCoordinates(Measure measure, Support reference) {
    boolean isRaw =
        measure.support().axisTransforms().isEmpty() && !measure.support().equals(reference);
    return isRaw && !reference.axisTransforms().isEmpty()
        ? measure.movedTo(AxisTransform.apply(reference.axisTransforms(), measure.support()))
        : measure;
  }

  /**
   * Checks that every reference has the dimension and the coordinates of a space's measures.
   *
   * @throws IllegalArgumentException naming the first reference that does not
   */
  public void checkSpace(MeasureSpace space) {
    require(
        space.hasTotalMass() || !describeSolver().usesTotalMass(),
        "the %s depends on the total mass; use space.withTotalMass()",
        this);
    outputs.forEach((name, output) -> {
      Support support = output.reference.support();
      require(
          support.dimension() == space.dimension(),
          "dimensions differ: reference '%s' has %d, but the space has %d",
          name,
          support.dimension(),
          space.dimension());
      boolean isUnknown =
          !referencesAreMarked
              && support.axisTransforms().isEmpty()
              && !space.rawSupport().equals(Optional.of(support));
      require(
          isUnknown
              || support.axisTransforms().equals(space.axisTransforms())
              || space.support().equals(Optional.of(support)),
          "reference '%s' is in %s, but the space has the axis transforms %s; use space.transform(reference), or space.markTransformed(reference) if it was built in transformed coordinates",
          name,
          support.axisTransforms().isEmpty()
              ? "raw coordinates"
              : "the coordinates " + support.axisTransforms(),
          space.axisTransforms());
    });
  }

  /** Returns a short text that ties a stored value to its measure and to one output's function. */
  public String stamp(Measure measure, String name, double value) {
    return GradientLabel.stamp(measure, value, identity(name));
  }

  /** Returns the example's label for one output, if it still holds and this target made it. */
  public Optional<GradientLabel> carriedLabel(
      Example<Regressor> example, Measure measure, String name) {
    String identity = identity(name);
    return GradientLabel.find(example, measure, name)
        .filter(label -> label.target().equals(identity));
  }

  private Output output(String name) {
    Output output = outputs.get(name);
    if (output == null) {
      throw new IllegalArgumentException("there is no output '" + name + "' among " + names);
    }
    return output;
  }

  /** Labels measures. */
  public Dataset<Regressor> label(MeasureSpace space, List<Measure> measures) {
    return space.dataset(LabelledSource.of(space, this, measures));
  }

  /**
   * Labels a source's examples. They keep their features, weights and metadata, not their outputs.
   */
  public Dataset<Regressor> label(MeasureSpace space, DataSource<?> source) {
    return space.dataset(LabelledSource.of(space, this, source));
  }

  /** Labels a data set's examples, like {@link #label(MeasureSpace, DataSource)}. */
  public Dataset<Regressor> label(MeasureSpace space, Dataset<?> dataset) {
    return space.dataset(
        LabelledSource.of(space, this, dataset.getData(), dataset.getProvenance()));
  }

  /** Returns a text for each output that tells its function from any other. */
  public List<String> identities() {
    return outputs.values().stream().map(Output::identity).toList();
  }

  String identity(String name) {
    return output(name).identity;
  }

  @Nullable Path checkpoint() {
    return checkpoint;
  }

  ProgressListener listener() {
    return listener;
  }

  @Override
  public ConfiguredObjectProvenance getProvenance() {
    return new ConfiguredObjectProvenanceImpl(this, "DistanceTarget");
  }

  @Override
  public String toString() {
    return (distance ? "distance" : "cost")
        + " of order "
        + order
        + (isPlain() ? "" : " with" + describeSolver().describe(Double::toString))
        + " to "
        + names;
  }
}
