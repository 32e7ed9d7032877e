package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.table.ColumnNames;
import dev.wasserstein.internal.table.ColumnRequest;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.internal.table.Table;
import dev.wasserstein.internal.table.TableFormat;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tribuo.Example;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * Reads a sample's id, targets, class, covariates, group and kept columns. They are in the
 * measure's own rows, or in a target file under the same id.
 */
final class SampleReader {
  private static final String TARGET_ADVICE =
      "; set skipMissingTargets to skip samples without a target";

  private final MeasureSpace space;
  private final String idColumn;
  private final List<String> targets;
  private final String[] metadataKeys;
  private final String[] metadataColumns;
  private final boolean skipsMissingTargets;
  private final CovariateColumns covariates;
  private final ColumnRequest request;
  private final Map<String, Table.Row> rowsById = new HashMap<>();
  private @Nullable Table targetTable;
  private @Nullable Path targetFile;
  private int missingTargetCount;

  /** What an example holds beside its measure. {@code id} is empty if there is none. */
  @SuppressWarnings("ArrayRecordComponent")
  record Sample(String id, double[] targets, double[] covariates, String[] metadata) {
    boolean hasSameValues(Sample other) {
      return Arrays.equals(targets, other.targets)
          && Arrays.equals(covariates, other.covariates)
          && Arrays.equals(metadata, other.metadata);
    }
  }

  /**
   * Checks that no column has two purposes.
   *
   * @param idColumn the column of the ids, or an empty string
   * @param metadata the column of each metadata key
   */
  SampleReader(
      MeasureSpace space,
      String idColumn,
      List<String> targets,
      Map<String, String> metadata,
      boolean skipsMissingTargets) {
    this.space = space;
    this.idColumn = idColumn;
    this.targets = targets;
    this.metadataKeys = metadata.keySet().toArray(String[]::new);
    this.metadataColumns = metadata.values().toArray(String[]::new);
    this.skipsMissingTargets = skipsMissingTargets;
    covariates = new CovariateColumns(space.covariateNames());
    List<String> numeric =
        Stream.concat(targets.stream(), covariates.listNumericColumns().stream()).toList();
    Set<String> keys = new HashSet<>();
    Stream.of(
            numeric.stream(),
            covariates.listTextColumns().stream(),
            Stream.ofNullable(metadata.get(FileSource.CLASS_KEY)))
        .flatMap(names -> names)
        .forEach(name ->
            require(
                keys.add(ColumnNames.toKey(name)),
                "the column '%s' is chosen for two purposes",
                name));
    List<String> text =
        Stream.of(List.of(idColumn), List.of(metadataColumns), covariates.listTextColumns())
            .flatMap(List::stream)
            .filter(name -> !name.isEmpty())
            .toList();
    request = new ColumnRequest(text, numeric, "", ColumnSelector.NONE);
  }

  /** Takes everything except the ids from a target file. */
  void indexTargetFile(Path file, TableFormat format) {
    Table table = new Table(file, format, request);
    int column = table.getColumn(idColumn);
    table.forEachRow(row -> {
      Table.Row earlier =
          row.getRawText(column).isEmpty() ? null : rowsById.put(row.getText(column), row.copy());
      if (earlier != null) {
        throw row.reject(
            "the id '"
                + ColumnNames.abbreviate(row.getText(column))
                + "' occurs at "
                + earlier.describe()
                + " too");
      }
    });
    targetTable = table;
    targetFile = file;
  }

  /** Returns the columns that {@link #read} needs in the file of the measures. */
  ColumnRequest getRequest() {
    return targetTable == null
        ? request
        : new ColumnRequest(List.of(idColumn), List.of(), "", ColumnSelector.NONE);
  }

  String getIdColumn() {
    return idColumn;
  }

  int getMissingTargetCount() {
    return missingTargetCount;
  }

  /** Returns the sample of a row in the file of the measures, or nothing if it is skipped. */
  Optional<Sample> read(Table table, Table.Row row) {
    return countSkipped(peek(table, row));
  }

  /** Does the same as {@link #read}, but does not count a skipped sample. */
  Optional<Sample> peek(Table table, Table.Row row) {
    String id = idColumn.isEmpty() ? "" : row.getText(table.getColumn(idColumn));
    return targetTable == null
        ? parse(table, row, id)
        : lookUp(targetTable, row.describe(), List.of(id));
  }

  /** Returns the sample of a file in a directory. The last of its {@code ids} is the default. */
  Optional<Sample> readFile(Path file, List<String> ids) {
    if (targetTable != null) {
      return countSkipped(lookUp(targetTable, file.toString(), ids));
    }
    List<String> columns =
        Stream.concat(
                request.numeric().stream(),
                request.text().stream().filter(name -> !name.equals(idColumn)))
            .toList();
    require(columns.isEmpty(), "a directory needs a targetFile for the columns %s", columns);
    return Optional.of(new Sample(ids.getLast(), new double[0], new double[0], new String[0]));
  }

  boolean hasTargetRow(List<String> ids) {
    return ids.stream().anyMatch(rowsById::containsKey);
  }

  private Optional<Sample> countSkipped(Optional<Sample> sample) {
    missingTargetCount += sample.isEmpty() ? 1 : 0;
    return sample;
  }

  private Optional<Sample> lookUp(Table table, String location, List<String> ids) {
    for (String id : ids) {
      Table.Row row = rowsById.get(id);
      if (row != null) {
        return parse(table, row, id);
      }
    }
    require(
        skipsMissingTargets,
        "%s: %s has no row with the id '%s'%s",
        location,
        String.valueOf(targetFile),
        ColumnNames.abbreviate(String.join("' or '", ids)),
        TARGET_ADVICE);
    return Optional.empty();
  }

  private Optional<Sample> parse(Table table, Table.Row row, String id) {
    int offset = row.getExtraOffset();
    double[] values = new double[targets.size()];
    for (int i = 0; i < values.length; i++) {
      if (skipsMissingTargets && row.isNumberMissing(offset + i)) {
        return Optional.empty();
      }
      values[i] = row.getNumber(offset + i, TARGET_ADVICE);
    }
    String[] metadata = new String[metadataColumns.length];
    for (int i = 0; i < metadata.length; i++) {
      int column = table.getColumn(metadataColumns[i]);
      // "None" and "null" are ordinary class names.
      if (metadataKeys[i].equals(FileSource.CLASS_KEY)
          && row.isMissing(column)
          && !row.getRawText(column).matches("(?i)none|null|(?-i)Na")) {
        if (skipsMissingTargets) {
          return Optional.empty();
        }
        throw row.rejectCell(column, "the class is missing" + TARGET_ADVICE);
      }
      metadata[i] = row.getText(column);
    }
    return Optional.of(
        new Sample(id, values, covariates.read(table, row, offset + values.length), metadata));
  }

  /** Builds the example, and puts {@code location} before the cause if the measure is rejected. */
  Example<Regressor> createExample(
      Sample sample, Supplier<String> location, Supplier<Measure> measure) {
    Regressor output =
        targets.isEmpty()
            ? RegressionFactory.UNKNOWN_REGRESSOR
            : new Regressor(targets.toArray(String[]::new), sample.targets);
    try {
      Example<Regressor> example = space.example(measure.get(), sample.covariates, output);
      if (!sample.id.isEmpty()) {
        example.setMetadataValue(Example.NAME, sample.id);
      }
      for (int i = 0; i < metadataKeys.length; i++) {
        example.setMetadataValue(metadataKeys[i], sample.metadata[i]);
      }
      return example;
    } catch (IllegalArgumentException e) {
      throw Checks.at(location.get(), e);
    }
  }
}
