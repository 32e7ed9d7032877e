package dev.wasserstein.data;

import dev.wasserstein.internal.table.ColumnNames;
import dev.wasserstein.internal.table.ColumnRequest;
import dev.wasserstein.internal.table.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * A long table: one row for each point, with the id of its cloud. The rows of a cloud need not be
 * adjacent; clouds come in the order of their first rows. Targets are repeated on each row, or are
 * in a target file.
 *
 * <pre>{@code
 * PointCsvSource.builder(atoms, MeasureSpace.pointClouds(2))
 *     .coordinates(List.of("x", "y")).mass("amount")
 *     .targetFile(targets).targets("gap").build();
 * }</pre>
 */
public final class PointCsvSource extends CloudSource {
  private PointCsvSource() {}

  /** Starts a source for a file of clouds of the space. */
  public static Builder<PointCsvSource> builder(Path file, MeasureSpace space) {
    return new Builder<>(PointCsvSource::new, file, space);
  }

  /** A cloud that is being read. {@code sample} is empty if the cloud is skipped. */
  private record PartialCloud(
      Table.Row firstRow, Optional<SampleReader.Sample> sample, Collector atoms) {}

  @Override
  boolean needsId() {
    return true;
  }

  @Override
  ReadResult read(SampleReader samples) {
    ColumnRequest request = samples.getRequest();
    Table table = new Table(path(), createFormat(), addAtomColumns(request, createSelector()));
    int idColumn = table.getColumn(samples.getIdColumn());
    int[] sampleColumns =
        Stream.concat(request.text().stream(), request.numeric().stream())
            .mapToInt(table::getColumn)
            .filter(column -> column != idColumn)
            .toArray();
    AtomicLong heldBytes = new AtomicLong();
    Map<String, PartialCloud> clouds = new LinkedHashMap<>();
    table.forEachRow(
        new Consumer<>() {
          private @Nullable PartialCloud cloud;

          @Override
          public void accept(Table.Row row) {
            if (cloud == null || !row.hasSameText(idColumn, cloud.firstRow)) {
              cloud =
                  clouds.computeIfAbsent(
                      row.getText(idColumn),
                      id ->
                          new PartialCloud(
                              row.copy(), samples.read(table, row), new Collector(id, heldBytes)));
            }
            for (int column : sampleColumns) {
              if (!row.hasSameText(column, cloud.firstRow)) {
                checkSameSample(cloud, samples.peek(table, row), row, column);
              }
            }
            if (cloud.sample.isPresent()) {
              cloud.atoms.add(row);
            }
          }
        });
    if (!request.numeric().isEmpty()) {
      checkIdSpellings(clouds.values());
    }
    List<Example<Regressor>> examples = new ArrayList<>();
    // Each buffer is dropped once its cloud is built, so that no cloud is held twice.
    for (Iterator<PartialCloud> rest = clouds.values().iterator(); rest.hasNext(); rest.remove()) {
      PartialCloud cloud = rest.next();
      cloud.sample.ifPresent(sample ->
          examples.add(
              cloud.atoms.createExample(
                  samples,
                  sample,
                  cloud.firstRow.describe()
                      + ", cloud '"
                      + ColumnNames.abbreviate(sample.id())
                      + "'")));
    }
    return new ReadResult(
        examples, table.getSkippedSummaryCount(), List.of(), table.listMeasureNames());
  }

  private static void checkSameSample(
      PartialCloud cloud, Optional<SampleReader.Sample> sample, Table.Row row, int column) {
    if (cloud.sample.isPresent() != sample.isPresent()
        || (sample.isPresent() && !sample.get().hasSameValues(cloud.sample.orElseThrow()))) {
      String id = cloud.sample.or(() -> sample).orElseThrow().id();
      throw row.rejectCell(
          column,
          "cloud '"
              + ColumnNames.abbreviate(id)
              + "' has other values than at "
              + cloud.firstRow.describe());
    }
  }

  /**
   * Ids such as Co and CO are distinct, but with equal targets they are probably one mistyped id.
   */
  private static void checkIdSpellings(Collection<PartialCloud> clouds) {
    Map<String, SampleReader.Sample> byKey = new HashMap<>();
    for (PartialCloud cloud : clouds) {
      cloud
          .sample
          .filter(sample -> sample.targets().length > 0)
          .ifPresent(sample -> {
            SampleReader.Sample other =
                byKey.put(ColumnNames.toKey(sample.id()).replaceFirst("\\.$", ""), sample);
            if (other != null && other.hasSameValues(sample)) {
              throw cloud.firstRow.reject(
                  "the ids '"
                      + ColumnNames.abbreviate(sample.id())
                      + "' and '"
                      + ColumnNames.abbreviate(other.id())
                      + "' differ only in spelling and have equal targets; use one spelling, or a targetFile if they are two clouds");
            }
          });
    }
  }
}
