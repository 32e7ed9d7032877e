package dev.wasserstein.onnx;

import static dev.wasserstein.internal.util.Checks.require;

import ai.onnx.proto.OnnxMl;
import com.oracle.labs.mlrg.olcut.util.Pair;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.TensorRunner;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hipparchus.util.MathArrays;
import org.tribuo.Example;
import org.tribuo.Excuse;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.protos.core.ModelProto;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.regression.RegressionInfo;

/**
 * A file of {@link OnnxExport}, running on ONNX Runtime as a Tribuo model. Thread-safe. For numeric
 * outputs, {@link OnnxCylinderModel} adds intervals.
 *
 * <p>It has the provenance of the model that was exported, and rejects the inputs that that model
 * rejects, with {@link IllegalArgumentException}. The methods that take no output name need a model
 * with one output. It holds native memory until it is closed; after that, every prediction throws
 * {@link IllegalStateException}.
 *
 * @param <T> the kind of output
 */
public sealed class OnnxModel<T extends Output<T>> extends Model<T> implements AutoCloseable
    permits OnnxCylinderModel {
  private static final long serialVersionUID = 1L;

  final transient Description description;
  final transient Session session;
  private final transient OutputCodec<T> codec;

  @SuppressWarnings("unchecked")
  OnnxModel(String name, ModelProvenance provenance, Description description, Session session) {
    super(
        name,
        provenance,
        description.data().featureDomain(),
        (ImmutableOutputInfo<T>) description.data().outputDomain(),
        description.data().generatesProbabilities());
    this.description = description;
    this.session = session;
    this.codec = OutputCodec.of(outputIDInfo);
  }

  /**
   * Opens a file on a device, and runs one prediction there.
   *
   * @param outputType the kind of output, such as {@code Label.class}
   * @throws IOException naming the file, if it is cut off, too new, or not an exported model of
   *     that kind
   * @throws IllegalStateException saying what is missing, if the device cannot run the whole graph
   */
  public static <T extends Output<T>> OnnxModel<T> open(
      Path file, Device device, Class<T> outputType) throws IOException {
    return cast(openAny(file, device), outputType, file.toString());
  }

  /**
   * Opens a file's content from a stream, which stays open, like {@link #open(Path, Device,
   * Class)}.
   */
  public static <T extends Output<T>> OnnxModel<T> open(
      InputStream in, Device device, Class<T> outputType) throws IOException {
    return open(in.readNBytes((int) GraphFormat.MAX_FILE_BYTES), device, outputType);
  }

  /** Opens a file's content, like {@link #open(Path, Device, Class)}. */
  public static <T extends Output<T>> OnnxModel<T> open(
      byte[] content, Device device, Class<T> outputType) throws IOException {
    return cast(openAny(content, device, "the content"), outputType, "the content");
  }

  /** Opens a file with any kind of output, like {@link #open(Path, Device, Class)}. */
  public static OnnxModel<?> openAny(Path file, Device device) throws IOException {
    if (Files.isDirectory(file) || Files.size(file) > GraphFormat.MAX_FILE_BYTES) {
      throw new IOException(
          file
              + " is not a readable exported model: it is a directory, or is larger than ONNX allows");
    }
    return openAny(Files.readAllBytes(file), device, file.toString());
  }

  static OnnxModel<?> openAny(byte[] content, Device device, String source) throws IOException {
    try {
      OnnxMl.ModelProto graph = Description.parse(content);
      Description description = Description.read(graph);
      return create(
          description.data().name(),
          description.data().provenance(),
          description,
          new Session(graph, description, device));
    } catch (IllegalArgumentException e) {
      throw new IOException(source + " is not a readable exported model: " + e.getMessage(), e);
    }
  }

  private static OnnxModel<?> create(
      String name, ModelProvenance provenance, Description description, Session session) {
    return (Object) description.data().outputDomain() instanceof RegressionInfo
        ? new OnnxCylinderModel(name, provenance, description, session)
        : new OnnxModel<>(name, provenance, description, session);
  }

  @SuppressWarnings("unchecked")
  private static <T extends Output<T>> OnnxModel<T> cast(
      OnnxModel<?> model, Class<T> outputType, String source) throws IOException {
    if (!model.validate(outputType)) {
      model.close();
      throw new IOException(
          source
              + " is not a readable exported model: its outputs are not of type "
              + outputType.getSimpleName());
    }
    return (OnnxModel<T>) model;
  }

  /** Returns how this model reads examples. */
  public final MeasureSpace space() {
    return description.space();
  }

  /** Returns the names of the outputs or classes, in the order of a prediction's values. */
  public final List<String> outputNames() {
    return codec.names();
  }

  /**
   * Returns the probability of coverage, or nothing if the file has neither intervals nor
   * prediction sets.
   */
  public final OptionalDouble level() {
    return description.level();
  }

  /**
   * Returns the form that this library's other modules take.
   *
   * @hidden
   */
  public final TensorRunner runner() {
    return session;
  }

  @Override
  public final Prediction<T> predict(Example<T> example) {
    return codec.decode(example, session.computeOutput(session.readExample(example)));
  }

  @Override
  protected final List<Prediction<T>> innerPredict(Iterable<Example<T>> examples) {
    return session.predict(examples, codec);
  }

  /** Returns F(μ). */
  public final double evaluate(Measure measure) {
    return evaluate(measure, session.getOnlyOutput());
  }

  /** Returns one output of F(μ). */
  public final double evaluate(Measure measure, String output) {
    return session.computeOutput(session.readMeasure(measure))[session.findOutput(output)];
  }

  /** Returns F at each measure. */
  public final double[] evaluate(List<Measure> measures) {
    return evaluate(measures, session.getOnlyOutput());
  }

  /** Returns one output of F at each measure. */
  public final double[] evaluate(List<Measure> measures, String output) {
    return session.computeColumn(
        session.readMeasures(measures), GraphFormat.OUTPUT, session.findOutput(output));
  }

  /** Returns F at each histogram, given as its masses in support order with any positive total. */
  public final double[] evaluate(float[][] histograms) {
    return evaluate(histograms, session.getOnlyOutput());
  }

  /** Returns one output of {@link #evaluate(float[][])}. */
  public final double[] evaluate(float[][] histograms, String output) {
    require(space().support().isPresent(), "the model takes %s, not histograms", space());
    InputSource rows = new ArraySource(space(), session.layout(), histograms);
    double[] results = session.computeColumn(rows, GraphFormat.OUTPUT, session.findOutput(output));
    // The graph marks a bad row with NaN. As a measure it is explained, or brought to a total of 1.
    for (int row = 0; row < results.length; row++) {
      if (Double.isNaN(results[row])) {
        results[row] = evaluate(rows.read(row, rows::readMeasure), output);
      }
    }
    return results;
  }

  /**
   * Returns the first variation at each point. The file must have been exported with derivatives.
   */
  public final double[] firstVariation(Measure measure) {
    return firstVariation(measure, session.getOnlyOutput());
  }

  /** Returns the {@linkplain #firstVariation(Measure) first variation} of one output. */
  public final double[] firstVariation(Measure measure, String output) {
    return MathArrays.concatenate(
        computeDerivative(session.readMeasure(measure), GraphFormat.FIRST_VARIATION, 1, output));
  }

  /**
   * Returns the {@linkplain #firstVariation(Measure) first variation} with an example's covariates.
   */
  public final double[] firstVariation(Example<?> example, String output) {
    return MathArrays.concatenate(
        computeDerivative(session.readExample(example), GraphFormat.FIRST_VARIATION, 1, output));
  }

  /**
   * Returns the Wasserstein gradient at each point. The file must have been exported with
   * derivatives.
   */
  public final double[][] gradient(Measure measure) {
    return gradient(measure, session.getOnlyOutput());
  }

  /** Returns the {@linkplain #gradient(Measure) Wasserstein gradient} of one output. */
  public final double[][] gradient(Measure measure, String output) {
    return computeDerivative(
        session.readMeasure(measure), GraphFormat.GRADIENT, space().dimension(), output);
  }

  /**
   * Returns the {@linkplain #gradient(Measure) Wasserstein gradient} with an example's covariates.
   */
  public final double[][] gradient(Example<?> example, String output) {
    return computeDerivative(
        session.readExample(example), GraphFormat.GRADIENT, space().dimension(), output);
  }

  private double[][] computeDerivative(InputSource input, String tensor, int width, String output) {
    require(
        description.outputTypes().containsKey(tensor),
        "the file has no derivatives; write it with OnnxExport.exportWithDerivatives");
    double[] values = session.computeTensors(input, List.of(tensor))[0][0];
    double[][] rows = new double[values.length / outputNames().size() / width][];
    int first = session.findOutput(output) * rows.length;
    for (int column = 0; column < rows.length; column++) {
      rows[session.bins().length > 0 ? session.bins()[column] : column] =
          Arrays.copyOfRange(values, (first + column) * width, (first + column + 1) * width);
    }
    return rows;
  }

  /** Returns an empty map, Tribuo's answer for a model with no global ranking of features. */
  @Override
  public final Map<String, List<Pair<String, Double>>> getTopFeatures(int n) {
    return Map.of();
  }

  /** Returns nothing, because the file does not hold the mean training input. */
  @Override
  public final Optional<Excuse<T>> getExcuse(Example<T> example) {
    return Optional.empty();
  }

  /** A copy shares the session, so closing either closes both. */
  @Override
  @SuppressWarnings("unchecked")
  protected final Model<T> copy(String newName, ModelProvenance newProvenance) {
    return (Model<T>) create(newName, newProvenance, description, session);
  }

  /** Always throws, because a saved copy could not keep its device. The file is the saved form. */
  @Override
  public final ModelProto serialize() {
    throw new UnsupportedOperationException(
        "an ONNX model is not saved; keep its ONNX file and open that again");
  }

  /** Always throws, like {@link #serialize}, and leaves the file as it is. */
  @Override
  public final void serializeToFile(Path file) throws IOException {
    ModelEnvelope.save(this, file);
  }

  final Object writeReplace() {
    return serialize();
  }

  /** Waits for the runs in progress and frees the native memory. A second call does nothing. */
  @Override
  public final void close() {
    session.close();
  }
}
