package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.table.ColumnNames;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * The files of a directory that each hold one sample, in an order that is the same on every system.
 */
final class SampleDirectory {
  private final Path root;
  private final SampleReader samples;
  private final List<Path> files = new ArrayList<>();
  private final List<Path> skippedFiles = new ArrayList<>();

  /**
   * Lists the directory and its subdirectories, without hidden files and Office lock files.
   *
   * @param path the directory, or a single file
   * @param isExcluded true for the target file
   * @param isProse true for a file that has a listed extension but is no table
   */
  SampleDirectory(
      Path path,
      SampleReader samples,
      List<String> extensions,
      Predicate<Path> isExcluded,
      Predicate<Path> isProse) {
    require(Files.exists(path), "%s is not a directory", path);
    this.root = Files.isDirectory(path) ? path : path.resolveSibling("");
    this.samples = samples;
    try (Stream<Path> paths = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file :
          paths
              .filter(file -> !Files.isDirectory(file))
              .sorted(Comparator.comparing(this::getName))
              .toList()) {
        Parallel.checkInterrupted();
        String name = "/" + getName(file).toLowerCase(Locale.ROOT);
        if (!name.contains("/.") && !name.contains("/~$") && !isExcluded.test(file)) {
          boolean isSample =
              extensions.stream().anyMatch(extension -> name.endsWith("." + extension))
                  && (samples.hasTargetRow(listIds(file)) || !isProse.test(file));
          (isSample ? files : skippedFiles).add(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot list " + path, e);
    }
    require(
        !files.isEmpty(),
        "%s holds no file of measures with an extension among %s",
        path,
        extensions);
  }

  /** Returns the path below the directory, with forward slashes. */
  String getName(Path file) {
    return ColumnNames.strip(root.relativize(file).toString().replace(File.separatorChar, '/'));
  }

  /** Returns the name with all of its extension, without .gz, and without any extension. */
  private List<String> listIds(Path file) {
    String name = getName(file);
    String plain = name.replaceFirst("(?i)\\.gz$", "");
    return Stream.of(name, plain, plain.substring(0, plain.lastIndexOf('.'))).distinct().toList();
  }

  Path getFirstFile() {
    return files.getFirst();
  }

  List<Path> getSkippedFiles() {
    return skippedFiles;
  }

  /** Reads each file as one example, on all cores. */
  List<Example<Regressor>> read(
      boolean classFromDirectory,
      ProgressListener listener,
      BiFunction<Path, SampleReader.Sample, Example<Regressor>> reader) {
    // A missing target or class is reported before any file is read.
    List<Map.Entry<Path, SampleReader.Sample>> known = new ArrayList<>();
    for (Path file : files) {
      require(
          !classFromDirectory || getName(file).contains("/"),
          "%s: classFromDirectory needs each file in a subdirectory",
          file);
      samples.readFile(file, listIds(file)).ifPresent(sample -> known.add(Map.entry(file, sample)));
    }
    Progress progress = new Progress(listener, "reading", known.size());
    return Parallel.map(
        known.size(),
        i -> {
          Path file = known.get(i).getKey();
          Example<Regressor> example = reader.apply(file, known.get(i).getValue());
          if (classFromDirectory) {
            example.setMetadataValue(
                FileSource.CLASS_KEY, getName(file).substring(0, getName(file).indexOf('/')));
          }
          progress.step();
          return example;
        });
  }
}
