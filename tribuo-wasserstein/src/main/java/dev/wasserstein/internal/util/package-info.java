/** Argument checks, parallel loops, sorting and atomic file writes. */
@NullMarked
package dev.wasserstein.internal.util;

import org.jspecify.annotations.NullMarked;
