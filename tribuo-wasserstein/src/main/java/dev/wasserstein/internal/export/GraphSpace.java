package dev.wasserstein.internal.export;

import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Support;
import java.util.List;
import java.util.Optional;

/**
 * What a graph needs to know of a space.
 *
 * @param support the histograms' support after the axis transforms, or nothing for clouds
 * @param bins the bin of each input column
 * @param transforms one for each axis of a cloud, or none
 */
@SuppressWarnings("ArrayRecordComponent")
public record GraphSpace(
    Optional<Support> support,
    int[] bins,
    int dimension,
    List<AxisTransform> transforms,
    int covariateCount) {}
