package dev.wasserstein.regression;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.training.AdversarialObjective;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.NetworkConfig;
import dev.wasserstein.internal.training.NetworkFactory;
import dev.wasserstein.internal.training.NetworkFitter;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import java.util.SplittableRandom;

/**
 * Solves the Euler–Lagrange equation of least squares with the pre-Cheeger energy as a game:
 * Algorithm 1 of Fornasier, Heid and Sodini. A test network H looks for the largest weak residual
 * ((F − y, H) + λ·pCE(F, H)) / |H|, and the solution network F lowers it. There is no supervised
 * loss, and gradient labels are not fitted.
 *
 * <p>H's last layer is set to its exact optimum on each batch, which keeps the game stable. The
 * losses in the report are that residual, in units of the targets' standard deviation. {@link
 * DescentTrainer} describes the rest.
 */
public final class AdversarialTrainer extends DescentTrainer {
  /** The norm |H|. */
  public enum Norm {
    /** The H^{1,2} norm (5.14), with lengths in units of the typical distance between examples. */
    SOBOLEV,
    /** The L² norm, with no energy term, as in Experiment 6.9. */
    L2
  }

  /** Well under a batch, or H could match any residual and would have nothing to learn. */
  private static final int TEST_FEATURES = 64;

  @Config(description = "The norm of the test network.")
  private Norm norm = Norm.SOBOLEV;

  @Config(
      description =
          "The weight of the pre-Cheeger energy, a squared length. -1 chooses a small one from the data.")
  private double energy = -1;

  @Config(description = "The test network's steps in each round.")
  private int adversarySteps = 1;

  @Config(description = "The solution network's steps in each round.")
  private int solutionSteps = 2;

  @Config(
      description =
          "The held-out residual at which training stops, in standard deviations of the targets.")
  private double tolerance = 1e-4;

  /** For OLCUT. */
  private AdversarialTrainer() {}

  /** Creates a trainer with the default options, which adapt to the data. */
  public AdversarialTrainer(MeasureSpace space) {
    super(space);
  }

  /** Returns a builder for other options. */
  public static Builder builder(MeasureSpace space) {
    return new Builder(space);
  }

  @Override
  public void postConfig() {
    super.postConfig();
    Checks.atLeast("the energy weight", energy == -1 ? 0 : energy, 0.0);
    Checks.require(
        norm == Norm.SOBOLEV || energy <= 0, "the game in the L2 norm has no energy term");
    Checks.atLeast("the number of adversary steps", adversarySteps, 1);
    Checks.atLeast("the number of solution steps", solutionSteps, 1);
    Checks.atLeast("the tolerance", tolerance, 0.0);
  }

  @Override
  Fit fit(TrainingSet data, SplittableRandom random, ProgressListener listener) {
    // Gradient labels shape the basis, but the game fits none, so the other defaults ignore them.
    TrainingSet values = new TrainingSet(data.inputs(), data.targets().dropGradientLabels());
    NetworkConfig options = getOptions();
    AdversarialObjective.Rules rules =
        new AdversarialObjective.Rules(
            norm == Norm.SOBOLEV,
            options.depth() == 0,
            energy,
            adversarySteps,
            solutionSteps,
            tolerance);
    return fitDense(
        data,
        (rows, cautious, source) -> {
          NetworkFactory factory = new NetworkFactory(data, rows, options, cautious, source);
          return new NetworkFitter.Run(
              new AdversarialObjective(
                  data,
                  factory.createLearner(data.targets().width(), 0),
                  factory.createHidden(TEST_FEATURES),
                  rules),
              factory.config().withScheduleOf(options.resolve(values, cautious, 0)));
        },
        random,
        listener);
  }

  /** The options of an {@link AdversarialTrainer}. */
  public static final class Builder extends DescentOptions<AdversarialTrainer, Builder> {
    private Builder(MeasureSpace space) {
      super(() -> new AdversarialTrainer(space));
    }

    /** Sets the norm of the test network. */
    public Builder norm(Norm norm) {
      return set(trainer -> trainer.norm = norm);
    }

    /** Sets the weight λ of the pre-Cheeger energy, in the squared unit of the coordinates. */
    public Builder energy(double lambda) {
      return set(trainer -> trainer.energy = lambda);
    }

    /** Sets the steps of H and of F in each round, each on a batch. The defaults are 1 and 2. */
    public Builder steps(int adversary, int solution) {
      set(trainer -> trainer.adversarySteps = adversary);
      return set(trainer -> trainer.solutionSteps = solution);
    }

    /**
     * Sets the held-out residual at which training stops, in standard deviations of the targets.
     */
    public Builder tolerance(double tolerance) {
      return set(trainer -> trainer.tolerance = tolerance);
    }
  }
}
