package dev.wasserstein.internal.model;

import static dev.wasserstein.internal.util.Checks.require;

import ai.onnx.proto.OnnxMl;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.export.Graph;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.export.GraphSpace;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.Support;
import dev.wasserstein.model.MeasureModel;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tribuo.FeatureMap;
import org.tribuo.ImmutableFeatureMap;
import org.tribuo.Model;
import org.tribuo.ONNXExportable;
import org.tribuo.OutputInfo;
import org.tribuo.Tribuo;
import org.tribuo.ensemble.EnsembleModel;
import org.tribuo.impl.ModelDataCarrier;
import org.tribuo.regression.RegressionInfo;
import org.tribuo.util.onnx.ONNXContext;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXRef;

/**
 * Builds the ONNX form of a model, with metadata that describes it: in plain text for people, and
 * in full for our runner.
 */
public final class ModelExporter {
  /** Up to this ratio of an output's magnitude to its spread, single precision holds every step. */
  private static final double MAX_FLOAT_RATIO = 8;

  /** Up to this ratio, a float32 output keeps the spread to 1e-5. */
  private static final double MAX_FLOAT_OUTPUT_RATIO = 64;

  /** Outputs within this factor of one stay clear of the limits of float32. */
  private static final double MAX_FLOAT_MAGNITUDE = 1e25;

  private ModelExporter() {}

  /**
   * Returns the ONNX model.
   *
   * @param derivatives whether to add the first variation and the Wasserstein gradient as outputs
   * @throws IllegalArgumentException if the model is not of a kind that {@link Predictor#of} takes
   */
  public static OnnxMl.ModelProto export(
      Model<?> model, String domain, long modelVersion, boolean derivatives) {
    Predictor predictor = Predictor.of(model);
    ImmutableFeatureMap features = findFeatures(model);
    GraphSpace space = describeSpace(predictor, features);
    Graph graph =
        new Graph(
            space, predictor.tensors(), selectPrecision(model.getOutputIDInfo()), derivatives);
    OnnxMl.ModelProto.Builder proto =
        ONNXExportable.buildModel(new ONNXContext(), domain, modelVersion, model).toBuilder()
            .setGraph(graph.toProto(model.getClass().getSimpleName()));
    Map<String, String> entries = describeInputs(predictor, features, space.bins());
    entries.put(GraphFormat.VERSION_KEY, GraphFormat.VERSION);
    entries.put(
        GraphFormat.SPACE_KEY,
        Base64.getEncoder().encodeToString(SpaceCodec.write(predictor.space()).toByteArray()));
    entries.put(
        GraphFormat.MODEL_DATA_KEY,
        Protos.text(
            new ModelDataCarrier<>(
                    model.getName(),
                    model.getProvenance(),
                    features,
                    model.getOutputIDInfo(),
                    model.generatesProbabilities(),
                    Tribuo.VERSION)
                .serialize()));
    entries.put(GraphFormat.BYTES_PER_POINT_KEY, Long.toString(graph.estimateBytes(true)));
    entries.put(GraphFormat.BYTES_PER_INPUT_KEY, Long.toString(graph.estimateBytes(false)));
    entries.put(GraphFormat.ROOT_KEY, Double.toString(findRoot(predictor.output())));
    entries.put("wasserstein.outputs", joinLines(predictor.outputNames().stream()));
    if (model instanceof MeasureModel<?> own) {
      own.coverageLevel()
          .ifPresent(level -> entries.put(GraphFormat.LEVEL_KEY, Double.toString(level)));
    }
    entries.forEach((key, value) -> proto.addMetadataPropsBuilder().setKey(key).setValue(value));
    return proto
        .setDocString(
            "A function of "
                + predictor.space()
                + ". The metadata describes its inputs and outputs.")
        .build();
  }

  /** Writes a model into a graph of Tribuo's, whose one input has a column for each feature. */
  public static ONNXNode append(Model<?> model, ONNXRef<?> input) {
    Predictor predictor = Predictor.of(model);
    require(
        predictor.layout().countBins() > 0 && predictor.space().covariateCount() == 0,
        "Tribuo's graphs have no input for point clouds or covariates; export the ensemble with OnnxExport");
    for (OnnxMl.ValueInfoProto declared : input.onnxContext().buildGraph().getInputList()) {
      long columns = declared.getType().getTensorType().getShape().getDim(1).getDimValue();
      require(
          !declared.getName().equals(input.getReference())
              || columns == predictor.layout().countBins(),
          "the graph has %d input columns for %d bins, so mass would be lost; build the data set with MeasureSpace.dataset, or export the ensemble with OnnxExport",
          columns,
          predictor.layout().countBins());
    }
    Graph.Precision precision = selectPrecision(model.getOutputIDInfo());
    require(
        precision != Graph.Precision.DOUBLE,
        "Tribuo's graphs have float32 outputs, which cannot resolve these targets; export the ensemble with OnnxExport");
    return new Graph(
            describeSpace(predictor, findFeatures(model)), predictor.tensors(), precision, false)
        .appendTo(input);
  }

  /** An ensemble of Tribuo's has its data set's feature map, which may lack bins. */
  private static ImmutableFeatureMap findFeatures(Model<?> model) {
    return model instanceof EnsembleModel<?> ensemble
        ? findFeatures(ensemble.getModels().getFirst())
        : model.getFeatureIDMap();
  }

  private static GraphSpace describeSpace(Predictor predictor, ImmutableFeatureMap features) {
    MeasureSpace space = predictor.space();
    int[] bins =
        GraphFormat.findBins(
            predictor.layout().countBins(),
            predictor.layout().listMeasureFeatures(features),
            features);
    return new GraphSpace(
        space.support(), bins, space.dimension(), space.axisTransforms(), space.covariateCount());
  }

  /**
   * Returns the range of an output's training targets, or if they are constant, their magnitude.
   */
  public static double computeSpread(OutputInfo<?> outputs, String name) {
    if (!(outputs instanceof RegressionInfo targets)) {
      return 1;
    }
    double range = targets.getMax(name) - targets.getMin(name);
    return range > 0 ? range : targets.getMax(name) != 0 ? Math.abs(targets.getMax(name)) : 1;
  }

  private static Graph.Precision selectPrecision(OutputInfo<?> outputs) {
    double ratio = 1;
    if (outputs instanceof RegressionInfo targets) {
      for (String name : OutputCodec.of(targets).names()) {
        double spread = computeSpread(targets, name);
        boolean isInRange = spread < MAX_FLOAT_MAGNITUDE && spread > 1 / MAX_FLOAT_MAGNITUDE;
        ratio =
            Math.max(
                ratio,
                isInRange ? Math.abs(targets.getMax(name)) / spread : Double.POSITIVE_INFINITY);
      }
    }
    return ratio <= MAX_FLOAT_RATIO
        ? Graph.Precision.FLOAT
        : ratio <= MAX_FLOAT_OUTPUT_RATIO ? Graph.Precision.MIXED : Graph.Precision.DOUBLE;
  }

  private static double findRoot(Expression output) {
    return output.listNodes().stream()
        .mapToDouble(node ->
            node.operation() instanceof Operator.Links(List<Link> links)
                ? links.getFirst().root()
                : 1)
        .max()
        .orElseThrow();
  }

  private static Map<String, String> describeInputs(
      Predictor predictor, FeatureMap features, int[] bins) {
    MeasureSpace space = predictor.space();
    List<String> recorded = predictor.columns().names();
    List<String> names =
        recorded.isEmpty() ? predictor.layout().listInputNames(features) : recorded;
    Map<String, String> entries = new TreeMap<>();
    if (space.support().isPresent()) {
      Support support = space.support().get();
      entries.put(
          "wasserstein.layout",
          "input: float32 [batch, " + support.size() + "], the masses of " + space);
      entries.put("wasserstein.columns", joinLines(IntStream.of(bins).mapToObj(names::get)));
      entries.put(
          "wasserstein.support",
          joinLines(IntStream.of(bins).mapToObj(bin -> Arrays.toString(support.point(bin)))));
    } else {
      entries.put(
          "wasserstein.layout",
          "points: float64 [batch, atoms, "
              + space.dimension()
              + "]; masses: float32 [batch, atoms], padded with zeros");
      entries.put("wasserstein.columns", joinLines(names.stream()));
    }
    if (space.covariateCount() > 0) {
      entries.put(
          "wasserstein.covariates",
          joinLines(
              Stream.concat(space.covariateNames().stream(), Stream.of("log(total mass)"))
                  .limit(space.covariateCount())));
      entries.merge(
          "wasserstein.layout",
          "; covariates: float64 [batch, " + space.covariateCount() + "]",
          String::concat);
    }
    return entries;
  }

  private static String joinLines(Stream<String> items) {
    return items.map(item -> item.replace("\n", " ")).collect(Collectors.joining("\n"));
  }
}
