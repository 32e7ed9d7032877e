/** The maximum of Kantorovich potentials. */
@NullMarked
package dev.wasserstein.internal.potential;

import org.jspecify.annotations.NullMarked;
