package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.ByteString;
import dev.wasserstein.internal.nn.Activation;
import dev.wasserstein.internal.nn.Average;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Gate;
import dev.wasserstein.internal.nn.Jitter;
import dev.wasserstein.internal.nn.Layer;
import dev.wasserstein.internal.nn.Maximum;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.Periodic;
import dev.wasserstein.internal.nn.Ratio;
import dev.wasserstein.internal.protos.CTransformsProto;
import dev.wasserstein.internal.protos.CylinderFunctionProto;
import dev.wasserstein.internal.protos.FrameProto;
import dev.wasserstein.internal.protos.LayerProto;
import dev.wasserstein.internal.protos.MatrixProto;
import dev.wasserstein.internal.protos.PointNetworkProto;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.Support;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** Writes networks as protocol buffers, and reads them back with every shape checked. */
public final class NetworkCodec {
  private NetworkCodec() {}

  static CylinderFunctionProto write(CylinderNetwork network) {
    CylinderFunctionProto.Builder proto =
        CylinderFunctionProto.newBuilder()
            .addAllHead(write(network.head()))
            .addAllCovariateCentre(Protos.repeated(network.covariateScaler().centre()))
            .addAllCovariateScale(Protos.repeated(network.covariateScaler().scale()));
    switch (network.functions()) {
      case Table table ->
          proto.setTable(write(table.values())).setDoublePrecision(table.isDoublePrecision());
      case PointNetwork points ->
          proto.setPointNetwork(
              PointNetworkProto.newBuilder()
                  .setFrame(write(points.scaler()))
                  .addAllLayers(write(points.network())));
      case CTransforms transforms -> {
        CTransformsProto.Builder parts =
            proto
                .getCTransformsBuilder()
                .setFrame(write(transforms.scaler()))
                .setOrder(transforms.order());
        transforms
            .references()
            .forEach(reference ->
                parts
                    .addAtoms(write(reference.atoms()))
                    .addPotentials(write(reference.potentials())));
      }
    }
    return proto.build();
  }

  /** Returns the saved form of a network's layers. */
  public static List<LayerProto> write(Network network) {
    return network.layers().stream().map(NetworkCodec::write).toList();
  }

  private static LayerProto write(Layer layer) {
    LayerProto.Builder proto = LayerProto.newBuilder();
    switch (layer) {
      case Dense dense ->
          proto.getDenseBuilder().setWeights(write(dense.weights())).setBias(write(dense.bias()));
      case Periodic periodic ->
          proto
              .getPeriodicBuilder()
              .setWeights(write(periodic.frequencies()))
              .setBias(write(periodic.phases()));
      case Maximum maximum ->
          proto
              .getMaximumBuilder()
              .setGroups(maximum.groups())
              .setTemperature(maximum.temperature());
      case Jitter jitter -> proto.setJitter(write(jitter.offsets()));
      case Average average -> proto.setAverage(average.copies());
      case Gate _ -> proto.setGate(true);
      case Ratio ratio -> proto.setRatio(ratio.count());
      case Activation activation ->
          proto.setActivation(LayerProto.Activation.valueOf(activation.name()));
    }
    return proto.build();
  }

  private static FrameProto write(Scaler scaler) {
    return FrameProto.newBuilder()
        .addAllCentre(Protos.repeated(scaler.centre()))
        .addAllScale(Protos.repeated(scaler.scale()))
        .addAllLower(Protos.repeated(scaler.lower()))
        .addAllUpper(Protos.repeated(scaler.upper()))
        .build();
  }

  private static MatrixProto write(FMatrixRMaj matrix) {
    ByteBuffer bytes = ByteBuffer.allocate(matrix.getNumElements() * Float.BYTES);
    bytes
        .order(ByteOrder.LITTLE_ENDIAN)
        .asFloatBuffer()
        .put(matrix.data, 0, matrix.getNumElements());
    return MatrixProto.newBuilder()
        .setRows(matrix.numRows)
        .setColumns(matrix.numCols)
        .setValues(ByteString.copyFrom(bytes))
        .build();
  }

  static CylinderNetwork read(CylinderFunctionProto proto, Optional<Support> support) {
    require(proto.hasTable() == support.isPresent(), "the test functions do not fit the space");
    TestFunctions functions =
        switch (proto.getTestFunctionsCase()) {
          case TABLE ->
              new Table(support.orElseThrow(), read(proto.getTable()), proto.getDoublePrecision());
          case POINT_NETWORK -> {
            Scaler scaler = read(proto.getPointNetwork().getFrame());
            yield new PointNetwork(
                scaler, read(scaler.dimension(), proto.getPointNetwork().getLayersList()));
          }
          case C_TRANSFORMS -> read(proto.getCTransforms());
          case TESTFUNCTIONS_NOT_SET ->
              throw createIllegalArgument("the test functions are missing");
        };
    Scaler scaler =
        Scaler.of(
            Protos.array(proto.getCovariateCentreList()),
            Protos.array(proto.getCovariateScaleList()));
    return new CylinderNetwork(
        functions, scaler, read(functions.count() + scaler.dimension(), proto.getHeadList()));
  }

  private static CTransforms read(CTransformsProto proto) {
    require(proto.getAtomsCount() == proto.getPotentialsCount(), "a reference has no potentials");
    return new CTransforms(
        read(proto.getFrame()),
        proto.getOrder(),
        IntStream.range(0, proto.getAtomsCount())
            .mapToObj(i ->
                new CTransforms.Reference(read(proto.getAtoms(i)), read(proto.getPotentials(i))))
            .toList());
  }

  /** Reads the layers of a network with the given number of inputs. */
  public static Network read(int inputs, List<LayerProto> layers) {
    return new Network(inputs, layers.stream().map(NetworkCodec::read).toList());
  }

  private static Layer read(LayerProto proto) {
    return switch (proto.getKindCase()) {
      case DENSE ->
          new Dense(read(proto.getDense().getWeights()), read(proto.getDense().getBias()));
      case PERIODIC ->
          new Periodic(read(proto.getPeriodic().getWeights()), read(proto.getPeriodic().getBias()));
      case MAXIMUM ->
          new Maximum(proto.getMaximum().getGroups(), proto.getMaximum().getTemperature());
      case JITTER -> new Jitter(read(proto.getJitter()));
      case AVERAGE -> new Average(proto.getAverage());
      case GATE -> new Gate();
      case RATIO -> new Ratio(proto.getRatio());
      case ACTIVATION -> Activation.valueOf(proto.getActivation().name());
      case KIND_NOT_SET -> throw createIllegalArgument("a layer is of an unknown kind");
    };
  }

  private static Scaler read(FrameProto proto) {
    double[] centre = Protos.array(proto.getCentreList());
    double[] scale = Protos.array(proto.getScaleList());
    return proto.getLowerCount() == 0
        ? Scaler.of(centre, scale)
        : new Scaler(
            centre, scale, Protos.array(proto.getLowerList()), Protos.array(proto.getUpperList()));
  }

  private static FMatrixRMaj read(MatrixProto proto) {
    FloatBuffer values =
        readEntries(proto.getRows(), proto.getColumns(), Float.BYTES, proto.getValues())
            .asFloatBuffer();
    FMatrixRMaj matrix = new FMatrixRMaj(proto.getRows(), proto.getColumns());
    values.get(matrix.data);
    return matrix;
  }

  /** Returns a matrix's bytes, once their number is checked. */
  static ByteBuffer readEntries(int rows, int columns, int entryBytes, ByteString bytes) {
    require(
        rows > 0 && columns > 0 && (long) rows * columns * entryBytes == bytes.size(),
        "a matrix of %dx%d has %d bytes",
        rows,
        columns,
        bytes.size());
    return bytes.asReadOnlyByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
