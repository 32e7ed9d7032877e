package dev.wasserstein.search;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.provenance.ConfiguredObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.impl.ConfiguredObjectProvenanceImpl;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.protos.WassersteinDistanceProto;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Wasserstein;
import java.io.Serial;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tribuo.FeatureMap;
import org.tribuo.MutableFeatureMap;
import org.tribuo.math.distance.Distance;
import org.tribuo.math.la.SGDVector;
import org.tribuo.math.la.VectorTuple;
import org.tribuo.math.protos.DistanceProto;
import org.tribuo.protos.ProtoUtil;

/**
 * The exact W<sub>p</sub> between histograms, as a distance for Tribuo's algorithms. Immutable and
 * thread-safe.
 *
 * <p>Tribuo passes vectors that are indexed by the data set's feature map, so that map must have
 * exactly one feature for each bin: build the data set with {@link MeasureSpace#dataset}. The atoms
 * of a cloud are not features; use a {@link WassersteinIndex}, or {@link
 * PairwiseDistanceModel#embedDataset} with Tribuo's Euclidean distance.
 */
public final class WassersteinDistance implements Distance {
  @Serial private static final long serialVersionUID = 1L;
  private static final int VERSION = 0;

  @Config(mandatory = true, description = "The space of the histograms.")
  @SuppressWarnings("serial") // Written through SerialForm.
  private MeasureSpace space;

  @Config(mandatory = true, description = "The order p, at least 1.")
  private double order;

  @Config(
      description =
          "Each bin's feature name as the data set spells it. The default is the space's own.")
  private String[] featureNames = {};

  /** The bin of each feature ID. Tribuo numbers features in the order of their names. */
  private transient int[] bins;

  private transient Wasserstein solver;

  /** For OLCUT, which sets the fields and then calls {@link #postConfig}. */
  @SuppressWarnings("NullAway.Init")
  private WassersteinDistance() {}

  /**
   * Creates the distance of order {@code p}.
   *
   * @throws IllegalArgumentException if the space has clouds or covariates, or column names such as
   *     F1 and F10, whose order depends on the data source; for those, pass the feature map
   */
  public WassersteinDistance(MeasureSpace space, double p) {
    this(space, p, new String[0]);
  }

  /**
   * Creates the distance for a data set with the given feature map, which may spell the space's
   * columns as {@code name@value}.
   */
  public WassersteinDistance(MeasureSpace space, double p, FeatureMap features) {
    this(space, p, Layout.of(space).listMeasureFeatures(features).toArray(String[]::new));
  }

  private WassersteinDistance(MeasureSpace space, double p, String[] featureNames) {
    this.space = space;
    this.order = p;
    this.featureNames = featureNames;
    postConfig();
  }

  @Override
  public void postConfig() {
    solver = Wasserstein.order(order);
    require(
        space.support().isPresent(),
        "Tribuo's vectors cannot hold the atoms of clouds; use WassersteinIndex, or PairwiseDistanceModel.embedDataset");
    require(
        space.covariateNames().isEmpty(),
        "a distance between histograms takes no covariates, but the space has %s",
        space.covariateNames());
    Layout layout = Layout.of(space);
    List<String> names =
        featureNames.length > 0
            ? List.of(featureNames)
            : layout.listMeasureFeatures(new MutableFeatureMap());
    require(
        names.size() == layout.countBins(),
        "featureNames has %d names for %d bins",
        names.size(),
        layout.countBins());
    bins =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(Comparator.comparing(names::get))
            .mapToInt(Integer::intValue)
            .toArray();
    for (int id = 1; id < bins.length && featureNames.length == 0; id++) {
      String previous = names.get(bins[id - 1]);
      String name = names.get(bins[id]);
      if ((previous + "@value").compareTo(name + "@value") > 0) {
        throw createIllegalArgument(
            "the order of the features '%s' and '%s' depends on the data source; pass the data set's feature map, or set featureNames",
            previous, name);
      }
    }
  }

  /** Returns the order p. */
  public double order() {
    return order;
  }

  /**
   * Returns W<sub>p</sub>.
   *
   * @throws IllegalArgumentException if a vector's size differs from the number of bins, or its
   *     values are not valid masses
   */
  @Override
  public double computeDistance(SGDVector first, SGDVector second) {
    return solver.solve(toMeasure(first), toMeasure(second)).distance();
  }

  Measure toMeasure(SGDVector vector) {
    if (vector.size() != bins.length) {
      throw createIllegalArgument(
          "a vector of size %d does not cover the support of %d bins; build the data set with MeasureSpace.dataset",
          vector.size(), bins.length);
    }
    double[] masses = new double[bins.length];
    for (VectorTuple entry : vector) {
      masses[bins[entry.index]] = entry.value;
    }
    return Measure.on(space.support().orElseThrow(), masses);
  }

  WassersteinDistanceProto toProto() {
    return WassersteinDistanceProto.newBuilder()
        .setSpace(SpaceCodec.write(space))
        .setOrder(order)
        .addAllFeatureNames(List.of(featureNames))
        .build();
  }

  @Override
  public DistanceProto serialize() {
    return DistanceProto.newBuilder()
        .setVersion(VERSION)
        .setClassName(getClass().getName())
        .setSerializedData(Any.pack(toProto()))
        .build();
  }

  /** Reads the saved form; Tribuo calls this. */
  public static WassersteinDistance deserializeFromProto(int version, String className, Any message)
      throws InvalidProtocolBufferException {
    require(
        version == VERSION,
        "%s has format version %d, and this release reads version %d",
        className,
        version,
        VERSION);
    WassersteinDistanceProto proto = message.unpack(WassersteinDistanceProto.class);
    return new WassersteinDistance(
        SpaceCodec.read(proto.getSpace()),
        proto.getOrder(),
        proto.getFeatureNamesList().toArray(String[]::new));
  }

  @Serial
  private Object writeReplace() {
    return new SerialForm(serialize());
  }

  /** Stands in under Java serialization, which thereby uses the versioned form too. */
  private record SerialForm(DistanceProto proto) implements Serializable {
    private Object readResolve() {
      return ProtoUtil.deserialize(proto);
    }
  }

  @Override
  public ConfiguredObjectProvenance getProvenance() {
    return new ConfiguredObjectProvenanceImpl(this, "Distance");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WassersteinDistance that && toProto().equals(that.toProto());
  }

  @Override
  public int hashCode() {
    return toProto().hashCode();
  }

  @Override
  public String toString() {
    return "Wasserstein distance of order " + order + " between " + space;
  }
}
