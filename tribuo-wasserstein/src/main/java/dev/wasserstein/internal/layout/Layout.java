package dev.wasserstein.internal.layout;

import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.tribuo.Example;
import org.tribuo.FeatureMap;
import org.tribuo.MutableFeatureMap;
import org.tribuo.Output;

/** How the measures of one {@link MeasureSpace} are stored in Tribuo examples. Thread-safe. */
public sealed interface Layout permits HistogramLayout, CloudLayout {
  /** Returns a layout for a space. It takes time in proportion to the number of bins. */
  static Layout of(MeasureSpace space) {
    return of(
        space.rawSupport(),
        space.dimension(),
        space.columnNames(),
        space.axisTransforms(),
        space.covariateNames());
  }

  /** Returns the layout of histograms if there is a support, and otherwise that of clouds. */
  static Layout of(
      Optional<Support> rawSupport,
      int dimension,
      List<String> columns,
      List<AxisTransform> transforms,
      List<String> covariateNames) {
    Covariates covariates = new Covariates(covariateNames);
    Layout layout =
        rawSupport.isPresent()
            ? new HistogramLayout(rawSupport.get(), columns, transforms, covariates)
            : new CloudLayout(dimension, transforms, covariates);
    covariates.checkDistinctFrom(layout.listMeasureFeatures(new MutableFeatureMap()));
    return layout;
  }

  Covariates covariates();

  /** Returns the size of the support, or zero for clouds. */
  default int countBins() {
    return 0;
  }

  /** Returns the measure after the axis transforms. */
  Measure read(Example<?> example);

  /** Returns the measure as it was written. */
  Measure readRaw(Example<?> example);

  double logTotalMass(Example<?> example);

  /** Returns a measure of the space in transformed coordinates, whichever it is given in. */
  Measure transform(Measure measure);

  /** Returns a measure of the space in raw coordinates, whichever it is given in. */
  Measure restoreRaw(Measure measure);

  <T extends Output<T>> Example<T> write(Measure raw, T output);

  /** Rejects a measure that does not belong to the space. */
  void check(Measure measure);

  /** Rejects data that was read from a file of another shape. */
  default void checkSource(Provenance provenance) {}

  /**
   * Returns the measure's feature names, spelled as in {@code seen}; for histograms, in support
   * order.
   */
  List<String> listMeasureFeatures(FeatureMap seen);

  /** Returns the name of each bin or axis, as users know it. */
  default List<String> listInputNames(FeatureMap seen) {
    return listMeasureFeatures(seen);
  }

  /** Returns the measure's feature names, and then those of the named covariates. */
  default List<String> listFeatures(FeatureMap seen) {
    return Stream.concat(listMeasureFeatures(seen).stream(), covariates().names(seen).stream())
        .toList();
  }
}
