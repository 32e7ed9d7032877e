package dev.wasserstein.internal.layout;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.Example;
import org.tribuo.FeatureMap;
import org.tribuo.Output;
import org.tribuo.impl.ArrayExample;

/**
 * A point cloud as example metadata. The features are summaries, which give other trainers a fair
 * baseline; ours never read them.
 *
 * @param transforms one for each axis, or none
 */
public record CloudLayout(int dimension, List<AxisTransform> transforms, Covariates covariates)
    implements Layout {
  @Override
  public Measure read(Example<?> example) {
    return cloud(example).transformed(transforms);
  }

  @Override
  public Measure readRaw(Example<?> example) {
    return cloud(example).measure();
  }

  @Override
  public double logTotalMass(Example<?> example) {
    return readRaw(example).logTotalMass();
  }

  private StoredCloud cloud(Example<?> example) {
    StoredCloud cloud =
        example
            .getMetadataValue(StoredCloud.KEY)
            .map(StoredCloud::of)
            .orElseThrow(() ->
                createIllegalArgument(
                    "it holds no point cloud; build it with MeasureSpace.example"));
    check(cloud.measure());
    return cloud;
  }

  @Override
  public <T extends Output<T>> Example<T> write(Measure raw, T output) {
    StoredCloud cloud = new StoredCloud(raw);
    Measure measure = cloud.transformed(transforms);
    double[] values =
        Stream.of(new double[] {measure.logTotalMass()}, measure.mean(), measure.spread())
            .flatMapToDouble(DoubleStream::of)
            .toArray();
    return new ArrayExample<>(
        output, names().toArray(String[]::new), values, Map.of(StoredCloud.KEY, cloud));
  }

  @Override
  public Measure transform(Measure measure) {
    return measure.support().axisTransforms().equals(transforms)
        ? measure
        : measure.movedTo(AxisTransform.apply(transforms, measure.support()));
  }

  @Override
  public Measure restoreRaw(Measure measure) {
    if (measure.support().axisTransforms().isEmpty()) {
      return measure;
    }
    double[] coordinates = measure.support().coordinates();
    Arrays.setAll(coordinates, i -> transforms.get(i % dimension).invert(coordinates[i]));
    return measure.movedTo(Support.of(coordinates, dimension));
  }

  @Override
  public void check(Measure measure) {
    if (measure.dimension() != dimension) {
      throw createIllegalArgument(
          "dimensions differ: the cloud has %d, but the space has %d",
          measure.dimension(), dimension);
    }
    List<AxisTransform> applied = measure.support().axisTransforms();
    if (!applied.isEmpty() && !applied.equals(transforms)) {
      throw createIllegalArgument(
          "coordinates differ: the cloud went through the axis transforms %s, but the space has %s",
          applied, transforms);
    }
  }

  @Override
  public List<String> listMeasureFeatures(FeatureMap seen) {
    return names();
  }

  private List<String> names() {
    Stream<String> moments =
        Stream.of("mean-", "spread-")
            .flatMap(moment -> IntStream.range(0, dimension).mapToObj(axis -> moment + axis));
    return Stream.concat(Stream.of("log-mass"), moments).toList();
  }

  @Override
  public List<String> listInputNames(FeatureMap seen) {
    return IntStream.range(0, dimension).mapToObj(axis -> "axis " + axis).toList();
  }
}
