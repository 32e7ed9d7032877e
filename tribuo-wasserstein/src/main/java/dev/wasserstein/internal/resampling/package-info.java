/** Permutation and bootstrap resampling. */
@NullMarked
package dev.wasserstein.internal.resampling;

import org.jspecify.annotations.NullMarked;
