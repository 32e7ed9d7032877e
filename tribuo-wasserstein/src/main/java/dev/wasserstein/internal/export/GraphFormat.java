package dev.wasserstein.internal.export;

import dev.wasserstein.internal.util.Sorting;
import java.util.List;
import org.tribuo.ImmutableFeatureMap;

/** The names in an exported ONNX file, which docs/deploy.md describes. */
public final class GraphFormat {
  /** The version of the layout. */
  public static final String VERSION = "2";

  /** The input tensor of histograms. */
  public static final String INPUT = "input";

  /** The input tensor of clouds' points. */
  public static final String POINTS = "points";

  /** The input tensor of clouds' masses. */
  public static final String MASSES = "masses";

  /** The input tensor of covariates, in a space that has any. */
  public static final String COVARIATES = "covariates";

  /** The output tensor of predictions. */
  public static final String OUTPUT = "output";

  /** The output tensor of intervals' lower ends. */
  public static final String LOWER = "lower";

  /** The output tensor of intervals' upper ends. */
  public static final String UPPER = "upper";

  /** The output tensor of novelty scores, which comes with intervals. */
  public static final String NOVELTY = "novelty";

  /** The output tensor of each class's margin above the threshold of a prediction set. */
  public static final String MEMBERSHIP = "membership";

  /** The optional output tensor of first variations. */
  public static final String FIRST_VARIATION = "first_variation";

  /** The optional output tensor of Wasserstein gradients. */
  public static final String GRADIENT = "gradient";

  /** The start of the name of each inner tensor that holds a model's integrals. */
  public static final String INTEGRALS = "integrals";

  /** Metadata: {@link #VERSION}. */
  public static final String VERSION_KEY = "wasserstein.version";

  /** Metadata: the space, in Base64. */
  public static final String SPACE_KEY = "wasserstein.space";

  /** Metadata: Tribuo's feature map, output domain and provenance, in Base64. */
  public static final String MODEL_DATA_KEY = "wasserstein.model_data";

  /** Metadata: about how many bytes a run needs for each atom of each cloud. */
  public static final String BYTES_PER_POINT_KEY = "wasserstein.bytes_per_point";

  /** Metadata: about how many more bytes a run needs for each input, whatever its size. */
  public static final String BYTES_PER_INPUT_KEY = "wasserstein.bytes_per_input";

  /** Metadata: p if the outputs are p-th roots, else 1. */
  public static final String ROOT_KEY = "wasserstein.root";

  /** Metadata: the probability of coverage, if the graph has intervals. */
  public static final String LEVEL_KEY = "wasserstein.level";

  /** ONNX files are protocol buffers, which end at two gibibytes. */
  public static final long MAX_FILE_BYTES = 2_000_000_000;

  private GraphFormat() {}

  /** Returns the bin of each input column, given the features' names with the bins' first. */
  public static int[] findBins(int count, List<String> names, ImmutableFeatureMap features) {
    return Sorting.argsort(count, bin -> features.getID(names.get(bin)));
  }
}
