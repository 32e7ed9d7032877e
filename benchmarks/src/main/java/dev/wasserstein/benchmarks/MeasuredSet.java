package dev.wasserstein.benchmarks;

import dev.wasserstein.data.Folds;
import dev.wasserstein.data.HistogramCsvSource;
import dev.wasserstein.data.LabelFolds;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.data.PointCsvSource;
import dev.wasserstein.data.Validation;
import dev.wasserstein.measure.Grid;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Trainer;
import org.tribuo.classification.Label;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.evaluation.RegressionEvaluation;

/**
 * A public data set with measured targets and five given folds, as docs/benchmarks.md describes.
 */
enum MeasuredSet {
  TECATOR("RMSE"),
  TABLETS("RMSE"),
  STEEL("MAE"),
  PHONONS("MAE"),
  GLASS("AUC"),
  MUSK1("AUC"),
  ELEPHANT("AUC"),
  BAND_GAP("MAE");

  private static final List<String> OTHER_COLUMNS =
      List.of("id", "element", "mass", "target", "fold");

  final String score;

  /** The examples of a set, with classes as 0 and 1. */
  record Data(MeasureSpace space, Dataset<Regressor> examples) {
    Dataset<Label> toClasses() {
      List<Example<Regressor>> all = examples.getData();
      Dataset<Label> classes =
          space.classificationDataset(
              all.stream().map(space::measure).toList(),
              all.stream().map(example -> readTarget(example) > 0 ? "1" : "0").toList());
      IntStream.range(0, all.size())
          .forEach(i ->
              classes
                  .getExample(i)
                  .setMetadataValue("fold", all.get(i).getMetadataValue("fold").orElseThrow()));
      return classes;
    }
  }

  MeasuredSet(String score) {
    this.score = score;
  }

  boolean hasClasses() {
    return score.equals("AUC");
  }

  Path findInputs(Path data) {
    return data.resolve(
        this == BAND_GAP
            ? "band-gap/atoms.csv"
            : "measured/" + this + (score.equals("RMSE") ? ".csv" : "-atoms.csv"));
  }

  Data read(Path data) {
    Path file = findInputs(data);
    List<String> columns =
        ImageSet.rows(file).getFirst().getParser().getHeaderNames().stream()
            .filter(name -> !OTHER_COLUMNS.contains(name))
            .toList();
    if (score.equals("RMSE")) {
      MeasureSpace space = MeasureSpace.histograms(Grid.of(columns.size()));
      return new Data(
          space,
          HistogramCsvSource.builder(file, space)
              .binPattern("bin\\d+")
              .id("id")
              .targets("target")
              .keep("fold")
              .build()
              .dataset());
    }
    MeasureSpace space = MeasureSpace.pointClouds(columns.size());
    return new Data(
        space,
        PointCsvSource.builder(file, space)
            .coordinates(columns)
            .mass("mass")
            .id("id")
            .targetFile(
                file.resolveSibling(file.getFileName().toString().replace("atoms", "targets")))
            .targets(this == BAND_GAP ? "gap_ev" : "target")
            .keep("fold")
            .build()
            .dataset());
  }

  private static double readTarget(Example<Regressor> example) {
    return example.getOutput().getValues()[0];
  }

  /** Returns a regression trainer's score, as the mean over the folds. */
  double validate(Trainer<Regressor> trainer, Dataset<Regressor> data) {
    Validation validation = Folds.byMetadata(data, "fold").validate(trainer);
    return !hasClasses()
        ? score.equals("MAE") ? validation.mae() : validation.rmse()
        : validation.evaluations().stream()
            .map(RegressionEvaluation::getPredictions)
            .mapToDouble(fold ->
                computeAuc(
                    i -> readTarget(fold.get(i).getExample()) > 0,
                    fold.stream().mapToDouble(each -> each.getOutput().getValues()[0]).toArray()))
            .average()
            .orElseThrow();
  }

  /** Returns a classifier's AUC, as the mean over the folds. */
  static double validateClasses(Trainer<Label> trainer, Dataset<Label> data) {
    return LabelFolds.byMetadata(data, "fold").validate(trainer).stream()
        .mapToDouble(fold -> fold.AUCROC(new Label("1")))
        .average()
        .orElseThrow();
  }

  static double computeAuc(IntPredicate isPositive, double[] scores) {
    int[] positive = IntStream.range(0, scores.length).filter(isPositive).toArray();
    double[] negative =
        IntStream.range(0, scores.length)
            .filter(isPositive.negate())
            .mapToDouble(i -> scores[i])
            .toArray();
    return IntStream.of(positive)
        .mapToDouble(i ->
            Arrays.stream(negative)
                .map(other -> (1 + Math.signum(scores[i] - other)) / 2)
                .average()
                .orElseThrow())
        .average()
        .orElseThrow();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
