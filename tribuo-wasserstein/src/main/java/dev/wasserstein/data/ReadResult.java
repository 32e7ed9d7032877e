package dev.wasserstein.data;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * The outcome of reading a source. {@code examples} returns a new example for each index and call.
 */
record ReadResult(
    int size,
    IntFunction<Example<Regressor>> examples,
    long summaryRowCount,
    List<Path> skippedFiles,
    List<String> columns) {
  ReadResult(
      List<Example<Regressor>> examples,
      long summaryRowCount,
      List<Path> skippedFiles,
      List<String> columns) {
    this(
        examples.size(),
        index -> examples.get(index).copy(),
        summaryRowCount,
        skippedFiles,
        columns);
  }
}
