package dev.wasserstein.internal.training;

/** The rows that a fit sees, and those on which it is scored. */
@SuppressWarnings("ArrayRecordComponent")
public record DataSplit(int[] training, int[] heldOut) {}
