package dev.wasserstein.data;

import java.nio.file.Path;
import java.util.List;

/**
 * What a {@link FileSource} read and skipped.
 *
 * @param sampleCount the number of examples
 * @param summaryRowCount the number of rows skipped under {@link SummaryRows#SKIP}
 * @param missingTargetCount the number of samples skipped for a missing target or class
 * @param skippedFiles the files of a directory that hold no measure, in text order
 * @param columns the names of the bins or coordinates that a model records; empty if there are none
 */
public record ReadReport(
    int sampleCount,
    long summaryRowCount,
    int missingTargetCount,
    List<Path> skippedFiles,
    List<String> columns) {
  /** Copies the lists. */
  public ReadReport {
    skippedFiles = List.copyOf(skippedFiles);
    columns = List.copyOf(columns);
  }
}
