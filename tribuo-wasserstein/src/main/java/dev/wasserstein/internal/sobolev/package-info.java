/** The kernel of the smooth Sobolev distance, and its quadratic forms. */
@NullMarked
package dev.wasserstein.internal.sobolev;

import org.jspecify.annotations.NullMarked;
