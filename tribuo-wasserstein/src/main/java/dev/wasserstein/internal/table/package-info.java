/** Sources of rows (text, spreadsheets and FCS), and the table layout on top of them. */
@NullMarked
package dev.wasserstein.internal.table;

import org.jspecify.annotations.NullMarked;
