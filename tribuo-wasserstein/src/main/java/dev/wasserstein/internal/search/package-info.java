/** Lower bounds and branch and bound for exact search; the training of pairwise distances. */
@NullMarked
package dev.wasserstein.internal.search;

import org.jspecify.annotations.NullMarked;
