package dev.wasserstein.cli;

import static j2html.TagCreator.body;
import static j2html.TagCreator.details;
import static j2html.TagCreator.document;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.meter;
import static j2html.TagCreator.p;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.section;
import static j2html.TagCreator.style;
import static j2html.TagCreator.summary;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;

import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.model.FunctionModel;
import dev.wasserstein.model.MeasureModel;
import dev.wasserstein.regression.ConformalModel;
import j2html.tags.DomContent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelInfo;
import org.tribuo.classification.evaluation.ConfusionMatrix;
import org.tribuo.regression.Regressor;

/** One self-contained HTML page about a model and its {@link Assessment}. */
public final class ReportPage {
  private static final int LISTED_ROWS = 10;

  private static final String STYLE =
      """
      body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
      h2 { margin-top: 2rem; border-bottom: 1px solid #ccd3dc }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums; display: block; overflow-x: auto }
      th, td { padding: .2rem .9rem; text-align: right; border-bottom: 1px solid #e3e7ed }
      th:first-child, td:first-child { text-align: left }
      img { max-width: 100% } meter { width: 12rem } pre { white-space: pre-wrap }
      """;

  private ReportPage() {}

  /** Writes the page. An existing file is replaced only once the new one is whole. */
  public static <T extends Output<T>> void write(Assessment<T> assessment, Path file)
      throws IOException {
    Model<T> model = assessment.model;
    Predictor predictor = Predictor.of(model);
    boolean hasClasses = model.getOutputIDInfo() instanceof LabelInfo;
    String heading =
        hasClasses
            ? "Classifier of " + predictor.outputNames().size() + " classes"
            : "Model of " + String.join(", ", predictor.outputNames());
    String page =
        document(
            html(
                    head(
                        meta().withCharset("utf-8"),
                        meta().withName("viewport").withContent("width=device-width"),
                        title(heading),
                        style(STYLE)),
                    body(
                        h1(heading),
                        p(
                            "Trained on %d %s. All scores and errors are from %s."
                                .formatted(
                                    model.getProvenance().getDatasetProvenance().getNumExamples(),
                                    predictor.space(),
                                    assessment.method)),
                        describeScores(assessment),
                        hasClasses
                            ? describeClasses(assessment)
                            : each(
                                predictor.outputNames(), name -> describeOutput(assessment, name)),
                        describeInputs(model, predictor),
                        (model instanceof ConformalModel calibrated ? calibrated.model() : model)
                                instanceof FunctionModel<?> function
                            ? section(
                                h2("Training"),
                                details(
                                    summary("What the trainer chose"),
                                    pre(function.report().toString())))
                            : null))
                .withLang("en"));
    AtomicFile.write(file, out -> out.write(page.getBytes(StandardCharsets.UTF_8)));
  }

  private static DomContent createTable(List<String> header, Stream<? extends List<?>> rows) {
    return table(
        thead(tr(each(header, name -> th(name)))),
        tbody(
            each(
                rows.toList(),
                row ->
                    tr(
                        each(
                            row,
                            cell ->
                                td(
                                    cell instanceof DomContent content
                                        ? content
                                        : text(
                                            cell instanceof Double number
                                                ? String.format(Locale.ROOT, "%.4g", number)
                                                : cell.toString())))))));
  }

  private static DomContent describeScores(Assessment<?> assessment) {
    List<List<Object>> scores = assessment.listScores();
    Map<String, List<Object>> byScore = new LinkedHashMap<>();
    scores.forEach(row ->
        byScore
            .computeIfAbsent(row.get(1) + ": " + row.get(2), name -> new ArrayList<>(List.of(name)))
            .add(row.getLast()));
    OptionalDouble level =
        assessment.model instanceof MeasureModel<?> own
            ? own.coverageLevel()
            : OptionalDouble.empty();
    return section(
        h2("Scores"),
        createTable(
            Stream.concat(
                    Stream.of("score"),
                    scores.stream().map(row -> row.getFirst().toString()).distinct())
                .toList(),
            byScore.values().stream()),
        p(
            "The baselines learn from at most "
                + Assessment.MAX_FOREST_ROWS
                + " examples. The forest sees a histogram's masses, merged to at most "
                + Assessment.MAX_FOREST_BINS
                + " bins, or a cloud's mean and deviation on each axis. The constant is the mean or the most frequent class."
                + (level.isPresent()
                    ? " Coverage is the share of intervals or sets that hold the truth; it should be near "
                        + level.getAsDouble()
                        + "."
                    : "")));
  }

  private static <T extends Output<T>> DomContent describeOutput(
      Assessment<T> assessment, String name) {
    ToDoubleFunction<T> read =
        output -> ((Regressor) output).getDimension(name).orElseThrow().getValue();
    double[] truth =
        assessment.predictions.stream()
            .map(prediction -> prediction.getExample().getOutput())
            .mapToDouble(read)
            .toArray();
    double[] predicted =
        assessment.predictions.stream().map(Prediction::getOutput).mapToDouble(read).toArray();
    double[] errors = Vectors.subtract(predicted, truth);
    return section(
        h2("Errors in " + name),
        Charts.drawScatter("observed", truth, "predicted", predicted, 1),
        Charts.drawScatter("predicted", predicted, "predicted - observed", errors, 0),
        h3("Largest errors"),
        createTable(
            List.of("id", "observed", "predicted", "error"),
            IntStream.of(Sorting.argsort(errors.length, i -> -Math.abs(errors[i])))
                .limit(LISTED_ROWS)
                .mapToObj(i -> List.of(assessment.ids.get(i), truth[i], predicted[i], errors[i]))));
  }

  private static <T extends Output<T>> DomContent describeClasses(Assessment<T> assessment) {
    List<String> names = Predictor.of(assessment.model).outputNames();
    ConfusionMatrix<Label> confusion =
        Scores.countConfusions(assessment.model, assessment.predictions);
    IntFunction<Label> predicted = i -> (Label) assessment.predictions.get(i).getOutput();
    IntFunction<String> observed =
        i -> ((Label) assessment.predictions.get(i).getExample().getOutput()).getLabel();
    return section(
        h2("Confusion matrix"),
        createTable(
            Stream.concat(Stream.of("observed \\ predicted"), names.stream()).toList(),
            names.stream()
                .map(truth ->
                    Stream.<Object>concat(
                            Stream.of(truth),
                            names.stream()
                                .map(guess ->
                                    Math.round(
                                        confusion.confusion(new Label(guess), new Label(truth)))))
                        .toList())),
        h3("Most confident mistakes"),
        createTable(
            List.of("id", "observed", "predicted", "probability"),
            IntStream.of(
                    Sorting.argsort(assessment.ids.size(), i -> -predicted.apply(i).getScore()))
                .filter(i -> !predicted.apply(i).getLabel().equals(observed.apply(i)))
                .limit(LISTED_ROWS)
                .mapToObj(i ->
                    List.of(
                        assessment.ids.get(i),
                        observed.apply(i),
                        predicted.apply(i).getLabel(),
                        predicted.apply(i).getScore()))));
  }

  private static DomContent describeInputs(Model<?> model, Predictor predictor) {
    List<String> features = predictor.layout().listInputNames(model.getFeatureIDMap());
    List<String> columns = predictor.columns().names();
    Map<String, String> userNames = new HashMap<>();
    IntStream.range(0, columns.size()).forEach(i -> userNames.put(features.get(i), columns.get(i)));
    String kind = predictor.space().support().isPresent() ? "bin" : "axis";
    return section(
        h2("What matters"),
        p(
            "The typical size of each "
                + kind
                + "'s effect on a prediction, to first order. Effects of correlated inputs can cancel."),
        each(
            new TreeMap<>(model.getTopFeatures(LISTED_ROWS)).entrySet(),
            output ->
                section(
                    h3(output.getKey()),
                    createTable(
                        List.of(kind, "effect", ""),
                        output.getValue().stream()
                            .map(feature ->
                                List.of(
                                    userNames.getOrDefault(feature.getA(), feature.getA()),
                                    feature.getB(),
                                    meter()
                                        .attr("value", feature.getB())
                                        .attr("max", output.getValue().getFirst().getB())))))));
  }
}
