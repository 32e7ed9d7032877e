package dev.wasserstein.cli;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.classification.ClassifierTrainer;
import dev.wasserstein.data.AbstractFolds;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.FileSource;
import dev.wasserstein.data.Folds;
import dev.wasserstein.data.Groups;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.ReadReport;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.onnx.OnnxExport;
import dev.wasserstein.regression.AutoTrainer;
import dev.wasserstein.regression.ConformalModel;
import dev.wasserstein.regression.NetworkTrainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Trainer;
import org.tribuo.classification.Label;
import org.tribuo.dataset.DatasetView;
import org.tribuo.regression.Regressor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** From a file to a model, its ONNX file and a report. */
@Command(
    name = "train",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Trains a model, and writes model.tribuo, model.onnx and report.html.",
    footer = {
      "",
      "Examples:",
      "  train --data lab.csv --bins 'F.*' --target logK --output model",
      "  train --data atoms.csv --coordinates 'x\\d+' --target-file classes.csv \\",
      "        --class kind --output model",
      "  train --data images --class-from-directory --output model"
    })
@SuppressWarnings("NullAway.Init")
final class TrainCommand extends Subcommand {
  /** With fewer groups, holding a fifth out for intervals would cost too much accuracy. */
  private static final int MIN_GROUPS_FOR_INTERVALS = 30;

  private static final double DEFAULT_COVERAGE = 0.9;
  private static final int MAX_PARITY_EXAMPLES = 2000;

  @Option(
      names = "--target",
      split = ",",
      paramLabel = "COLUMN",
      description = "The numeric targets.")
  List<String> targets = new ArrayList<>();

  @Option(names = "--class", paramLabel = "COLUMN", description = "The classes.")
  String classColumn = "";

  @Option(
      names = "--class-from-directory",
      description = "A file's class is the name of its subdirectory.")
  boolean classFromDirectory;

  @Option(
      names = "--reference",
      paramLabel = "PATH",
      description = "Learns the Wasserstein distance to the one measure in this file.")
  @Nullable Path reference;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "DIRECTORY",
      description = "Where the three files go.")
  Path output;

  @Mixin DataOptions data;

  @Option(
      names = "--target-file",
      paramLabel = "FILE",
      description = "A second table with the targets, by id.")
  @Nullable Path targetFile;

  @Option(names = "--skip-missing-targets", description = "Skips samples without a target.")
  boolean skipsMissingTargets;

  @Option(
      names = "--covariates",
      split = ",",
      paramLabel = "COLUMN",
      description = "Further numeric inputs.")
  List<String> covariates = new ArrayList<>();

  @Option(names = "--total-mass", description = "The total mass is an input too.")
  boolean usesTotalMass;

  @Option(
      names = "--group",
      paramLabel = "COLUMN",
      description = "Samples of one group, such as a batch, stay on one side of every split.")
  String group = "";

  @Option(
      names = "--order",
      paramLabel = "P",
      description = "The order of the distance to --reference. The default is 2.")
  double order = 2;

  @Option(
      names = "--coverage",
      paramLabel = "LEVEL",
      description =
          "The level of intervals or prediction sets; 0 for none. The default is 0.9 for numeric targets from 30 groups on.")
  @Nullable Double coverage;

  @Option(
      names = "--folds",
      paramLabel = "N",
      description = "The folds of the report's cross-validation. The default is 5.")
  int foldCount = 5;

  @Option(
      names = "--budget",
      paramLabel = "MULTIPLE",
      description = "The work spent on networks; 0 trains none. The default is 1.")
  double budget = 1;

  @Option(names = "--seed", paramLabel = "N", description = "The seed of all random choices.")
  long seed = Trainer.DEFAULT_SEED;

  @Override
  void run(ProgressListener listener) throws IOException {
    require(
        Stream.of(!targets.isEmpty(), !classColumn.isEmpty(), classFromDirectory, reference != null)
                .filter(given -> given)
                .count()
            == 1,
        "give exactly one of --target, --class, --class-from-directory and --reference");
    require(
        !Files.exists(output) || Files.isDirectory(output),
        "--output %s is not a directory",
        output);
    FileSource source = createSource(listener);
    MeasureSpace space = source.space();
    ReadReport read = source.getReport();
    printMessage(
        "Samples: %d; skipped: %d summary rows, %d without a target, %d other files"
            .formatted(
                read.sampleCount(),
                read.summaryRowCount(),
                read.missingTargetCount(),
                read.skippedFiles().size()));
    if (targets.isEmpty() && reference == null) {
      Dataset<Label> classes = source.classificationDataset();
      ClassifierTrainer.Builder builder =
          ClassifierTrainer.builder(space).budget(budget).seed(seed).listener(listener);
      ClassifierTrainer trainer =
          (coverage == null || coverage == 0 ? builder : builder.coverageLevel(coverage)).build();
      writeModel(classes, trainer::train, Folds.stratify(space, classes, foldCount, seed));
      return;
    }
    Dataset<Regressor> values =
        reference == null ? source.dataset() : label(source, reference, listener);
    Trainer<Regressor> trainer =
        reference == null
            ? AutoTrainer.builder(space).budget(budget).seed(seed).listener(listener).build()
            : NetworkTrainer.builder(space).seed(seed).listener(listener).build();
    double level =
        coverage != null
            ? coverage
            : Groups.of(space, values.getData()).count() >= MIN_GROUPS_FOR_INTERVALS
                ? DEFAULT_COVERAGE
                : 0;
    printMessage(
        level == 0
            ? "Intervals: none"
            : "Intervals: coverage " + level + ", calibrated on held-out groups");
    writeModel(
        values,
        part ->
            level == 0 ? trainer.train(part) : ConformalModel.train(trainer, space, part, level),
        Folds.of(space, values, foldCount, seed));
  }

  private FileSource createSource(ProgressListener listener) throws IOException {
    List<String> otherColumns =
        Stream.of(targets, covariates, List.of(classColumn, group)).flatMap(List::stream).toList();
    FileSource.Options<?, ?> builder =
        new SourceFactory(
                data,
                space -> (usesTotalMass ? space.withTotalMass() : space).withCovariates(covariates),
                otherColumns,
                this::printMessage)
            .createBuilder();
    builder
        .targets(targets.toArray(String[]::new))
        .classColumn(classColumn)
        .group(group)
        .listener(listener);
    if (classFromDirectory) {
      builder.classFromDirectory();
    }
    if (targetFile != null) {
      builder.targetFile(targetFile);
    }
    return (skipsMissingTargets ? builder.skipMissingTargets() : builder).build();
  }

  private Dataset<Regressor> label(FileSource source, Path file, ProgressListener listener) {
    List<Measure> references = listMeasures(source.space(), readMatching(source, file));
    require(
        references.size() == 1,
        "--reference %s must hold one measure, but holds %d",
        file,
        references.size());
    return DistanceTarget.distances(Map.of("distance", references.getFirst()), order)
        .withListener(listener)
        .label(source.space(), source);
  }

  /** Each file is written as soon as it exists, so a later failure loses nothing. */
  private <T extends Output<T>> void writeModel(
      Dataset<T> examples, Function<Dataset<T>, Model<T>> train, AbstractFolds<T> folds)
      throws IOException {
    Files.createDirectories(output);
    Model<T> model = train.apply(examples);
    model.serializeToFile(output.resolve("model.tribuo"));
    // Files of an earlier model must not stay beside this one.
    Files.deleteIfExists(output.resolve("model.onnx"));
    Files.deleteIfExists(output.resolve("report.html"));
    OnnxExport.export(
        model,
        new DatasetView<>(
            examples,
            Sampling.subset(
                Vectors.range(examples.size()), MAX_PARITY_EXAMPLES, new SplittableRandom(seed)),
            "parity sample"),
        output.resolve("model.onnx"));
    printMessage("Wrote model.tribuo and model.onnx; cross-validating for the report");
    Assessment<T> assessment = Assessment.crossValidate(model, examples, train, folds);
    ReportPage.write(assessment, output.resolve("report.html"));
    writeTable(null, Assessment.SCORE_COLUMNS, assessment.listScores());
    printMessage("Wrote " + output.resolve("report.html"));
  }
}
