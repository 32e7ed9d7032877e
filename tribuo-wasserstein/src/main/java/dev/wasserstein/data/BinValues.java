package dev.wasserstein.data;

/** What the numbers in the bins of a {@link HistogramCsvSource} are. */
public enum BinValues {
  /** Masses, but a file whose rows look like cumulative curves is rejected. This is the default. */
  CHECKED,
  /** Masses, whatever they look like. */
  MASSES,
  /** Cumulative curves, which all rise (undersize) or all fall (oversize) along the bins. */
  CUMULATIVE
}
