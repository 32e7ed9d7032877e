/** Decoding of image files into masses. */
@NullMarked
package dev.wasserstein.internal.image;

import org.jspecify.annotations.NullMarked;
