package dev.wasserstein.internal.export;

import dev.wasserstein.internal.compute.Matrices;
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
import java.util.List;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;
import org.hipparchus.util.MathArrays;

/** The ONNX nodes of networks. Several of one shape run as batched products over a leading axis. */
public final class LayerEmitter {
  private LayerEmitter() {}

  /** Applies a network to the last axis. */
  public static Tensor emit(Network network, Tensor input) {
    return emit(List.of(network), input);
  }

  /** Applies networks that {@link #canStack}, each to its own slice of the first axis. */
  static Tensor emit(List<Network> networks, Tensor input) {
    List<Layer> layers = networks.getFirst().layers();
    Tensor values = input;
    for (int i = 0; i < layers.size(); i++) {
      int index = i;
      if (layers.get(i) instanceof Dense) {
        // The smooth activation's factor of a half is folded into the weights after it.
        float factor = i > 0 && layers.get(i - 1) == Activation.SMOOTH ? 0.5f : 1;
        List<Dense> stack =
            networks.stream().map(network -> (Dense) network.layers().get(index)).toList();
        values =
            values
                .multiply(stack(stack.stream().map(Dense::weights).toList(), factor))
                .apply("Add", stack(stack.stream().map(Dense::bias).toList(), 1));
      } else {
        values = emit(layers.get(i), values);
        boolean isFolded = i + 1 < layers.size() && layers.get(i + 1) instanceof Dense;
        values =
            layers.get(i) == Activation.SMOOTH && !isFolded ? values.apply("Mul", 0.5) : values;
      }
    }
    return values;
  }

  /** Returns true if the networks differ only in their weights and their number of inputs. */
  static boolean canStack(List<Network> networks) {
    return networks.stream().map(LayerEmitter::describeShape).distinct().count() == 1
        && networks.getFirst().layers().stream()
            .allMatch(layer -> layer instanceof Dense || layer instanceof Activation)
        && networks.getFirst().layers().getFirst() instanceof Dense;
  }

  private static List<Object> describeShape(Network network) {
    return network.layers().stream()
        .map(layer -> layer instanceof Dense dense ? (Object) dense.weights().numCols : layer)
        .toList();
  }

  /** Returns one matrix, or several along a first axis with zeros where they are smaller. */
  static Tensor stack(List<FMatrixRMaj> matrices, float factor) {
    int rows = matrices.stream().mapToInt(matrix -> matrix.numRows).max().orElseThrow();
    int columns = matrices.stream().mapToInt(matrix -> matrix.numCols).max().orElseThrow();
    FMatrixRMaj all = new FMatrixRMaj(matrices.size() * rows, columns);
    for (int member = 0; member < matrices.size(); member++) {
      Matrices.copyRows(Matrices.withColumns(matrices.get(member), columns), all, member * rows);
    }
    CommonOps_FDRM.scale(factor, all);
    return matrices.size() == 1
        ? Tensor.createConstant(all)
        : Tensor.createConstant(all.data, matrices.size(), rows, columns);
  }

  private static Tensor emit(Layer layer, Tensor x) {
    return switch (layer) {
      case Activation.SILU -> x.apply("Mul", x.apply("Sigmoid"));
      case Activation.SMOOTH -> {
        Tensor square = x.apply("Mul", x);
        yield x.apply("Add", square.apply("Div", square.apply("Add", 4).apply("Sqrt")));
      }
      case Activation.RELU -> x.apply("Relu");
      case Activation.SQUARE -> x.apply("Mul", x);
      case Maximum maximum -> emitMaximum(maximum, x);
      case Jitter jitter -> x.unsqueeze(-2).apply("Add", Tensor.createConstant(jitter.offsets()));
      case Average average -> x.sum(-2).squeeze(-2).apply("Div", average.copies());
      case Periodic periodic -> emitPeriodic(periodic, x);
      case Gate _ -> {
        Tensor g = x.slice(x.length(-1) / 2, x.length(-1));
        Tensor base =
            g.apply("Add", g.apply("Mul", g).apply("Add", 4).apply("Sqrt")).apply("Mul", 0.5);
        Tensor weight = base.apply("Mul", base);
        yield Tensor.concat(List.of(x.slice(0, x.length(-1) / 2).apply("Mul", weight), weight), -1);
      }
      case Ratio(int count) -> {
        Tensor quotients = x.slice(0, count).apply("Div", x.slice(count, 2 * count));
        yield x.length(-1) == 2 * count
            ? quotients
            : Tensor.concat(List.of(quotients, x.slice(2 * count, x.length(-1))), -1);
      }
      case Dense _ ->
          throw new IllegalArgumentException("dense layers are emitted with their network");
    };
  }

  private static Tensor emitMaximum(Maximum layer, Tensor x) {
    Tensor runs = x.reshape(Tensor.BATCH, layer.groups(), x.length(-1) / layer.groups());
    Tensor maximum = runs.reduceExtreme("ReduceMax", -1);
    if (layer.temperature() > 0) {
      Tensor terms = runs.apply("Sub", maximum).apply("Div", layer.temperature()).apply("Exp");
      maximum =
          maximum.apply(
              "Add",
              terms
                  .sum(-1)
                  .apply("Div", runs.length(-1))
                  .apply("Log")
                  .apply("Mul", layer.temperature()));
    }
    return maximum.squeeze(-1);
  }

  private static Tensor emitPeriodic(Periodic layer, Tensor x) {
    int inputs = x.length(-1);
    FMatrixRMaj frequencies = new FMatrixRMaj(inputs, layer.frequencies().getNumElements());
    for (int k = 0; k < frequencies.numCols; k++) {
      frequencies.set(k % inputs, k, (float) (Math.TAU * layer.frequencies().data[k]));
    }
    Tensor angles =
        x.multiply(Tensor.createConstant(frequencies))
            .apply("Add", MathArrays.scale(Math.TAU, Matrices.widen(layer.phases()).data));
    return Tensor.concat(List.of(x, angles.apply("Sin")), -1);
  }
}
