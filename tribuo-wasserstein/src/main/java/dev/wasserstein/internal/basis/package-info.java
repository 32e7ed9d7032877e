/** Test functions and their scaling, fitted to the data. */
@NullMarked
package dev.wasserstein.internal.basis;

import org.jspecify.annotations.NullMarked;
