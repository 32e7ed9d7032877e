/** The command line, and reports on models. */
@NullMarked
package dev.wasserstein.cli;

import org.jspecify.annotations.NullMarked;
