package dev.wasserstein.internal.cylinder;

import dev.wasserstein.measure.Measure;

/** The argument of a {@link CylinderFunction}: a measure, and any covariates in their own units. */
@SuppressWarnings("ArrayRecordComponent")
public record Input(Measure measure, double[] covariates) {}
