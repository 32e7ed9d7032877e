/** What every kind of model shares: prediction, explanations, saving and export. */
@NullMarked
package dev.wasserstein.internal.model;

import org.jspecify.annotations.NullMarked;
