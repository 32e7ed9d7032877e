package dev.wasserstein.data;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.internal.table.ColumnRequest;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.internal.table.FcsFile;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * Flow cytometry files in FCS 3.0 or 3.1: one file, or a directory with one file for each cloud. An
 * event is an atom, and the coordinates are channels, selected by {@code $PnN} or {@code $PnS}. Ids
 * and order are those of {@link CloudFolderSource}.
 *
 * <pre>{@code
 * FcsSource.builder(directory, MeasureSpace.pointClouds(2))
 *     .coordinates(List.of("CD3", "CD4")).compensate().maxAtoms(10_000).build();
 * }</pre>
 */
public final class FcsSource extends CloudSource {
  @Config(description = "True to apply each file's stored spillover matrix.")
  private boolean compensate;

  private FcsSource() {}

  /** Starts a source for an FCS file, or a directory of them. */
  public static Builder builder(Path path, MeasureSpace space) {
    return new Builder(path, space);
  }

  @Override
  ReadResult read(SampleReader samples) {
    SampleDirectory directory = listDirectory(samples, List.of("fcs"), _ -> false);
    List<String> names =
        new FcsFile(
                directory.getFirstFile(),
                addAtomColumns(ColumnRequest.NONE, createSelector()),
                compensate)
            .listMeasureNames();
    ColumnRequest resolved = addAtomColumns(ColumnRequest.NONE, new ColumnSelector.Named(names));
    AtomicLong heldBytes = new AtomicLong();
    List<Example<Regressor>> examples =
        readDirectory(
            directory,
            (file, sample) -> {
              Collector atoms = new Collector(directory.getName(file), heldBytes);
              new FcsFile(file, resolved, compensate).forEachEvent(atoms::add);
              return atoms.createExample(samples, sample, file.toString());
            });
    return new ReadResult(examples, 0, directory.getSkippedFiles(), names);
  }

  /** Collects the options. */
  public static final class Builder extends CloudOptions<FcsSource, Builder> {
    private Builder(Path path, MeasureSpace space) {
      super(FcsSource::new, path, space);
    }

    /** Applies each file's stored spillover matrix. A file without one is rejected. */
    public Builder compensate() {
      return set(source -> source.compensate = true);
    }
  }
}
