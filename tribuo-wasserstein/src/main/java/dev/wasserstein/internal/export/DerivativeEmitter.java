package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.internal.cylinder.Differences;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The ONNX nodes of the first variation and the Wasserstein gradient of each output. */
final class DerivativeEmitter {
  private final GraphInputs inputs;
  private final List<Tensor> variations = new ArrayList<>();
  private final List<Tensor> gradients = new ArrayList<>();

  /** Differentiates values [batch, outputs]. */
  DerivativeEmitter(GraphInputs inputs, Tensor values) {
    this.inputs = inputs;
    for (int output = 0; output < values.length(-1); output++) {
      double[] unit = new double[values.length(-1)];
      unit[output] = 1;
      Tensor seed = values.apply("Mul", 0).apply("Add", unit);
      if (inputs.space.support().isPresent()) {
        differentiateHistogram(values, seed, inputs.space.support().get());
      } else {
        differentiateCloud(values, seed);
      }
    }
  }

  /** Returns [batch, outputs, points]. */
  Tensor emitFirstVariation() {
    return Tensor.concat(variations.stream().map(tensor -> tensor.unsqueeze(1)).toList(), 1);
  }

  /** Returns [batch, outputs, points, dimension]. */
  Tensor emitGradient() {
    return Tensor.concat(gradients.stream().map(tensor -> tensor.unsqueeze(1)).toList(), 1);
  }

  /** The function ignores the total, so its derivative by the masses has integral zero already. */
  private void differentiateHistogram(Tensor values, Tensor seed, Support support) {
    Tensor total = inputs.total.cast(values.type);
    Tensor byMasses =
        Autodiff.backpropagate(values, seed.apply("Mul", total), Set.of(inputs.masses))
            .getOrDefault(inputs.masses, inputs.masses.apply("Mul", 0));
    variations.add(byMasses);

    int[] bins = inputs.space.bins();
    int[] columns = Sorting.argsort(bins.length, column -> bins[column]);
    Differences differences = Differences.on(support);
    List<Map<Integer, Double>> stencils = new ArrayList<>();
    for (int entry = 0; entry < bins.length * support.dimension(); entry++) {
      Map<Integer, Double> stencil = new TreeMap<>();
      for (int side : new int[] {1, -1}) {
        differences.terms(
            bins[entry / support.dimension()],
            entry % support.dimension(),
            side,
            0.5,
            (bin, weight) -> stencil.merge(columns[bin], weight, Double::sum));
      }
      stencils.add(stencil);
    }
    int termCount = Math.max(1, stencils.stream().mapToInt(Map::size).max().orElseThrow());
    int[] indices = new int[stencils.size() * termCount];
    double[] weights = new double[indices.length];
    for (int entry = 0; entry < stencils.size(); entry++) {
      int next = entry * termCount;
      for (Map.Entry<Integer, Double> term : stencils.get(entry).entrySet()) {
        indices[next] = term.getKey();
        weights[next++] = term.getValue();
      }
    }
    gradients.add(
        byMasses
            .gather(indices)
            .apply("Mul", weights)
            .reshape(Tensor.BATCH, bins.length, support.dimension(), termCount)
            .sum(-1)
            .squeeze(-1));
  }

  /** The first variation is Σₖ ∂ₖψ·(φₖ − ∫φₖdμ), so it needs the atoms only through φ. */
  private void differentiateCloud(Tensor values, Tensor seed) {
    Map<Tensor, Tensor> byIntegrals =
        Autodiff.backpropagate(values, seed, inputs.integrands.keySet());
    Tensor variation = inputs.masses.apply("Mul", 0).cast(DataType.DOUBLE);
    Tensor gradient = inputs.maskPadding(0).apply("Mul", 0);
    for (Map.Entry<Tensor, Tensor> entry : inputs.integrands.entrySet()) {
      Tensor integrand = entry.getValue();
      Tensor weights = byIntegrals.get(entry.getKey());
      if (weights != null) {
        Tensor centred = integrand.apply("Sub", entry.getKey().unsqueeze(1));
        variation =
            variation.apply(
                "Add", centred.multiply(weights.unsqueeze(2)).squeeze(2).cast(DataType.DOUBLE));
        Tensor pointSeed = integrand.apply("Mul", 0).apply("Add", weights.unsqueeze(1));
        gradient =
            gradient.apply(
                "Add",
                Objects.requireNonNull(
                    Autodiff.backpropagate(integrand, pointSeed, Set.of(inputs.points))
                        .get(inputs.points)));
      }
    }
    variations.add(variation);
    gradients.add(gradient);
  }
}
