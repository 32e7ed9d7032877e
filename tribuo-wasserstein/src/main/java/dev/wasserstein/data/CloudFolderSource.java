package dev.wasserstein.data;

import dev.wasserstein.internal.table.ColumnRequest;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.internal.table.Table;
import dev.wasserstein.internal.table.TableFormat;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * A directory with one table for each cloud, read on all cores. A cloud's id is its file's path
 * below the directory, with or without the extension; clouds come in the text order of those.
 *
 * <pre>{@code
 * CloudFolderSource.builder(directory, MeasureSpace.pointClouds(12))
 *     .coordinatePattern("CD\\d+").maxAtoms(20_000)
 *     .targetFile(patients).targets("response").build();
 * }</pre>
 */
public final class CloudFolderSource extends CloudSource {
  private static final List<String> EXTENSIONS =
      List.of("csv", "tsv", "txt", "csv.gz", "tsv.gz", "txt.gz", "xlsx");

  /** The extensions that notes beside the clouds have too. */
  private static final Pattern NOTES = Pattern.compile("(?is).*\\.(txt|xlsx)");

  private CloudFolderSource() {}

  /** Starts a source for a directory of clouds of the space. */
  public static Builder<CloudFolderSource> builder(Path directory, MeasureSpace space) {
    return new Builder<>(CloudFolderSource::new, directory, space);
  }

  @Override
  ReadResult read(SampleReader samples) {
    TableFormat format = createFormat();
    ColumnRequest request = addAtomColumns(ColumnRequest.NONE, createSelector());
    SampleDirectory directory =
        listDirectory(
            samples,
            EXTENSIONS,
            file ->
                NOTES.matcher(file.toString()).matches() && Table.isProse(file, format, request));
    // A pattern is resolved once, so that an axis is the same column in every file.
    List<String> names = new Table(directory.getFirstFile(), format, request).listMeasureNames();
    ColumnRequest resolved = addAtomColumns(ColumnRequest.NONE, new ColumnSelector.Named(names));
    AtomicLong heldBytes = new AtomicLong();
    AtomicLong summaryRowCount = new AtomicLong();
    List<Example<Regressor>> examples =
        readDirectory(
            directory,
            (file, sample) -> {
              Table table = new Table(file, format, resolved);
              Collector atoms = new Collector(directory.getName(file), heldBytes);
              table.forEachRow(atoms::add);
              summaryRowCount.addAndGet(table.getSkippedSummaryCount());
              return atoms.createExample(samples, sample, file.toString());
            });
    return new ReadResult(examples, summaryRowCount.get(), directory.getSkippedFiles(), names);
  }
}
