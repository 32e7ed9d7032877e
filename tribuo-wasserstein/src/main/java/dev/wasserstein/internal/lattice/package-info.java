/** Smoothed distances in up to three dimensions, on a lattice. */
@NullMarked
package dev.wasserstein.internal.lattice;

import org.jspecify.annotations.NullMarked;
