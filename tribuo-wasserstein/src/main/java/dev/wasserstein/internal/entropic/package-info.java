/** Entropic transport and barycenters by Sinkhorn's iteration. */
@NullMarked
package dev.wasserstein.internal.entropic;

import org.jspecify.annotations.NullMarked;
