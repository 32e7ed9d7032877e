package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.CTransforms;
import dev.wasserstein.internal.cylinder.CylinderNetwork;
import dev.wasserstein.internal.cylinder.PointNetwork;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.cylinder.Table;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Layer;
import dev.wasserstein.internal.nn.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** The ONNX nodes of cylinder networks: their test functions, integrals and heads. */
final class NetworkEmitter {
  private final GraphInputs inputs;

  NetworkEmitter(GraphInputs inputs) {
    this.inputs = inputs;
  }

  /** Returns float32 [batch, outputs], with the members' outputs side by side. */
  Tensor emit(List<CylinderNetwork> members) {
    boolean stacks =
        members.size() > 1
            && members.stream().allMatch(member -> member.functions() instanceof Table)
            && LayerEmitter.canStack(members.stream().map(CylinderNetwork::head).toList());
    if (!stacks) {
      return Tensor.concat(members.stream().map(member -> emitStack(List.of(member))).toList(), -1);
    }
    Tensor outputs = emitStack(members);
    return outputs.transpose(0, 1).reshape(Tensor.BATCH, members.size() * outputs.length(-1));
  }

  private Tensor emitStack(List<CylinderNetwork> members) {
    Tensor integrals =
        switch (members.getFirst().functions()) {
          case Table _ ->
              emitTables(members.stream().map(member -> (Table) member.functions()).toList());
          case PointNetwork points ->
              inputs.integrate(
                  LayerEmitter.emit(points.network(), standardizePoints(points.scaler())));
          case CTransforms transforms -> inputs.integrate(emitTransforms(transforms));
        };
    List<Network> heads =
        members.stream().map(member -> padInputs(member, integrals.length(-1))).toList();
    return LayerEmitter.emit(
        heads,
        inputs.space.covariateCount() == 0
            ? integrals
            : Tensor.concat(List.of(integrals, standardizeCovariates(members)), -1));
  }

  /** Returns the head with zero weights for the integrals that pad its own to {@code count}. */
  private static Network padInputs(CylinderNetwork member, int count) {
    int own = member.functions().count();
    if (own == count) {
      return member.head();
    }
    List<Layer> layers = new ArrayList<>(member.head().layers());
    Dense first = (Dense) layers.getFirst();
    int width = first.weights().numCols;
    FMatrixRMaj weights = new FMatrixRMaj(member.head().inputs() + count - own, width);
    System.arraycopy(first.weights().data, 0, weights.data, 0, own * width);
    System.arraycopy(
        first.weights().data,
        own * width,
        weights.data,
        count * width,
        (weights.numRows - count) * width);
    layers.set(0, new Dense(weights, first.bias()));
    return new Network(weights.numRows, layers);
  }

  private Tensor emitTables(List<Table> tables) {
    Tensor values =
        LayerEmitter.stack(
            tables.stream()
                .map(table ->
                    Matrices.gather(table.values(), inputs.space.bins(), new FMatrixRMaj(0, 0)))
                .toList(),
            1);
    return tables.stream().anyMatch(Table::isDoublePrecision)
        ? inputs
            .getNormalizedMasses()
            .multiply(Tensor.createConstant(DataType.DOUBLE, values.getValues(), values.shape))
            .cast(DataType.FLOAT)
        : inputs.masses.multiply(values).apply("Div", inputs.total.cast(DataType.FLOAT));
  }

  private Tensor standardizeCovariates(List<CylinderNetwork> members) {
    int count = inputs.space.covariateCount();
    int[] shape = members.size() == 1 ? new int[] {count} : new int[] {members.size(), 1, count};
    Function<Function<Scaler, double[]>, Tensor> collect =
        field ->
            Tensor.createConstant(
                DataType.DOUBLE,
                members.stream()
                    .map(CylinderNetwork::covariateScaler)
                    .map(field)
                    .flatMapToDouble(Arrays::stream)
                    .toArray(),
                shape);
    return inputs
        .covariates
        .apply("Sub", collect.apply(Scaler::centre))
        .apply("Div", collect.apply(Scaler::scale))
        .cast(DataType.FLOAT);
  }

  private Tensor standardizePoints(Scaler scaler) {
    return inputs
        .maskPadding(scaler.centre())
        .clamp(scaler.lower(), scaler.upper())
        .apply("Sub", scaler.centre())
        .apply("Div", scaler.scale())
        .cast(DataType.FLOAT);
  }

  /**
   * Takes a reference's m atoms in groups of √m with a running minimum, so that a point holds about
   * √m costs for each potential at a time, and not m.
   */
  private Tensor emitTransforms(CTransforms transforms) {
    Tensor points = standardizePoints(transforms.scaler()).unsqueeze(2);
    List<Tensor> values = new ArrayList<>();
    for (CTransforms.Reference reference : transforms.references()) {
      int atomCount = reference.atoms().numRows;
      int groupSize = Math.max(16, (int) Math.sqrt(atomCount));
      List<Tensor> minima = new ArrayList<>();
      for (int from = 0; from < atomCount; from += groupSize) {
        int[] group = IntStream.range(from, Math.min(atomCount, from + groupSize)).toArray();
        Tensor offsets =
            points.apply(
                "Sub",
                Tensor.createConstant(
                    Matrices.gather(reference.atoms(), group, new FMatrixRMaj(0, 0))));
        Tensor squares = offsets.apply("Mul", offsets).sum(-1);
        Tensor costs =
            transforms.order() == 2
                ? squares
                : transforms.order() == 1
                    ? squares.apply("Sqrt")
                    : squares.apply("Pow", transforms.order() / 2);
        minima.add(
            costs
                .apply(
                    "Sub",
                    Tensor.createConstant(
                        Matrices.gather(reference.potentials(), group, new FMatrixRMaj(0, 0))))
                .reduceExtreme("ReduceMin", 2));
      }
      values.add(
          minima.stream()
              .reduce((first, second) -> first.apply("Min", second))
              .orElseThrow()
              .squeeze(2));
    }
    return Tensor.concat(values, -1);
  }
}
