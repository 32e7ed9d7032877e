package dev.wasserstein.cli;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.CloudFolderSource;
import dev.wasserstein.data.CloudSource;
import dev.wasserstein.data.FcsSource;
import dev.wasserstein.data.FileSource;
import dev.wasserstein.data.HistogramCsvSource;
import dev.wasserstein.data.ImageFolderSource;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.PointCsvSource;
import dev.wasserstein.internal.image.ImageMasses;
import dev.wasserstein.internal.layout.SpaceInference;
import dev.wasserstein.internal.table.ColumnNames;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.internal.table.Table;
import dev.wasserstein.internal.table.TableFormat;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Support;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns options into a file source, and says what it inferred. */
final class SourceFactory {
  private final DataOptions options;
  private final UnaryOperator<MeasureSpace> extendSpace;
  private final List<String> otherColumns;
  private final Consumer<String> messages;

  /**
   * Prepares to infer.
   *
   * @param extendSpace adds any covariates to the inferred space
   * @param otherColumns targets and covariates, which are never inferred to be bins
   */
  SourceFactory(
      DataOptions options,
      UnaryOperator<MeasureSpace> extendSpace,
      List<String> otherColumns,
      Consumer<String> messages) {
    this.options = options;
    this.extendSpace = extendSpace;
    this.otherColumns = otherColumns.stream().map(ColumnNames::toKey).toList();
    this.messages = messages;
  }

  /** Returns the source of measures without targets. */
  static FileSource createUnlabelled(DataOptions options, Consumer<String> messages)
      throws IOException {
    return new SourceFactory(options, space -> space, List.of(), messages).createBuilder().build();
  }

  FileSource.Options<?, ?> createBuilder() throws IOException {
    if (!Files.exists(options.path)) {
      throw new NoSuchFileException(options.path.toString());
    }
    require(
        options.bins.isEmpty() || options.coordinates.isEmpty(),
        "give either --bins or --coordinates");
    FileSource.Options<?, ?> builder =
        !options.coordinates.isEmpty()
            ? createClouds()
            : Files.isDirectory(options.path) ? createImages() : createHistograms();
    builder.charset(options.charset).sheet(options.sheet).summaryRows(options.summaryRows);
    if (!options.id.isEmpty()) {
      builder.id(options.id);
    }
    if (!options.decimalMark.isEmpty()) {
      builder.decimalMark(options.decimalMark.charAt(0));
    }
    if (options.samplesInColumns) {
      builder.samplesInColumns();
    }
    return options.rowNames ? builder.rowNames() : builder;
  }

  private MeasureSpace completeSpace(MeasureSpace inferred) {
    MeasureSpace space =
        extendSpace.apply(
            options.transform.isEmpty()
                ? inferred
                : inferred.withAxisTransforms(AxisTransform.parse(options.transform)));
    messages.accept(
        "Measures: "
            + space
            + (space.axisTransforms().isEmpty()
                ? ""
                : ", transformed by " + space.axisTransforms().getFirst()));
    return space;
  }

  private static boolean isList(String columns) {
    return columns.matches("[^\\[{(]*,.*");
  }

  private List<String> readHeader(Path file, String columns) {
    TableFormat format =
        new TableFormat(
            options.charset,
            options.decimalMark,
            options.sheet,
            options.samplesInColumns,
            true,
            options.rowNames,
            options.summaryRows);
    return Table.readColumnNames(
        file,
        format,
        isList(columns)
            ? new ColumnSelector.Named(List.of(columns.split(",", -1)))
            : ColumnSelector.of(true, List.of(), columns.isEmpty() ? ".*\\d.*" : columns, 2));
  }

  private static List<String> select(List<String> header, String columns) {
    List<String> names =
        isList(columns)
            ? List.of(columns.split(",", -1))
            : header.stream()
                .filter(ColumnSelector.of(true, List.of(), columns, 1).createMatcher())
                .toList();
    require(
        !names.isEmpty(),
        "'%s' matches none of the columns %s",
        columns,
        ColumnNames.abbreviate(header));
    return names;
  }

  private String inferColumn(String role, String given, List<String> header, String... usualNames) {
    List<String> found =
        header.stream()
            .filter(name ->
                List.of(usualNames).contains(ColumnNames.toKey(name))
                    && !otherColumns.contains(ColumnNames.toKey(name)))
            .toList();
    if (given.isEmpty() && found.size() == 1) {
      messages.accept(role + ": the column '" + found.getFirst() + "'");
      return found.getFirst();
    }
    return given;
  }

  private FileSource.Options<?, ?> createHistograms() {
    List<String> header = readHeader(options.path, options.bins);
    String columns =
        options.bins.isEmpty()
            ? SpaceInference.findBinPattern(
                header.stream()
                    .filter(name -> !otherColumns.contains(ColumnNames.toKey(name)))
                    .toList())
            : options.bins;
    List<String> bins = select(header, columns);
    MeasureSpace space =
        completeSpace(
            options.shape.length > 0
                ? MeasureSpace.histograms(Grid.of(options.shape))
                : SpaceInference.inferHistograms(bins, !isList(columns)));
    Support support = space.rawSupport().orElseThrow();
    messages.accept(
        "Bins: %d columns from '%s' to '%s', at %s to %s"
            .formatted(
                bins.size(),
                bins.getFirst(),
                bins.getLast(),
                Arrays.toString(support.point(0)),
                Arrays.toString(support.point(support.size() - 1))));
    HistogramCsvSource.Builder builder =
        HistogramCsvSource.builder(options.path, space)
            .binValues(options.binValues)
            .id(inferColumn("Ids", options.id, header, "id", "sample"));
    if (options.blankAsZero) {
      builder.blankAsZero();
    }
    return isList(columns) ? builder.bins(bins) : builder.binPattern(columns);
  }

  private FileSource.Options<?, ?> createClouds() throws IOException {
    Path first = findLargestFile("fcs|xlsx|(csv|tsv|txt)(\\.gz)?", "tables or FCS files");
    boolean isFcs = first.toString().toLowerCase(Locale.ROOT).endsWith(".fcs");
    require(
        !isFcs || isList(options.coordinates),
        "list the channels of FCS files with commas, as in --coordinates CD3,CD4");
    List<String> header = isFcs ? List.of() : readHeader(first, options.coordinates);
    List<String> names = select(header, options.coordinates);
    MeasureSpace space = completeSpace(MeasureSpace.pointClouds(names.size()));
    CloudSource.CloudOptions<?, ?> builder;
    if (isFcs) {
      builder =
          options.compensate
              ? FcsSource.builder(options.path, space).compensate()
              : FcsSource.builder(options.path, space);
    } else {
      builder =
          Files.isDirectory(options.path)
              ? CloudFolderSource.builder(options.path, space)
              : PointCsvSource.builder(options.path, space)
                  .id(inferColumn("Ids", options.id, header, "id", "sample"));
    }
    builder
        .mass(
            inferColumn(
                "Masses",
                options.mass,
                header.stream().filter(name -> !names.contains(name)).toList(),
                "mass"))
        .maxAtoms(options.maxAtoms);
    return isList(options.coordinates)
        ? builder.coordinates(names)
        : builder.coordinatePattern(options.coordinates);
  }

  private FileSource.Options<?, ?> createImages() throws IOException {
    Grid grid =
        options.shape.length > 0
            ? Grid.of(options.shape)
            : ImageMasses.readGrid(
                findLargestFile("png|jpe?g|bmp|tiff?", "images; for clouds, give --coordinates"));
    ImageFolderSource.Builder builder =
        ImageFolderSource.builder(options.path, completeSpace(MeasureSpace.histograms(grid)))
            .whiteLevel(options.whiteLevel);
    return options.invert ? builder.invert() : builder;
  }

  /** Returns the largest file, which is a sample and not a note or a table of targets. */
  private Path findLargestFile(String extensions, String kind) throws IOException {
    try (Stream<Path> files = Files.walk(options.path, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file ->
              file.equals(options.path)
                  ? Files.isRegularFile(file)
                  : file.getFileName().toString().matches("(?is)[^.].*\\.(" + extensions + ")"))
          .sorted()
          .max(Comparator.comparingLong(file -> file.toFile().length()))
          .orElseThrow(() -> createIllegalArgument("%s holds no %s", options.path, kind));
    }
  }
}
