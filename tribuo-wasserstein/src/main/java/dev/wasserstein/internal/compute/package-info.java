/** Matrix products and factorizations, on OpenBLAS or on EJML. */
@NullMarked
package dev.wasserstein.internal.compute;

import org.jspecify.annotations.NullMarked;
