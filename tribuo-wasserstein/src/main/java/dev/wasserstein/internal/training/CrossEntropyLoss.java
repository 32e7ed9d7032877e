package dev.wasserstein.internal.training;

import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.util.Vectors;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;

/** The negative logarithm of the true class's probability. A network's outputs are logits. */
public record CrossEntropyLoss(Targets targets) implements LossFunction {
  /** Keeps the logits of separable classes finite. */
  private static final double LABEL_SMOOTHING = 0.01;

  @Override
  public double evaluate(
      FMatrixRMaj outputs, int index, int row, double weight, FMatrixRMaj gradient) {
    double[] logits =
        IntStream.range(0, outputs.numCols).mapToDouble(k -> outputs.get(index, k)).toArray();
    double logTotal = Vectors.logSumExp(logits);
    double loss = 0;
    for (int k = 0; k < logits.length; k++) {
      double target = (1 - LABEL_SMOOTHING) * targets.get(row, k) + LABEL_SMOOTHING / logits.length;
      loss += target * (logTotal - logits[k]);
      gradient.set(index, k, (float) (weight * (Math.exp(logits[k] - logTotal) - target)));
    }
    return weight * loss;
  }

  /** Returns the logits themselves, which are calibrated afterwards. */
  @Override
  public Expression applyLink(Expression outputs) {
    return outputs;
  }
}
