/** Classifiers of measures, for Tribuo's labels. */
@NullMarked
package dev.wasserstein.classification;

import org.jspecify.annotations.NullMarked;
