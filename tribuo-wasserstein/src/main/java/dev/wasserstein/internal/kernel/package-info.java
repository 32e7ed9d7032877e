/** Kernel ridge regression on families of integrals, and the novelty score. */
@NullMarked
package dev.wasserstein.internal.kernel;

import org.jspecify.annotations.NullMarked;
