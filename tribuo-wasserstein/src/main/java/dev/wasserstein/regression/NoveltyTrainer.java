package dev.wasserstein.regression;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.kernel.NoveltyScorer;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Targets;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import java.util.SplittableRandom;
import org.tribuo.Dataset;
import org.tribuo.ImmutableOutputInfo;
import org.tribuo.MutableOutputInfo;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * Learns how far an input lies from the training data. The model has the one output {@link
 * #OUTPUT}, and an input that scores above 1 is novel. Being a cylinder function, it saves and
 * exports like any other.
 *
 * <p>The score is a soft distance to the nearest of up to 4,096 training inputs, whose features the
 * model stores: 48 principal components, the distance from their span, and any covariates. The
 * components are those of the roots of a histogram's masses, or of a cloud's moments and Fourier
 * features. A histogram with much mass in seldom used bins is novel too.
 *
 * <p>The score is scaled on a held-out fifth of the data, up to 4,000 examples. With n of those, no
 * false alarm rate below 1/(n + 1) can be reached; the report's figure {@code false alarm rate}
 * gives the one in force.
 */
public final class NoveltyTrainer extends CylinderTrainer {
  /** The name of the model's output. */
  public static final String OUTPUT = "novelty";

  @Config(description = "The share of ordinary inputs that may count as novel.")
  private double falseAlarms = 0.01;

  /** For OLCUT. */
  private NoveltyTrainer() {}

  /** Creates a trainer whose model calls 1% of ordinary inputs novel. */
  public NoveltyTrainer(MeasureSpace space) {
    super(space);
  }

  /** Returns a builder for other options. */
  public static Builder builder(MeasureSpace space) {
    return new Builder(space);
  }

  @Override
  public void postConfig() {
    Checks.fraction("the false alarm rate", falseAlarms);
  }

  @Override
  Targets readTargets(Dataset<Regressor> examples, InputSet inputs) {
    return Targets.NONE;
  }

  @Override
  ImmutableOutputInfo<Regressor> describeOutputs(Dataset<Regressor> examples) {
    MutableOutputInfo<Regressor> outputs = new RegressionFactory().generateInfo();
    outputs.observe(new Regressor(OUTPUT, 1));
    return outputs.generateImmutableOutputInfo();
  }

  @Override
  Fit fit(TrainingSet data, SplittableRandom random, ProgressListener listener) {
    return NoveltyScorer.fit(data.inputs(), falseAlarms, random);
  }

  /** The options of a {@link NoveltyTrainer}. */
  public static final class Builder extends Options<NoveltyTrainer, Builder> {
    private Builder(MeasureSpace space) {
      super(() -> new NoveltyTrainer(space));
    }

    /** Sets the share of ordinary inputs that may count as novel. */
    public Builder falseAlarms(double share) {
      return set(trainer -> trainer.falseAlarms = share);
    }
  }
}
