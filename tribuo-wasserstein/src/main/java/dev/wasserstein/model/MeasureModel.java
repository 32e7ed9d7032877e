package dev.wasserstein.model;

import ai.onnx.proto.OnnxMl;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.ModelExporter;
import dev.wasserstein.internal.model.Predictor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import org.tribuo.Model;
import org.tribuo.ONNXExportable;
import org.tribuo.Output;
import org.tribuo.util.onnx.ONNXNode;
import org.tribuo.util.onnx.ONNXRef;

/**
 * A model of measures: a single function, an ensemble or a calibrated model, for any kind of
 * output. Each is also a Tribuo {@link Model}, is immutable and thread-safe, saves atomically,
 * exports to ONNX and scores on Spark.
 *
 * @param <T> the kind of output
 */
public interface MeasureModel<T extends Output<T>> extends ONNXExportable {
  /**
   * Reads a file of any of this library's models, from {@link Model#serializeToFile} or from Java
   * serialization.
   *
   * @throws IOException naming the file, if it is cut off, altered, too new, or not such a model
   */
  static MeasureModel<?> load(Path file) throws IOException {
    return ModelEnvelope.load(file, MeasureModel.class);
  }

  /** Returns how this model reads examples. */
  default MeasureSpace space() {
    return predictor().space();
  }

  /**
   * Returns the names of the outputs or classes, in text order, which is that of a prediction's
   * values.
   */
  default List<String> outputNames() {
    return predictor().outputNames();
  }

  /**
   * Returns the probability with which intervals or prediction sets hold the truth, if the model
   * has any.
   */
  default OptionalDouble coverageLevel() {
    return OptionalDouble.empty();
  }

  /** Returns this model as Tribuo's type. */
  Model<T> asModel();

  /**
   * Returns the form that this library's other modules take.
   *
   * @hidden
   */
  Predictor predictor();

  @Override
  default OnnxMl.ModelProto exportONNXModel(String domain, long modelVersion) {
    return ModelExporter.export(asModel(), domain, modelVersion, false);
  }

  @Override
  default ONNXNode writeONNXGraph(ONNXRef<?> input) {
    return ModelExporter.append(asModel(), input);
  }
}
