/** Ground costs, spatial trees and the c-transform. */
@NullMarked
package dev.wasserstein.internal.geometry;

import org.jspecify.annotations.NullMarked;
