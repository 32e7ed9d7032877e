/** The saved forms of measures, spaces and data sets. */
@NullMarked
package dev.wasserstein.internal.codec;

import org.jspecify.annotations.NullMarked;
