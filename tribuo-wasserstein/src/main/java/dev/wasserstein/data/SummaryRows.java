package dev.wasserstein.data;

/**
 * What a {@link FileSource} does with a row that holds a total, mean or other statistic of other
 * rows.
 */
public enum SummaryRows {
  /** Throws an exception that names the row. This is the default. */
  REJECT,
  /** Skips the row, and counts it in the {@link ReadReport}. */
  SKIP,
  /** Reads every row as data. */
  KEEP
}
