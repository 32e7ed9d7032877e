/** All ONNX emission. */
@NullMarked
package dev.wasserstein.internal.export;

import org.jspecify.annotations.NullMarked;
