/** Exact nearest-neighbour search, and learned distances between any two measures. */
@NullMarked
package dev.wasserstein.search;

import org.jspecify.annotations.NullMarked;
