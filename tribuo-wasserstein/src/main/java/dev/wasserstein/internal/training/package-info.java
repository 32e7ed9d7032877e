/** The training engine: inputs, targets, loss functions and the training loop. */
@NullMarked
package dev.wasserstein.internal.training;

import org.jspecify.annotations.NullMarked;
