package dev.wasserstein.regression;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.cylinder.Table;
import dev.wasserstein.internal.training.AtomTable;
import dev.wasserstein.internal.training.Encoder;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.Learner;
import dev.wasserstein.internal.training.MaximumNetworks;
import dev.wasserstein.internal.training.NetworkConfig;
import dev.wasserstein.internal.training.NetworkFactory;
import dev.wasserstein.internal.training.NetworkFitter;
import dev.wasserstein.internal.training.PointEncoder;
import dev.wasserstein.internal.training.RegressionLoss;
import dev.wasserstein.internal.training.SupervisedObjective;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import java.util.SplittableRandom;

/**
 * Learns both the test functions and the head of a cylinder function by gradient descent: Section
 * 6.2 of Fornasier, Heid and Sodini. It is the most accurate trainer for distances.
 *
 * <p>Wherever examples carry {@linkplain dev.wasserstein.data.GradientLabel gradient labels} it
 * fits those too, which makes each exact solve worth many values. If no target is negative, neither
 * is any prediction. {@link DescentTrainer} describes stopping and the report.
 */
public final class NetworkTrainer extends DescentTrainer {
  /** The kind of network. The paper's two are for histograms. */
  public enum Head {
    /** Smooth dense layers. */
    DENSE,
    /** The maximum of a trainable table of test functions, as in Experiments 6.4 and 6.5. */
    MAXIMUM,
    /**
     * That maximum written as ReLU layers, which are trained too, as in Experiments 6.6 and 6.7.
     */
    RELU_TREE
  }

  @Config(description = "How an error is scored.")
  private Loss loss = Loss.AUTOMATIC;

  @Config(description = "The weight of gradient labels beside values. 0 ignores them.")
  private double gradientWeight = SupervisedObjective.Weights.DEFAULT_LABELS;

  @Config(
      description = "The weight of the pre-Cheeger energy, in the units of the data and the loss.")
  private double energy;

  @Config(
      description = "Whether the energy's weight also applies to the squared value, as in (6.11).")
  private boolean penaliseValue;

  @Config(description = "The kind of network.")
  private Head head = Head.DENSE;

  @Config(
      description =
          "For the paper's heads: whether to start from the examples' potentials, not at random.")
  private boolean startFromPotentials;

  /** For OLCUT. */
  private NetworkTrainer() {}

  /** Creates a trainer with the default options, which adapt to the data. */
  public NetworkTrainer(MeasureSpace space) {
    super(space);
  }

  /** Returns a builder for other options. */
  public static Builder builder(MeasureSpace space) {
    return new Builder(space);
  }

  @Override
  public void postConfig() {
    super.postConfig();
    Checks.atLeast("the gradient weight", gradientWeight, 0.0);
    Checks.atLeast("the energy weight", energy, 0.0);
    Checks.require(
        head == Head.DENSE || space().support().isPresent(), "the head %s needs histograms", head);
    Checks.require(
        head == Head.DENSE || getOptions().smoothing() == 0, "the head %s has no smoothing", head);
    Checks.require(
        head == Head.DENSE || space().covariateCount() == 0,
        "the head %s takes no covariates",
        head);
    Checks.require(
        head != Head.DENSE || !startFromPotentials,
        "only the paper's heads can start from potentials");
  }

  @Override
  Fit fit(TrainingSet labelled, SplittableRandom random, ProgressListener listener) {
    TrainingSet values =
        new TrainingSet(labelled.inputs(), labelled.targets().dropGradientLabels());
    TrainingSet data = gradientWeight > 0 ? labelled : values;
    if (head == Head.DENSE) {
      return fitDense(
          data,
          (rows, cautious, source) -> {
            NetworkFactory factory = new NetworkFactory(data, rows, getOptions(), cautious, source);
            return new NetworkFitter.Run(
                createObjective(data, factory.createLearner(data.targets().width(), 0), cautious),
                factory.config());
          },
          random,
          listener);
    }
    NetworkConfig config =
        getOptions()
            .withDefaults(head == Head.MAXIMUM ? 1024 : 256, head == Head.MAXIMUM ? 0.1 : 1e-3, 0)
            .resolve(values, false, 0);
    MaximumNetworks networks = new MaximumNetworks(labelled, config.testFunctions());
    NetworkFitter.Setup setup =
        (rows, _, source) -> {
          Table table =
              startFromPotentials ? networks.potentials(rows, source) : networks.random(source);
          Encoder encoder =
              new PointEncoder(data, new AtomTable(data.inputs(), Scaler.NONE), table);
          return new NetworkFitter.Run(
              createObjective(
                  data,
                  new Learner(
                      data.inputs(),
                      encoder,
                      head == Head.MAXIMUM ? networks.maximum() : networks.tree()),
                  false),
              config);
        };
    return new NetworkFitter(data, setup, random, listener).fit(true, false);
  }

  private SupervisedObjective createObjective(TrainingSet data, Learner learner, boolean cautious) {
    RegressionLoss.Kind kind =
        loss == Loss.AUTOMATIC
            ? RegressionLoss.selectKind(data, cautious)
            : RegressionLoss.Kind.valueOf(loss.name());
    return new SupervisedObjective(
        data,
        learner,
        new RegressionLoss(data, kind, getOptions().depth() == 0),
        new SupervisedObjective.Weights(gradientWeight, energy, penaliseValue));
  }

  /** The options of a {@link NetworkTrainer}. */
  public static final class Builder extends DescentOptions<NetworkTrainer, Builder> {
    private Builder(MeasureSpace space) {
      super(() -> new NetworkTrainer(space));
    }

    /** Sets how an error is scored. */
    public Builder loss(Loss loss) {
      return set(trainer -> trainer.loss = loss);
    }

    /** Sets the weight of gradient labels beside values. Zero trains as if there were none. */
    public Builder gradientWeight(double weight) {
      return set(trainer -> trainer.gradientWeight = weight);
    }

    /** Adds λ·∫|DF|² dμ to each example's loss, as in (5.6). The default is no penalty. */
    public Builder energy(double lambda) {
      return set(trainer -> trainer.energy = lambda);
    }

    /** Sets whether the {@link #energy} weight also applies to F², as in (6.11). */
    public Builder penaliseValue(boolean penaliseValue) {
      return set(trainer -> trainer.penaliseValue = penaliseValue);
    }

    /** Sets the kind of network. */
    public Builder head(Head head) {
      return set(trainer -> trainer.head = head);
    }

    /** Sets whether one of the paper's heads starts from the examples' potentials. */
    public Builder startFromPotentials(boolean startFromPotentials) {
      return set(trainer -> trainer.startFromPotentials = startFromPotentials);
    }
  }
}
