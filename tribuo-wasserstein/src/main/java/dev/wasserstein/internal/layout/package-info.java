/** The mapping between Tribuo examples and measures. */
@NullMarked
package dev.wasserstein.internal.layout;

import org.jspecify.annotations.NullMarked;
