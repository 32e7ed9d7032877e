/** Monte Carlo bounds on smoothed distances in any dimension. */
@NullMarked
package dev.wasserstein.internal.bounds;

import org.jspecify.annotations.NullMarked;
