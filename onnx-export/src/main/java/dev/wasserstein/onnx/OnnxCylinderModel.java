package dev.wasserstein.onnx;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.regression.Interval;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.tribuo.Example;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.regression.Regressor;

/**
 * An {@link OnnxModel} of numeric outputs, with intervals if it came from a {@code ConformalModel}.
 */
public final class OnnxCylinderModel extends OnnxModel<Regressor> {
  private static final long serialVersionUID = 1L;

  OnnxCylinderModel(
      String name, ModelProvenance provenance, Description description, Session session) {
    super(name, provenance, description, session);
  }

  /** Opens a file on the CPU, like {@link #open(Path, Device, Class)}. */
  public static OnnxCylinderModel open(Path file) throws IOException {
    return open(file, Device.cpu());
  }

  /** Opens a file on a device, like {@link #open(Path, Device, Class)}. */
  public static OnnxCylinderModel open(Path file, Device device) throws IOException {
    return (OnnxCylinderModel) open(file, device, Regressor.class);
  }

  /** Opens a file's content from a stream, which stays open. */
  public static OnnxCylinderModel open(InputStream in, Device device) throws IOException {
    return (OnnxCylinderModel) open(in, device, Regressor.class);
  }

  /** Opens a file's content. */
  public static OnnxCylinderModel open(byte[] content, Device device) throws IOException {
    return (OnnxCylinderModel) open(content, device, Regressor.class);
  }

  /** Returns the interval for an example. The file must come from a {@code ConformalModel}. */
  public Interval interval(Example<Regressor> example) {
    return intervals(List.of(example), session.getOnlyOutput()).getFirst();
  }

  /** Returns one output's {@linkplain #interval interval} for each example. */
  public List<Interval> intervals(Iterable<Example<Regressor>> examples, String output) {
    requireIntervals();
    int column = session.findOutput(output);
    return Stream.of(
            session.computeTensors(
                session.readExamples(examples),
                List.of(
                    GraphFormat.LOWER, GraphFormat.OUTPUT, GraphFormat.UPPER, GraphFormat.NOVELTY)))
        .map(rows ->
            new Interval(rows[0][column], rows[1][column], rows[2][column], rows[3][0] <= 1))
        .toList();
  }

  /** Returns each example's novelty score. Above 1, its {@linkplain #interval interval} is void. */
  public double[] novelty(Iterable<Example<Regressor>> examples) {
    requireIntervals();
    return session.computeColumn(session.readExamples(examples), GraphFormat.NOVELTY, 0);
  }

  private void requireIntervals() {
    require(level().isPresent(), "the file has no intervals; export a ConformalModel");
  }
}
