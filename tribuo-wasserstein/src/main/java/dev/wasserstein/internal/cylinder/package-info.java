/** Cylinder functions as expressions over integrals, their derivatives and their saved form. */
@NullMarked
package dev.wasserstein.internal.cylinder;

import org.jspecify.annotations.NullMarked;
