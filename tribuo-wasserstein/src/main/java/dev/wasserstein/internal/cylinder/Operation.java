package dev.wasserstein.internal.cylinder;

/** What one node of an {@link Expression} computes. */
public sealed interface Operation permits Leaf, Operator {}
