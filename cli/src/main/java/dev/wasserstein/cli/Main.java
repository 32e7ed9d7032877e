package dev.wasserstein.cli;

import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. Results go to standard output, and everything else to standard error. */
@Command(
    name = "tribuo-wasserstein",
    description = "Machine learning on histograms, images and point clouds.",
    subcommands = {
      TrainCommand.class,
      PredictCommand.class,
      EvaluateCommand.class,
      DistanceCommand.class,
      SearchCommand.class
    },
    footer = {
      "",
      "Example:",
      "  tribuo-wasserstein train --data lab.csv --target strength --output model",
      "  tribuo-wasserstein predict --model model --data new.csv",
      "",
      "Exit codes: 0 success, 1 bad data or a failure, 2 wrong options."
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean showsHelp;

  private Main() {}

  /** Runs one command, and exits with its code. */
  public static void main(String[] arguments) {
    System.setProperty("java.awt.headless", "true");
    Logger.getLogger("").setLevel(Level.WARNING);
    System.exit(
        run(
            new PrintWriter(System.out, false, StandardCharsets.UTF_8),
            new PrintWriter(System.err, true, StandardCharsets.UTF_8),
            arguments));
  }

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    try {
      return new CommandLine(new Main())
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setParameterExceptionHandler((e, _) ->
              printError(err, e.getMessage() + "; see --help", CommandLine.ExitCode.USAGE))
          .setExecutionExceptionHandler(
              (e, _, _) -> printError(err, describe(e), CommandLine.ExitCode.SOFTWARE))
          .execute(arguments);
    } catch (OutOfMemoryError e) {
      return printError(
          err,
          "out of memory; raise the heap, as with JAVA_OPTS=-Xmx16g, or set --max-atoms",
          CommandLine.ExitCode.SOFTWARE);
    } finally {
      out.flush();
    }
  }

  private static String describe(Exception e) {
    return switch (e) {
      case NoSuchFileException missing when missing.getReason() == null ->
          missing.getFile() + " does not exist";
      case FileSystemException failure when failure.getReason() == null -> failure.toString();
      case UncheckedIOException wrapper when wrapper.getCause() != null ->
          wrapper.getMessage() + ": " + describe(wrapper.getCause());
      default -> Objects.requireNonNullElse(e.getMessage(), e.toString());
    };
  }

  private static int printError(PrintWriter err, String message, int exitCode) {
    err.println("error: " + message.replaceAll("\\R", " "));
    return exitCode;
  }
}
