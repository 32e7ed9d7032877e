package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.ByteString;
import dev.wasserstein.internal.protos.CylinderFunctionProto;
import dev.wasserstein.internal.protos.DoubleMatrixProto;
import dev.wasserstein.internal.protos.ExpressionProto;
import dev.wasserstein.internal.protos.LinkProto;
import dev.wasserstein.measure.Support;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;

/** Writes expressions as protocol buffers, and reads them back with every shape checked. */
public final class ExpressionCodec {
  private ExpressionCodec() {}

  /** Returns the saved form. */
  public static ExpressionProto write(Expression root) {
    ExpressionProto.Builder proto = ExpressionProto.newBuilder();
    List<Expression> nodes = root.listNodes();
    for (Expression expression : nodes) {
      ExpressionProto.Node.Builder node = proto.addNodesBuilder().setWidth(expression.width());
      expression.arguments().forEach(argument -> node.addArguments(nodes.indexOf(argument)));
      switch (expression.operation()) {
        case Leaf.Masses _ -> node.setName("MASSES");
        case Leaf.Covariates _ -> node.setName("COVARIATES");
        case Leaf.Coordinates _ -> node.setName("COORDINATES");
        case Leaf.Constant(double[] values) ->
            node.setConstant(write(DMatrixRMaj.wrap(1, values.length, values)));
        case Leaf.Integral(Expression integrand) -> node.setPointIntegral(write(integrand));
        case Leaf.Networks networks ->
            networks
                .members()
                .forEach(
                    member -> node.getNetworksBuilder().addMembers(NetworkCodec.write(member)));
        case Unary unary -> node.setName(unary.name());
        case Binary binary -> node.setName(binary.name());
        case Operator.Concat _ -> node.setName("CONCAT");
        case Operator.Linear linear -> node.setLinear(write(linear.matrix()));
        case Operator.Distances distances -> node.setDistances(write(distances.centres()));
        case Operator.Links links ->
            links.links().forEach(link -> node.getLinksBuilder().addLinks(write(link)));
        case Median(double[] weights) ->
            node.setMedian(write(DMatrixRMaj.wrap(1, weights.length, weights)));
      }
    }
    return proto.build();
  }

  private static LinkProto write(Link link) {
    return LinkProto.newBuilder()
        .setOffset(link.offset())
        .setScale(link.scale())
        .setLower(link.lower())
        .setUpper(link.upper())
        .setRoot(link.root())
        .build();
  }

  private static DoubleMatrixProto write(DMatrixRMaj matrix) {
    ByteBuffer bytes = ByteBuffer.allocate(matrix.getNumElements() * Double.BYTES);
    bytes
        .order(ByteOrder.LITTLE_ENDIAN)
        .asDoubleBuffer()
        .put(matrix.data, 0, matrix.getNumElements());
    return DoubleMatrixProto.newBuilder()
        .setRows(matrix.numRows)
        .setColumns(matrix.numCols)
        .setValues(ByteString.copyFrom(bytes))
        .build();
  }

  /** Reads the saved form; {@code support} is empty for a function of clouds. */
  public static Expression read(ExpressionProto proto, Optional<Support> support) {
    List<Expression> nodes = new ArrayList<>();
    for (ExpressionProto.Node node : proto.getNodesList()) {
      require(
          node.getArgumentsList().stream().allMatch(index -> index >= 0 && index < nodes.size()),
          "a node's argument is missing");
      nodes.add(
          switch (readOperation(node, support)) {
            case Leaf leaf -> Expression.of(leaf);
            case Operator operator ->
                Expression.of(operator, node.getArgumentsList().stream().map(nodes::get).toList());
          });
    }
    require(!nodes.isEmpty(), "the function is missing");
    return nodes.getLast();
  }

  /** Reads the single network and its links that format 1 holds. */
  public static Expression readFormat1(CylinderFunctionProto proto, Optional<Support> support) {
    return NetworkCodec.read(proto, support).toExpression().applyLinks(read(proto.getLinksList()));
  }

  private static Operation readOperation(ExpressionProto.Node node, Optional<Support> support) {
    return switch (node.getOperationCase()) {
      case NAME ->
          switch (node.getName()) {
            case "MASSES" -> new Leaf.Masses(node.getWidth());
            case "COVARIATES" -> new Leaf.Covariates(node.getWidth());
            case "COORDINATES" -> new Leaf.Coordinates(node.getWidth());
            case "CONCAT" -> new Operator.Concat();
            default ->
                node.getArgumentsCount() == 1
                    ? Unary.valueOf(node.getName())
                    : Binary.valueOf(node.getName());
          };
      case CONSTANT -> new Leaf.Constant(read(node.getConstant()).data);
      case POINT_INTEGRAL -> new Leaf.Integral(read(node.getPointIntegral(), support));
      case NETWORKS ->
          new Leaf.Networks(
              node.getNetworks().getMembersList().stream()
                  .map(member -> NetworkCodec.read(member, support))
                  .toList());
      case LINEAR -> new Operator.Linear(read(node.getLinear()));
      case DISTANCES -> new Operator.Distances(read(node.getDistances()));
      case LINKS -> new Operator.Links(read(node.getLinks().getLinksList()));
      case MEDIAN -> new Median(read(node.getMedian()).data);
      case OPERATION_NOT_SET -> throw createIllegalArgument("a node is of an unknown kind");
    };
  }

  private static List<Link> read(List<LinkProto> links) {
    return links.stream()
        .map(link ->
            new Link(
                link.getOffset(),
                link.getScale(),
                link.getLower(),
                link.getUpper(),
                link.getRoot()))
        .toList();
  }

  private static DMatrixRMaj read(DoubleMatrixProto proto) {
    DoubleBuffer values =
        NetworkCodec.readEntries(
                proto.getRows(), proto.getColumns(), Double.BYTES, proto.getValues())
            .asDoubleBuffer();
    DMatrixRMaj matrix = new DMatrixRMaj(proto.getRows(), proto.getColumns());
    values.get(matrix.data);
    return matrix;
  }
}
