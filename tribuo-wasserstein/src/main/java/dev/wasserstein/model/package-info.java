/** The types that models and trainers of every kind of output share. */
@NullMarked
package dev.wasserstein.model;

import org.jspecify.annotations.NullMarked;
