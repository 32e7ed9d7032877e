package dev.wasserstein.regression;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.CylinderNetwork;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.cylinder.TestFunctions;
import dev.wasserstein.internal.nn.Maximum;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.potential.GreedyPotentialSelector;
import dev.wasserstein.internal.potential.PotentialCurve;
import dev.wasserstein.internal.potential.Potentials;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.transport.Wasserstein;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

/**
 * Predicts a transport cost as the maximum of the training measures' Kantorovich potentials: (6.2)
 * of Fornasier, Heid and Sodini. Each potential is a c-transform, defined on empty bins too, so the
 * prediction is a lower bound on the exact value for every measure, up to float rounding.
 *
 * <p>It uses the potentials that examples carry if they are its target's, and otherwise solves. It
 * refuses data whose outputs are not the target's values. The model's report has the curves {@code
 * potentials} and {@code relative error}, measured on training examples without their own
 * potential.
 */
public final class PotentialTrainer extends CylinderTrainer {
  /** Which of the training measures' potentials the model keeps. */
  public enum Selection {
    /** Every one; the budget plays no part. */
    ALL,
    /** A random subset, as in the paper. */
    RANDOM,
    /** One after another, each to lower the relative error the most. */
    GREEDY
  }

  @Config(mandatory = true, description = "The cost or distance to predict.")
  private DistanceTarget target;

  @Config(description = "Which potentials the model keeps.")
  private Selection selection = Selection.GREEDY;

  @Config(
      description =
          "The most potentials for each output. 0 means 1,024, or fewer for large clouds.")
  private int budget;

  @Config(
      description =
          "The temperature of a smooth maximum, as a share of the mean cost. 0 means the hard maximum.")
  private double temperature;

  /** For OLCUT. */
  private PotentialTrainer() {}

  /** Creates a trainer with the default options: a greedy choice and the hard maximum. */
  public PotentialTrainer(MeasureSpace space, DistanceTarget target) {
    super(space);
    this.target = target;
    postConfig();
  }

  /** Returns a builder for other options. */
  public static Builder builder(MeasureSpace space, DistanceTarget target) {
    return new Builder(space, target);
  }

  @Override
  public void postConfig() {
    Checks.atLeast("the budget", budget, 0);
    Checks.atLeast("the temperature", temperature, 0.0);
    Potentials.check(space(), target);
  }

  /**
   * Estimates the subcovering probability (3.11) of a data set in the target's order, from the
   * exact distances among {@code sampleSize} random examples: about sampleSize²/2 solves.
   */
  public Subcovering subcovering(Dataset<Regressor> data, int sampleSize) {
    int[] sample =
        Sampling.subset(
            Vectors.range(data.size()),
            Checks.atLeast("the sample size", sampleSize, 2),
            new SplittableRandom(DEFAULT_SEED));
    return new Subcovering(
        IntStream.of(sample)
            .mapToObj(i -> Checks.at("example", i, () -> space().measure(data.getExample(i))))
            .toList(),
        Wasserstein.order(target.order()));
  }

  @Override
  Fit fit(TrainingSet data, SplittableRandom random, ProgressListener listener) {
    Potentials potentials = new Potentials(data, target, listener);
    int[][] chosen = choose(data, potentials, random, listener);
    TestFunctions functions = potentials.functions(0, chosen);
    Network head =
        new Network(functions.count(), List.of(new Maximum(chosen.length, (float) temperature)));
    Expression function =
        new CylinderNetwork(functions, Scaler.NONE, head)
            .toExpression()
            .applyLinks(Collections.nCopies(chosen.length, potentials.link()));
    return new Fit(
        function,
        PotentialCurve.measure(data, functions, potentials.link(), chosen, random),
        target.identities());
  }

  private int[][] choose(
      TrainingSet data, Potentials potentials, SplittableRandom random, ProgressListener listener) {
    int available = data.rows().length;
    int count =
        selection == Selection.ALL
            ? available
            : Math.min(available, budget > 0 ? budget : potentials.defaultBudget());
    potentials.checkSize(count);
    boolean greedy = selection == Selection.GREEDY && count < available;
    int[] pool =
        Sampling.subset(
            data.rows(), greedy ? GreedyPotentialSelector.poolSize(count) : count, random);
    potentials.prepare(pool);
    return IntStream.range(0, data.targets().width())
        .mapToObj(output ->
            greedy
                ? new GreedyPotentialSelector(data, potentials, output, count, random)
                    .from(pool, listener)
                : pool)
        .toArray(int[][]::new);
  }

  /** The options of a {@link PotentialTrainer}. */
  public static final class Builder extends Options<PotentialTrainer, Builder> {
    private Builder(MeasureSpace space, DistanceTarget target) {
      super(() -> new PotentialTrainer(space, target));
    }

    /** Sets which potentials the model keeps. */
    public Builder selection(Selection selection) {
      return set(trainer -> trainer.selection = selection);
    }

    /**
     * Sets the most potentials for each output. The default is 1,024, or fewer for large clouds.
     */
    public Builder budget(int budget) {
      return set(trainer -> trainer.budget = budget);
    }

    /**
     * Uses the smooth maximum τ·log mean exp(·/τ), with τ this share of the mean cost. It lies
     * below the hard maximum by at most τ·log(potentials).
     */
    public Builder temperature(double temperature) {
      return set(trainer -> trainer.temperature = temperature);
    }
  }
}
