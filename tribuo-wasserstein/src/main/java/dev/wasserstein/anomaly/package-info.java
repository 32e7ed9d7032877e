/** Detectors of unusual measures, for Tribuo's events. */
@NullMarked
package dev.wasserstein.anomaly;

import org.jspecify.annotations.NullMarked;
