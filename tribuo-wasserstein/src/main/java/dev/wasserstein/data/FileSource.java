package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.provenance.ObjectProvenance;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.layout.SourceColumns;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.internal.table.TableFormat;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.OptionBuilder;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.Support;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.tribuo.ConfigurableDataSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.OutputFactory;
import org.tribuo.classification.Label;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * What the sources that read files share. Each is configurable, records its options and a hash of
 * what it read in its provenance, and is thread-safe. It reads once, on first use, and then throws
 * {@link IllegalArgumentException} for bad content, naming the file, line and column.
 *
 * <p>An example has its id in the metadata under {@link Example#NAME}, and the space's covariates
 * from the columns of their names. Without targets, its output is Tribuo's unknown one.
 */
public abstract sealed class FileSource implements ConfigurableDataSource<Regressor>
    permits HistogramCsvSource, CloudSource, ImageFolderSource {
  /** The metadata key of an example's class. */
  static final String CLASS_KEY = "wasserstein.class";

  @Config(mandatory = true, description = "The file or folder that holds the measures.")
  private Path path;

  @Config(mandatory = true, description = "The space of the measures, which names any covariates.")
  private MeasureSpace space;

  @Config(description = "The columns of the targets; none for unlabelled data.")
  private List<String> targets = List.of();

  @Config(description = "The column of the class names.")
  private String classColumn = "";

  @Config(description = "True if a file's class is the name of its top-level subdirectory.")
  private boolean classFromDirectory;

  @Config(description = "The column of the samples' ids. Where one is needed, the default is 'id'.")
  private String id = "";

  @Config(description = "The column of the group, whose samples no split may part.")
  private String group = "";

  @Config(description = "Further columns to keep, as text in the metadata.")
  private List<String> keep = List.of();

  @Config(description = "A CSV file with the targets, covariates, group and kept columns, by id.")
  private @Nullable Path targetFile;

  @Config(description = "The decimal mark, a point or a comma, for files that leave it open.")
  private String decimalMark = "";

  @Config(description = "The encoding of text files that have no byte-order mark.")
  private String charset = "UTF-8";

  @Config(description = "The worksheet of an .xlsx file. The default is the one with the columns.")
  private String sheet = "";

  @Config(description = "True if the names run down a column, and each further column is a row.")
  private boolean samplesInColumns;

  @Config(description = "True if there is no header. The columns are then named 1, 2, 3 and so on.")
  private boolean noHeader;

  @Config(description = "True if each row starts with a cell that the header does not name.")
  private boolean rowNames;

  @Config(description = "What to do with rows of totals, means and other statistics.")
  private SummaryRows summaryRows = SummaryRows.REJECT;

  @Config(description = "True to skip and count the samples whose target or class is missing.")
  private boolean skipMissingTargets;

  @Config(
      description =
          "The names that a model records for the bins or coordinates, if not the file's.")
  private List<String> recordedColumns = List.of();

  private ProgressListener listener = ProgressListener.NONE;
  private final Lazy<Content> content = new Lazy<>(this::load);
  private volatile @Nullable String hash;

  private record Content(
      IntFunction<Example<Regressor>> examples, SourceColumns columns, ReadReport report) {}

  @SuppressWarnings("NullAway.Init")
  FileSource() {}

  abstract ReadResult read(SampleReader samples);

  /** Returns true if rows are useless without an id. */
  boolean needsId() {
    return targetFile != null;
  }

  abstract void checkOptions();

  /** Checks the options, and reads nothing. */
  @Override
  public final void postConfig() {
    require(Charset.isSupported(charset), "the charset '%s' is not supported", charset);
    createFormat();
    require(
        recordedColumns.isEmpty() || recordedColumns.size() == countMeasureColumns(),
        "recordedColumns has %d names, but the space has %d bins or coordinates",
        recordedColumns.size(),
        countMeasureColumns());
    require(
        !classFromDirectory || classColumn.isEmpty(),
        "set either classColumn or classFromDirectory, not both");
    require(
        !classFromDirectory || !Files.isRegularFile(path),
        "classFromDirectory needs a directory, but %s is a file",
        path);
    checkOptions();
  }

  private int countMeasureColumns() {
    return space.rawSupport().map(Support::size).orElse(space.dimension());
  }

  private Content load() {
    String idColumn = id.isEmpty() && needsId() ? "id" : id;
    Map<String, String> textColumns = new LinkedHashMap<>();
    keep.forEach(name -> textColumns.put(name, name));
    textColumns.put(Groups.KEY, group);
    textColumns.put(CLASS_KEY, classColumn);
    textColumns.values().removeIf(String::isEmpty);
    SampleReader samples =
        new SampleReader(space, idColumn, targets, textColumns, skipMissingTargets);
    if (targetFile != null) {
      samples.indexTargetFile(targetFile, createFormat().forTargetFile());
    }
    ReadResult result = read(samples);
    require(result.size() > 0, "%s has no sample with a target", path);
    SourceColumns columns =
        new SourceColumns(
            !recordedColumns.isEmpty() || noHeader ? recordedColumns : result.columns());
    return new Content(
        result.examples(),
        columns,
        new ReadReport(
            result.size(),
            result.summaryRowCount(),
            samples.getMissingTargetCount(),
            result.skippedFiles(),
            columns.names()));
  }

  final Path path() {
    return path;
  }

  final TableFormat createFormat() {
    return new TableFormat(
        Charset.forName(charset),
        decimalMark,
        sheet,
        samplesInColumns,
        !noHeader,
        rowNames,
        summaryRows);
  }

  /**
   * Returns the columns of the measure. With no header, the default is all that have no other use.
   */
  final ColumnSelector createSelector(List<String> names, String pattern) {
    boolean takesRest = noHeader && names.isEmpty() && pattern.isEmpty();
    return ColumnSelector.of(
        space.rawSupport().isPresent(), names, takesRest ? "\\d+" : pattern, countMeasureColumns());
  }

  final SampleDirectory listDirectory(
      SampleReader samples, List<String> extensions, Predicate<Path> isProse) {
    return new SampleDirectory(path, samples, extensions, this::isTargetFile, isProse);
  }

  final List<Example<Regressor>> readDirectory(
      SampleDirectory directory, BiFunction<Path, SampleReader.Sample, Example<Regressor>> reader) {
    return directory.read(classFromDirectory, listener, reader);
  }

  private boolean isTargetFile(Path file) {
    try {
      return targetFile != null && Files.isSameFile(file, targetFile);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  /**
   * Returns a source that reads other files as a recorded source did, such as new data for a model.
   *
   * @param provenance that of a source, or of a data set that came from one
   * @param targetFile the table of targets and covariates, if they are not in the files themselves
   * @param readsTargets false for files that need no targets or classes
   * @throws IllegalArgumentException if the provenance records no file source
   */
  public static FileSource reopen(
      ObjectProvenance provenance, Path path, @Nullable Path targetFile, boolean readsTargets) {
    FileSource source =
        Protos.findConfigured(provenance, FileSource.class)
            .orElseThrow(() ->
                createIllegalArgument(
                    "the training data did not come from a file source, so its layout is unknown"));
    source.path = path;
    source.targetFile = targetFile;
    source.group = "";
    source.keep = List.of();
    if (!readsTargets) {
      source.targets = List.of();
      source.classColumn = "";
      source.classFromDirectory = false;
      source.skipMissingTargets = false;
    }
    if (source instanceof HistogramCsvSource table
        && targetFile == null
        && !table.hasColumn(source.id)) {
      source.id = "";
    }
    return source;
  }

  /** Returns the column of the classes, if there is one. */
  public final Optional<String> getClassColumn() {
    return Optional.of(classColumn).filter(name -> !name.isEmpty());
  }

  /** Returns the space that the examples belong to. */
  public final MeasureSpace space() {
    return space;
  }

  /** Returns the examples as a data set, like {@link MeasureSpace#dataset(DataSource)}. */
  public final Dataset<Regressor> dataset() {
    // Building an example costs more than reading it, so the hash and the data set share them.
    List<Example<Regressor>> examples = StreamSupport.stream(spliterator(), false).toList();
    if (hash == null) {
      hash = computeContentHash(examples);
    }
    return Datasets.of(space, examples, getProvenance(), getOutputFactory());
  }

  /** Reads the files if that has not happened yet, and returns what was read and skipped. */
  public final ReadReport getReport() {
    return content.get().report;
  }

  /** Returns the examples with their classes as outputs. */
  public final ClassificationSource classificationSource() {
    return new ClassificationSource(this);
  }

  /** Returns {@link #classificationSource} as a data set. */
  public final Dataset<Label> classificationDataset() {
    return space.dataset(classificationSource());
  }

  final String getContentHash() {
    String result = hash;
    if (result == null) {
      result = computeContentHash(this);
      hash = result;
    }
    return result;
  }

  /** Returns new examples, because Tribuo transforms examples in place. */
  @Override
  public final Iterator<Example<Regressor>> iterator() {
    Content loaded = content.get();
    return IntStream.range(0, loaded.report.sampleCount())
        .mapToObj(index -> {
          Example<Regressor> example = loaded.examples.apply(index);
          loaded.columns.mark(example);
          return example;
        })
        .iterator();
  }

  @Override
  public final OutputFactory<Regressor> getOutputFactory() {
    return new RegressionFactory();
  }

  @Override
  public final FileSourceProvenance getProvenance() {
    return new FileSourceProvenance(this, getContentHash(), content.get().columns.serialize());
  }

  private String computeContentHash(Iterable<Example<Regressor>> examples) {
    long result = 0;
    for (Example<Regressor> example : examples) {
      Parallel.checkInterrupted();
      long input = MeasureCodec.fingerprint(space, example);
      result = MeasureCodec.mix(result + input, example.getOutput().getValues());
      result += example.getMetadataValue(CLASS_KEY).map(Object::hashCode).orElse(0);
    }
    return HexFormat.of().toHexDigits(result);
  }

  @Override
  public final String toString() {
    return space + " from " + path;
  }

  /**
   * Collects a source's options. Column names match whatever their case and padding.
   *
   * @param <S> the source
   * @param <B> this builder's own type
   */
  public abstract static class Options<S extends FileSource, B extends Options<S, B>>
      extends OptionBuilder<S, B> {
    Options(Supplier<S> defaults, Path path, MeasureSpace space) {
      super(() -> {
        S source = defaults.get();
        ((FileSource) source).path = path;
        ((FileSource) source).space = space;
        return source;
      });
    }

    /** Names the columns of the targets, which become the outputs' names. */
    public B targets(String... columns) {
      List<String> names = List.of(columns);
      return set((FileSource source) -> source.targets = names);
    }

    /** Names the column of the classes, for {@link FileSource#classificationDataset}. */
    public B classColumn(String column) {
      return set((FileSource source) -> source.classColumn = column);
    }

    /** Takes each file's class from the name of its top-level subdirectory. */
    public B classFromDirectory() {
      return set((FileSource source) -> source.classFromDirectory = true);
    }

    /** Names the column of the samples' ids. Where one is needed, the default is {@code id}. */
    public B id(String column) {
      return set((FileSource source) -> source.id = column);
    }

    /** Names the column of the {@linkplain Groups group}, such as the patient or the batch. */
    public B group(String column) {
      return set((FileSource source) -> source.group = column);
    }

    /** Names further columns to keep, as text in the metadata under these names. */
    public B keep(String... columns) {
      List<String> names = List.of(columns);
      return set((FileSource source) -> source.keep = names);
    }

    /**
     * Takes the targets, covariates, group and kept columns from a second CSV file, with one row
     * for each id. Rows for other samples are ignored.
     */
    public B targetFile(Path file) {
      return set((FileSource source) -> source.targetFile = file);
    }

    /** Sets the decimal mark, a point or a comma, for files with only numbers such as 1.234. */
    public B decimalMark(char mark) {
      return set((FileSource source) -> source.decimalMark = String.valueOf(mark));
    }

    /** Sets the encoding of text files that have no byte-order mark. The default is UTF-8. */
    public B charset(Charset charset) {
      return set((FileSource source) -> source.charset = charset.name());
    }

    /** Names the worksheet of an .xlsx file. The default is the one that has the columns. */
    public B sheet(String name) {
      return set((FileSource source) -> source.sheet = name);
    }

    /** Reads a transposed table, whose names run down a column. */
    public B samplesInColumns() {
      return set((FileSource source) -> source.samplesInColumns = true);
    }

    /** Reads a table that has no header. Its columns are named 1, 2, 3 and so on. */
    public B noHeader() {
      return set((FileSource source) -> source.noHeader = true);
    }

    /** States that each row starts with a cell that the header does not name, as R writes it. */
    public B rowNames() {
      return set((FileSource source) -> source.rowNames = true);
    }

    /**
     * Sets what happens to rows of totals, means and other statistics. The default rejects them.
     */
    public B summaryRows(SummaryRows policy) {
      return set((FileSource source) -> source.summaryRows = policy);
    }

    /**
     * Skips the samples whose target or class is missing, and counts them in the {@link
     * ReadReport}.
     */
    public B skipMissingTargets() {
      return set((FileSource source) -> source.skipMissingTargets = true);
    }

    /**
     * Sets the names that a model records and checks for the bins or coordinates, if not the
     * file's.
     */
    public B recordedColumns(List<String> columns) {
      List<String> names = List.copyOf(columns);
      return set((FileSource source) -> source.recordedColumns = names);
    }

    /** Sets the listener that hears of each file read from a folder. */
    public B listener(ProgressListener listener) {
      return set((FileSource source) -> source.listener = listener);
    }
  }
}
