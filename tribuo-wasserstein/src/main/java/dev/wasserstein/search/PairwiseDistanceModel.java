package dev.wasserstein.search;

import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.oracle.labs.mlrg.olcut.provenance.ObjectProvenance;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.codec.RecordFile;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Differences;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.ExpressionCodec;
import dev.wasserstein.internal.cylinder.NetworkCodec;
import dev.wasserstein.internal.export.GraphSpace;
import dev.wasserstein.internal.export.PairGraphs;
import dev.wasserstein.internal.protos.PairwiseDistanceProto;
import dev.wasserstein.internal.search.PairFunction;
import dev.wasserstein.internal.search.PairHead;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.regression.TrainingReport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.MutableDataset;
import org.tribuo.Output;
import org.tribuo.impl.ArrayExample;

/**
 * A learned estimate of W<sub>p</sub> between any two measures of a space; see {@link
 * PairwiseDistanceTrainer}. It is symmetric, and zero on equal measures, by construction; in
 * batches both hold up to single-precision rounding. Only a Euclidean model satisfies the triangle
 * inequality. Immutable and thread-safe.
 */
public final class PairwiseDistanceModel {
  private static final byte[] SIGNATURE = RecordFile.signature("pairwise distance 1");
  private static final long MAX_MATRIX_ENTRIES = 1 << 28;

  private final MeasureSpace space;
  private final double order;
  private final PairFunction function;
  private final Report report;
  private final ByteString trainerProvenance;

  PairwiseDistanceModel(
      MeasureSpace space,
      double order,
      PairFunction function,
      Report report,
      ByteString trainerProvenance) {
    this.space = space;
    this.order = order;
    this.function = function;
    this.report = report;
    this.trainerProvenance = trainerProvenance;
  }

  /** Returns the space of the measures. */
  public MeasureSpace space() {
    return space;
  }

  /** Returns the order p. */
  public double order() {
    return order;
  }

  /**
   * Returns true if the estimate is the Euclidean distance between {@linkplain #embed(List)
   * embeddings}.
   */
  public boolean isEuclidean() {
    return function.head().isEuclidean();
  }

  /**
   * Returns the mean relative error on random pairs of measures that were held out from training.
   */
  public double heldOutError() {
    return report().figure("held-out error");
  }

  /**
   * Returns the settings, the loss curves, and the figures "held-out error" and "held-out error of
   * near pairs".
   */
  public TrainingReport report() {
    return new TrainingReport(report);
  }

  /** Returns the provenance of the trainer, with all its options. */
  public ObjectProvenance getTrainerProvenance() {
    try {
      return Protos.provenance(trainerProvenance);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("the trainer's provenance is corrupt", e);
    }
  }

  /** Returns the estimate of W<sub>p</sub>. */
  public double estimateDistance(Measure mu, Measure nu) {
    return function.evaluate(space.transform(mu), space.transform(nu));
  }

  /**
   * Returns the estimate for the measures at each index of two lists of equal size, on all cores.
   */
  public double[] estimateDistances(List<Measure> first, List<Measure> second) {
    require(
        first.size() == second.size(),
        "the lists differ in size: first has %d measures, second has %d",
        first.size(),
        second.size());
    return function.evaluatePairs(
        transform("first measure", first), transform("second measure", second));
  }

  /**
   * Returns the symmetric matrix of estimates, with a diagonal of zeros. Each measure is embedded
   * once.
   */
  public double[][] estimateDistanceMatrix(List<Measure> measures) {
    checkMatrixSize(measures.size(), measures.size());
    FMatrixRMaj embeddings = function.embed(transform("measure", measures));
    return function.evaluateMatrix(embeddings, embeddings, true);
  }

  /**
   * Returns the estimate from each of {@code rows} to each of {@code columns}, on all cores.
   *
   * @throws IllegalArgumentException for more than 2<sup>28</sup> entries
   */
  public double[][] estimateDistanceMatrix(List<Measure> rows, List<Measure> columns) {
    checkMatrixSize(rows.size(), columns.size());
    return function.evaluateMatrix(
        function.embed(transform("row", rows)),
        function.embed(transform("column", columns)),
        false);
  }

  private void checkMatrixSize(int rowCount, int columnCount) {
    int width = function.encoder().width();
    long entryCount = (long) Math.max(rowCount, width) * Math.max(columnCount, width);
    require(
        entryCount <= MAX_MATRIX_ENTRIES,
        "%d by %d measures with embeddings of width %d exceed the limit of %d matrix entries; split the lists",
        rowCount,
        columnCount,
        width,
        MAX_MATRIX_ENTRIES);
  }

  private List<Measure> transform(String kind, List<Measure> measures) {
    List<Measure> all = List.copyOf(measures);
    return IntStream.range(0, all.size())
        .mapToObj(i -> Checks.at(kind, i, () -> space.transform(all.get(i))))
        .toList();
  }

  /**
   * Returns the first variation of the estimate in {@code mu} at each of its points, with integral
   * zero. For {@code nu}, swap the arguments.
   */
  public double[] computeFirstVariation(Measure mu, Measure nu) {
    return function.linearize(space.transform(mu), space.transform(nu)).computeFirstVariation();
  }

  /**
   * Returns the Wasserstein gradient of the estimate in {@code mu} at each of its points, in
   * transformed coordinates. For {@code nu}, swap the arguments.
   */
  public double[][] computeGradient(Measure mu, Measure nu) {
    return space
        .support()
        .map(support -> Differences.on(support).gradient(computeFirstVariation(mu, nu)))
        .orElseGet(() ->
            function.linearize(space.transform(mu), space.transform(nu)).computeCloudGradient());
  }

  /**
   * Returns one vector for each measure, such that Euclidean distances estimate W<sub>p</sub>.
   *
   * @throws IllegalStateException if the model is not {@linkplain #isEuclidean Euclidean}
   */
  public double[][] embed(List<Measure> measures) {
    if (!isEuclidean()) {
      throw new IllegalStateException(
          "the model has no Euclidean embedding; train it with euclidean(true)");
    }
    checkMatrixSize(measures.size(), 1);
    DMatrixRMaj embeddings = Matrices.widen(function.embed(transform("measure", measures)));
    CommonOps_DDRM.scale(function.scale(), embeddings);
    return embeddings.get2DData();
  }

  /**
   * Returns an example with the same output and weight, whose features are the {@linkplain
   * #embed(List) embedding} of its measure.
   */
  public <T extends Output<T>> Example<T> embedExample(Example<T> example) {
    double[] values = embed(List.of(space.measure(example)))[0];
    // Names of equal length sort in the order of their indices.
    String[] names =
        IntStream.range(0, values.length)
            .mapToObj(i -> "embedding-" + Integer.toString(10_000 + i).substring(1))
            .toArray(String[]::new);
    ArrayExample<T> embedded = new ArrayExample<>(example.getOutput(), names, values);
    embedded.setWeight(example.getWeight());
    return embedded;
  }

  /**
   * Returns the data set of {@linkplain #embedExample embedded examples}, for any Tribuo trainer.
   */
  public <T extends Output<T>> Dataset<T> embedDataset(Dataset<T> dataset) {
    List<Example<T>> examples = List.copyOf(dataset.getData());
    return new MutableDataset<>(
        Parallel.map(
            examples.size(), i -> Checks.at("example", i, () -> embedExample(examples.get(i)))),
        dataset.getProvenance(),
        dataset.getOutputFactory());
  }

  /**
   * Writes two ONNX files, each atomically, so that a measure is embedded once for many distances.
   *
   * @param encoderFile maps measures, in the input layout of exported models, to {@code output}:
   *     float64 [batch, width]
   * @param distanceFile maps two such tensors, {@code first} and {@code second}, to {@code output}:
   *     float64 [batch, 1]
   */
  public void exportOnnx(Path encoderFile, Path distanceFile) throws IOException {
    require(
        !encoderFile.toAbsolutePath().normalize().equals(distanceFile.toAbsolutePath().normalize()),
        "encoderFile and distanceFile are both %s",
        encoderFile);
    GraphSpace inputs =
        new GraphSpace(
            space.support(),
            Vectors.range(space.support().map(Support::size).orElse(0)),
            space.dimension(),
            space.axisTransforms(),
            0);
    AtomicFile.write(
        encoderFile,
        PairGraphs.exportEncoder(inputs, function.encoder(), function.scale())::writeTo);
    AtomicFile.write(
        distanceFile,
        PairGraphs.exportDistance(
                function.head().network(), function.encoder().width(), function.scale())
            ::writeTo);
  }

  /** Writes the model, replacing any older file atomically. */
  public void save(Path file) throws IOException {
    PairwiseDistanceProto proto =
        PairwiseDistanceProto.newBuilder()
            .setSpace(SpaceCodec.write(space))
            .setOrder(order)
            .setEncoder(ExpressionCodec.write(function.encoder()))
            .addAllHead(NetworkCodec.write(function.head().network()))
            .setScale(function.scale())
            .setReport(report.proto())
            .setProvenance(trainerProvenance)
            .build();
    AtomicFile.write(
        file,
        out -> {
          out.write(SIGNATURE);
          out.write(RecordFile.frame(proto));
        });
  }

  /**
   * Reads a saved model.
   *
   * @throws IOException if the file is truncated, corrupt or of another format
   */
  public static PairwiseDistanceModel load(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      RecordFile records = new RecordFile(in);
      require(
          records.startsWith(SIGNATURE), "it lacks the signature of pairwise distance format 1");
      PairwiseDistanceProto proto = PairwiseDistanceProto.parseFrom(records.readNext());
      MeasureSpace space = SpaceCodec.read(proto.getSpace());
      Expression encoder = ExpressionCodec.read(proto.getEncoder(), space.support());
      return new PairwiseDistanceModel(
          space,
          proto.getOrder(),
          new PairFunction(
              encoder, PairHead.read(proto.getHeadList(), encoder.width()), proto.getScale()),
          new Report(proto.getReport()),
          proto.getProvenance());
    } catch (IllegalArgumentException | InvalidProtocolBufferException e) {
      throw new IOException(
          file + " is not a readable PairwiseDistanceModel: " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return "learned distance of order " + order + " between " + space;
  }
}
