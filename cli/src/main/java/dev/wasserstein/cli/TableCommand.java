package dev.wasserstein.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command whose result is one table, which can go to a file. */
abstract class TableCommand extends Subcommand {
  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "The CSV file to write. The default is standard output.")
  @Nullable Path output;
}
