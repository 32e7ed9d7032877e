package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.config.Configurable;
import com.oracle.labs.mlrg.olcut.provenance.ConfiguredObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.Provenancable;
import com.oracle.labs.mlrg.olcut.provenance.impl.ConfiguredObjectProvenanceImpl;
import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.layout.HistogramLayout;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.protos.SupportProto;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tribuo.DataSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Output;
import org.tribuo.anomaly.AnomalyFactory;
import org.tribuo.anomaly.Event;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * Says how a Tribuo {@link Example} is read as a measure: as a histogram on a fixed support, or as
 * a point cloud. Immutable and thread-safe.
 *
 * <p>No mass is dropped. A feature that is not on the support, a negative or non-finite value, and
 * a total of zero are each an {@link IllegalArgumentException}.
 */
public final class MeasureSpace implements Configurable, Provenancable<ConfiguredObjectProvenance> {

  /** The name of an output that was given none, as in Tribuo's own loaders. */
  public static final String DEFAULT_OUTPUT = "DIM-0";

  private static final String LINEAR = "identity";

  @Config(description = "For histograms on a grid: the number of bins on each axis.")
  private int[] shape = {};

  @Config(description = "For a grid: the distance between bins on each axis. The default is 1.")
  private double[] spacing = {};

  @Config(description = "For a grid: the position of the first bin. The default is 0.")
  private double[] origin = {};

  @Config(description = "For histograms on a line: the increasing edges of the bins.")
  private double[] edges = {};

  @Config(description = "For edges: the scale of the line; identity, log or arcsinh(cofactor).")
  private String edgeScale = LINEAR;

  @Config(description = "For histograms on other supports: the bins' positions, encoded as text.")
  private String bins = "";

  @Config(description = "For histograms: each bin's feature name. The default is its padded index.")
  private List<String> columns = List.of();

  @Config(description = "For point clouds: the number of coordinates of a point.")
  private int cloudDimension;

  @Config(description = "The names of features that are extra scalar inputs beside the measure.")
  private List<String> covariates = List.of();

  @Config(description = "True if the logarithm of the total mass is an extra input.")
  private boolean totalMass;

  @Config(description = "For each axis, or once for all: identity, log or arcsinh(cofactor).")
  private List<String> axisTransforms = List.of();

  private Layout layout;
  private @Nullable Support rawSupport;

  private List<AxisTransform> transforms;

  /** For OLCUT, which sets the fields and then calls {@link #postConfig}. */
  @SuppressWarnings("NullAway.Init")
  private MeasureSpace() {}

  /** Returns histograms whose features are named by index, as Tribuo's IDX source names them. */
  public static MeasureSpace histograms(Support support) {
    return histograms(support, List.of());
  }

  /**
   * Returns histograms with one named column for each point of the support. The spelling {@code
   * name@value} of Tribuo's {@code CSVDataSource} is read too.
   */
  public static MeasureSpace histograms(Support support, List<String> columnNames) {
    HistogramLayout.checkSize(support);
    MeasureSpace space = new MeasureSpace();
    space.columns = List.copyOf(columnNames);
    if (support instanceof Grid grid) {
      space.shape = grid.shape();
      space.spacing = IntStream.range(0, grid.dimension()).mapToDouble(grid::spacing).toArray();
      space.origin = grid.point(0);
    } else {
      space.bins = Protos.text(MeasureCodec.toProto(support));
    }
    space.arrange(Optional.of(support));
    return space;
  }

  /** Returns weighted clouds of any size whose points have {@code dimension} coordinates. */
  public static MeasureSpace pointClouds(int dimension) {
    MeasureSpace space = new MeasureSpace();
    space.cloudDimension = Checks.atLeast("the dimension", dimension, 1);
    space.arrange(Optional.empty());
    return space;
  }

  /**
   * Returns this space with the named features of each example as extra scalar inputs, in place of
   * any earlier ones. A missing or non-finite covariate is an error, never zero.
   */
  public MeasureSpace withCovariates(List<String> names) {
    return with(names, totalMass, axisTransforms);
  }

  /**
   * Returns this space with a categorical covariate added: one indicator, named {@code column ==
   * level}, for each level. A {@link FileSource} fills them from the column, and rejects other
   * levels.
   */
  public MeasureSpace withCategories(String column, List<String> levels) {
    return withCovariates(CovariateColumns.appendCategories(covariates, column, levels));
  }

  /**
   * Returns this space with a covariate that may be missing in files. A {@link FileSource} then
   * imputes {@code value}, and sets the added indicator {@code isMissing(column, value)} to 1.
   */
  public MeasureSpace withImputation(String column, double value) {
    return withCovariates(CovariateColumns.appendImputation(covariates, column, value));
  }

  /** Returns this space with the logarithm of each example's total mass as an extra input. */
  public MeasureSpace withTotalMass() {
    return with(covariates, true, axisTransforms);
  }

  /**
   * Returns this space with one transform for each axis, or one for all, in place of any earlier
   * ones. Examples hold raw coordinates; {@link #measure} and {@link #support} give transformed
   * ones.
   */
  public MeasureSpace withAxisTransforms(AxisTransform... transforms) {
    return with(covariates, totalMass, Stream.of(transforms).map(AxisTransform::toString).toList());
  }

  private MeasureSpace with(List<String> names, boolean total, List<String> transformTexts) {
    MeasureSpace copy = new MeasureSpace();
    copy.shape = shape;
    copy.spacing = spacing;
    copy.origin = origin;
    copy.bins = bins;
    copy.edges = edges;
    copy.edgeScale = edgeScale;
    copy.columns = columns;
    copy.cloudDimension = cloudDimension;
    copy.covariates = List.copyOf(names);
    copy.totalMass = total;
    copy.axisTransforms = List.copyOf(transformTexts);
    copy.arrange(rawSupport());
    return copy;
  }

  @Override
  public void postConfig() {
    require(
        IntStream.of(shape.length, bins.length(), edges.length, cloudDimension)
                .filter(n -> n > 0)
                .count()
            == 1,
        "a MeasureSpace needs exactly one of shape, edges, bins and cloudDimension");
    require(
        shape.length > 0 || spacing.length + origin.length == 0, "spacing and origin need a shape");
    require(edges.length > 0 || edgeScale.equals(LINEAR), "edgeScale needs edges");
    require(cloudDimension == 0 || columns.isEmpty(), "only histograms have columns");
    arrange(cloudDimension > 0 ? Optional.empty() : Optional.of(configuredSupport()));
  }

  private Support configuredSupport() {
    if (edges.length > 0) {
      return Support.ofEdges(edges, AxisTransform.parse(edgeScale));
    }
    if (shape.length == 0) {
      return MeasureCodec.support(Protos.parse(bins, SupportProto.parser(), "support"));
    }
    Grid grid = spacing.length == 0 ? Grid.of(shape) : Grid.of(shape).withSpacing(spacing);
    return origin.length == 0 ? grid : grid.withOrigin(origin);
  }

  private void arrange(Optional<Support> raw) {
    int axes = raw.map(Support::dimension).orElse(cloudDimension);
    List<AxisTransform> given = axisTransforms.stream().map(AxisTransform::parse).toList();
    require(
        given.size() <= 1 || given.size() == axes,
        "there are %d transforms for %d axes; give one for each, or one for all",
        given.size(),
        axes);
    if (given.stream().allMatch(AxisTransform.identity()::equals)) {
      transforms = List.of();
    } else {
      transforms = given.size() == 1 ? Collections.nCopies(axes, given.get(0)) : given;
    }
    layout = Layout.of(raw, axes, columns, transforms, covariates);
    rawSupport = raw.orElse(null);
  }

  /** Returns the histograms' support after any axis transforms, or nothing for point clouds. */
  public Optional<Support> support() {
    return layout instanceof HistogramLayout histograms
        ? Optional.of(histograms.support())
        : Optional.empty();
  }

  /** Returns the histograms' support before any axis transforms, or nothing for point clouds. */
  public Optional<Support> rawSupport() {
    return Optional.ofNullable(rawSupport);
  }

  /** Returns one transform for each axis, or an empty list if no axis is transformed. */
  public List<AxisTransform> axisTransforms() {
    return transforms;
  }

  /** Returns the names of the covariates, without the total mass. */
  public List<String> covariateNames() {
    return layout.covariates().names();
  }

  /** Returns true if the logarithm of the total mass is an input. */
  public boolean hasTotalMass() {
    return totalMass;
  }

  /** Returns the number of values that {@link #covariates(Example)} returns. */
  public int covariateCount() {
    return covariates.size() + (totalMass ? 1 : 0);
  }

  /** Returns the number of coordinates of a point. */
  public int dimension() {
    return support().map(Support::dimension).orElse(cloudDimension);
  }

  /** Returns the measure if it belongs to this space, and throws otherwise. */
  public Measure check(Measure measure) {
    layout.check(measure);
    return measure;
  }

  /**
   * Returns a measure of this space after the axis transforms. One that has been through them is
   * returned as it is.
   */
  public Measure transform(Measure measure) {
    return layout.transform(check(measure));
  }

  /**
   * Declares that a measure was built in this space's transformed coordinates. Every method takes
   * any other measure as raw.
   */
  public Measure markTransformed(Measure measure) {
    return measure.movedTo(measure.support().markTransformed(transforms));
  }

  /** Reads an example as a measure, after any axis transforms. Its output plays no part. */
  public Measure measure(Example<?> example) {
    return layout.read(example);
  }

  /** Reads an example as a measure in raw coordinates: the inverse of {@link #example}. */
  public Measure rawMeasure(Example<?> example) {
    return layout.readRaw(example);
  }

  /**
   * Returns the {@linkplain #covariateNames named covariates} in order, and then the natural
   * logarithm of the total mass if that is an input.
   */
  public double[] covariates(Example<?> example) {
    double[] values = new double[covariateCount()];
    layout.covariates().read(example, values);
    if (totalMass) {
      values[covariates.size()] = layout.logTotalMass(example);
    }
    return values;
  }

  /** Returns the same for a bare measure, and throws if the space has named covariates. */
  public double[] covariates(Measure measure) {
    if (!covariates.isEmpty()) {
      throw Checks.createIllegalArgument(
          "the model needs the covariates %s; give it an example", covariates);
    }
    return totalMass ? new double[] {measure.logTotalMass()} : new double[0];
  }

  /** Returns an unlabelled example, for prediction. */
  public Example<Regressor> example(Measure measure) {
    return example(measure, RegressionFactory.UNKNOWN_REGRESSOR);
  }

  /** Returns an example with the given output. */
  public <T extends Output<T>> Example<T> example(Measure measure, T output) {
    return example(measure, new double[0], output);
  }

  /** Returns an example of a measure, with one value for each named covariate. */
  public <T extends Output<T>> Example<T> example(Measure measure, double[] covariates, T output) {
    Example<T> example = layout.write(layout.restoreRaw(check(measure)), output);
    layout.covariates().write(covariates, example);
    return example;
  }

  /** Returns a data set with one output, {@link #DEFAULT_OUTPUT}. */
  public Dataset<Regressor> dataset(List<Measure> measures, double[] targets) {
    return dataset(measures, Map.of(DEFAULT_OUTPUT, targets));
  }

  /** Returns a data set with named outputs, each with one value for each measure. */
  public Dataset<Regressor> dataset(List<Measure> measures, Map<String, double[]> targets) {
    return Datasets.of(this, measures, targets);
  }

  /**
   * Returns the source's examples, each checked. Unlike {@code new MutableDataset<>(source)}, the
   * feature map covers the whole support, which Tribuo's export of ensembles needs.
   */
  public <T extends Output<T>> Dataset<T> dataset(DataSource<T> source) {
    layout.checkSource(source.getProvenance());
    return Datasets.of(this, source, source.getProvenance(), source.getOutputFactory());
  }

  /** Returns the histograms' column names, which is empty if they are named by index. */
  public List<String> columnNames() {
    return columns;
  }

  @Override
  public ConfiguredObjectProvenance getProvenance() {
    return new ConfiguredObjectProvenanceImpl(this, "MeasureSpace");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MeasureSpace that
        && SpaceCodec.write(this).equals(SpaceCodec.write(that));
  }

  @Override
  public int hashCode() {
    return SpaceCodec.write(this).hashCode();
  }

  @Override
  public String toString() {
    return support()
        .map(support -> "histograms on " + support)
        .orElse("point clouds of dimension " + cloudDimension);
  }

  /** Returns a data set of classes, with one class name for each measure. */
  public Dataset<Label> classificationDataset(List<Measure> measures, List<String> classNames) {
    require(
        measures.size() == classNames.size(),
        "there are %d class names for %d measures",
        classNames.size(),
        measures.size());
    List<String> names = List.copyOf(classNames);
    return Datasets.of(this, measures, index -> new Label(names.get(index)), new LabelFactory());
  }

  /** Returns a data set of ordinary events, for anomaly detection. */
  public Dataset<Event> anomalyDataset(List<Measure> measures) {
    return Datasets.of(this, measures, _ -> AnomalyFactory.EXPECTED_EVENT, new AnomalyFactory());
  }
}
