package dev.wasserstein.internal.blend;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Unary;
import dev.wasserstein.internal.training.HeldOutPredictions;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.hipparchus.analysis.UnivariateFunction;
import org.hipparchus.optim.MaxEval;
import org.hipparchus.optim.nonlinear.scalar.GoalType;
import org.hipparchus.optim.univariate.BrentOptimizer;
import org.hipparchus.optim.univariate.SearchInterval;
import org.hipparchus.optim.univariate.UnivariateObjectiveFunction;
import org.hipparchus.util.MathArrays;

/**
 * Turns scores of classes into logits: scale·score + bias, with one bias for each class (Platt,
 * 1999; Alexandari, Kundaje and Shrikumar, 2020).
 *
 * @param loss the weighted mean cross-entropy on the rows of the fit
 */
@SuppressWarnings("ArrayRecordComponent")
record Calibration(double scale, double[] biases, double loss) {
  private static final int SWEEPS = 6;
  private static final double MAX_SCALE = 100;

  /** Keeps the exponentials finite. */
  private static final double MAX_LOGIT = 300;

  /** Fits by maximum likelihood, with one pseudo-example spread over the classes as a prior. */
  static Calibration fit(HeldOutPredictions scores, TrainingSet data) {
    int classCount = data.targets().width();
    double[] weights =
        MathArrays.normalizeArray(
            IntStream.of(scores.rows()).mapToDouble(data.inputs()::getWeight).toArray(), 1);
    double smoothing = 1.0 / (weights.length + 1);
    DMatrixRMaj targets = Matrices.selectRows(data.targets().values(), scores.rows());
    Arrays.setAll(targets.data, i -> (1 - smoothing) * targets.data[i] + smoothing / classCount);
    double[] frequencies =
        Gemm.NN.multiply(DMatrixRMaj.wrap(1, weights.length, weights), targets).data;
    double[] biases = Arrays.stream(frequencies).map(Math::log).toArray();
    double[] predicted = new double[classCount];
    UnivariateFunction computeLoss =
        scale -> {
          double loss = 0;
          Arrays.fill(predicted, 0);
          for (int row = 0; row < weights.length; row++) {
            double[] logits = biases.clone();
            Vectors.addScaled(logits, scale, Matrices.getRow(scores.values(), row));
            double logTotal = Vectors.logSumExp(logits);
            for (int k = 0; k < classCount; k++) {
              loss += weights[row] * targets.unsafe_get(row, k) * (logTotal - logits[k]);
              predicted[k] += weights[row] * Math.exp(logits[k] - logTotal);
            }
          }
          return loss;
        };
    double scale = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      Parallel.checkInterrupted();
      scale =
          new BrentOptimizer(1e-3, 1e-4)
              .optimize(
                  new MaxEval(200),
                  new UnivariateObjectiveFunction(computeLoss),
                  GoalType.MINIMIZE,
                  new SearchInterval(0, MAX_SCALE, Math.max(1, scale)))
              .getPoint();
      for (int step = 0; step < SWEEPS; step++) {
        // Iterative scaling: each class's mean probability moves to its frequency.
        double _ = computeLoss.value(scale);
        Arrays.setAll(
            biases,
            k ->
                biases[k]
                    + Math.log(frequencies[k] / Math.max(predicted[k], 1e-3 * frequencies[k])));
      }
    }
    return new Calibration(scale, biases, computeLoss.value(scale));
  }

  /** Returns the logits of an expression of scores. */
  Expression apply(Expression scores) {
    return scores.apply(Binary.MULTIPLY, scale).apply(Binary.ADD, biases);
  }

  /** Returns the probabilities of an expression of logits. */
  static Expression applySoftmax(Expression logits) {
    Expression odds =
        logits
            .apply(Binary.SUBTRACT, logits.sumColumns(1.0 / logits.width()))
            .clamp(MAX_LOGIT)
            .apply(Unary.EXP);
    return odds.apply(Binary.DIVIDE, odds.sumColumns(1));
  }
}
