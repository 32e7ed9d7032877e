package dev.wasserstein.internal.nn;

import org.ejml.data.FMatrixRMaj;

/** A matrix that training modifies. A bias gets no weight decay. */
public record Parameter(FMatrixRMaj values, boolean isBias) {}
