/** Exact transport by the network simplex method. */
@NullMarked
package dev.wasserstein.internal.simplex;

import org.jspecify.annotations.NullMarked;
