package dev.wasserstein.cli;

import dev.wasserstein.data.BinValues;
import dev.wasserstein.data.SummaryRows;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options that say how a file or a directory is read. */
@SuppressWarnings("NullAway.Init")
final class DataOptions {
  @Option(
      names = "--data",
      required = true,
      paramLabel = "PATH",
      description = "A table, or a directory of images, tables or FCS files.")
  Path path;

  @Option(
      names = "--bins",
      paramLabel = "COLUMNS",
      description =
          "The bins of a table of histograms: a regular expression, or names with commas. By default, the one family of numbered columns.")
  String bins = "";

  @Option(
      names = "--coordinates",
      paramLabel = "COLUMNS",
      description = "The coordinates or channels of point clouds, in the same way.")
  String coordinates = "";

  @Option(
      names = "--shape",
      split = ",",
      paramLabel = "N",
      description = "The grid of the bins or images, such as 28,28, or 32,32,3 for colour.")
  int[] shape = {};

  @Option(
      names = "--transform",
      paramLabel = "NAME",
      description = "For all axes: identity, log or arcsinh(COFACTOR).")
  String transform = "";

  @Option(
      names = "--id",
      paramLabel = "COLUMN",
      description = "The samples' ids. By default, a column named id or sample.")
  String id = "";

  @Option(
      names = "--mass",
      paramLabel = "COLUMN",
      description = "The points' masses. By default, a column named mass.")
  String mass = "";

  @Option(
      names = "--max-atoms",
      paramLabel = "N",
      description = "Keeps a random sample of each cloud.")
  int maxAtoms = Integer.MAX_VALUE;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The encoding of text. The default is UTF-8.")
  Charset charset = StandardCharsets.UTF_8;

  @Option(
      names = "--decimal-mark",
      paramLabel = "MARK",
      description = "A point or a comma, if the numbers leave it open.")
  String decimalMark = "";

  @Option(names = "--sheet", paramLabel = "NAME", description = "The worksheet of an .xlsx file.")
  String sheet = "";

  @Option(names = "--samples-in-columns", description = "The table is transposed.")
  boolean samplesInColumns;

  @Option(
      names = "--row-names",
      description = "Each row starts with a cell that the header does not name.")
  boolean rowNames;

  @Option(
      names = "--summary-rows",
      paramLabel = "POLICY",
      description = "For rows of totals or means: ${COMPLETION-CANDIDATES}.")
  SummaryRows summaryRows = SummaryRows.REJECT;

  @Option(
      names = "--bin-values",
      paramLabel = "KIND",
      description = "What the bins hold: ${COMPLETION-CANDIDATES}.")
  BinValues binValues = BinValues.CHECKED;

  @Option(names = "--blank-as-zero", description = "A blank bin has mass zero.")
  boolean blankAsZero;

  @Option(names = "--compensate", description = "Applies each FCS file's spillover matrix.")
  boolean compensate;

  @Option(names = "--invert", description = "An image's mass is its darkness.")
  boolean invert;

  @Option(
      names = "--white-level",
      paramLabel = "LEVEL",
      description = "The stored level that is white, such as 4095.")
  double whiteLevel;
}
