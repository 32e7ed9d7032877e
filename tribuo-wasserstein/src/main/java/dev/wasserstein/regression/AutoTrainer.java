package dev.wasserstein.regression;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.blend.BlendFitter;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import java.util.SplittableRandom;

/**
 * The recommended trainer for measured targets. It fits the kernel closed form of {@link
 * TikhonovTrainer} and an ensemble of networks, and weighs the two by their error on held-out
 * groups.
 *
 * <p>The model's report says what was chosen: {@code weight of the networks}, the held-out error of
 * each part in standard deviations of the target, and the share of each kernel.
 */
public final class AutoTrainer extends CylinderTrainer {
  @Config(
      description = "The work to spend on networks, as a multiple of the default. 0 trains none.")
  private double budget = 1;

  /** For OLCUT. */
  private AutoTrainer() {}

  /** Creates a trainer with the default budget. */
  public AutoTrainer(MeasureSpace space) {
    super(space);
  }

  /** Returns a builder for other options. */
  public static Builder builder(MeasureSpace space) {
    return new Builder(space);
  }

  @Override
  public void postConfig() {
    Checks.atLeast("the budget", budget, 0.0);
  }

  @Override
  Fit fit(TrainingSet data, SplittableRandom random, ProgressListener listener) {
    return new BlendFitter(data, budget, random, listener).fit();
  }

  /** The options of an {@link AutoTrainer}. */
  public static final class Builder extends Options<AutoTrainer, Builder> {
    private Builder(MeasureSpace space) {
      super(() -> new AutoTrainer(space));
    }

    /**
     * Sets the work to spend on networks, as a multiple of the default, which trains 2 to 16 of
     * them depending on the size of the data. Zero leaves the closed form alone.
     */
    public Builder budget(double multiple) {
      return set(trainer -> trainer.budget = multiple);
    }
  }
}
