/** Penalized least squares over a span of cylinder functions. */
@NullMarked
package dev.wasserstein.internal.ridge;

import org.jspecify.annotations.NullMarked;
