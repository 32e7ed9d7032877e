/** Neural network layers in single precision, their derivatives and their optimizer. */
@NullMarked
package dev.wasserstein.internal.nn;

import org.jspecify.annotations.NullMarked;
