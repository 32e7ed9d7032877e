/** The blend of the kernel closed form with an ensemble of networks, and its calibration. */
@NullMarked
package dev.wasserstein.internal.blend;

import org.jspecify.annotations.NullMarked;
