package dev.wasserstein.search;

import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.config.Configurable;
import com.oracle.labs.mlrg.olcut.provenance.ConfiguredObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.Provenancable;
import com.oracle.labs.mlrg.olcut.provenance.impl.ConfiguredObjectProvenanceImpl;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.search.PairFitter;
import dev.wasserstein.internal.search.PairFunction;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.TrainingLoop;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.OptionBuilder;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.Measure;
import java.util.List;
import org.tribuo.Trainer;

/**
 * Learns W<sub>p</sub> between any two measures of a space. It samples random and near pairs of the
 * given measures, solves them exactly, and fits the distances and both Kantorovich potentials.
 * Immutable and thread-safe; the same seed gives the same model.
 *
 * <pre>{@code
 * PairwiseDistanceModel learned = new PairwiseDistanceTrainer(space, 2).train(measures);
 * }</pre>
 */
public final class PairwiseDistanceTrainer
    implements Configurable, Provenancable<ConfiguredObjectProvenance> {
  private static final int MAX_WIDTH = 1024;

  @Config(mandatory = true, description = "The space of the measures.")
  private MeasureSpace space;

  @Config(mandatory = true, description = "The order p, at least 1.")
  private double order;

  @Config(
      description =
          "True to learn the Euclidean distance between embeddings, which is less accurate.")
  private boolean euclidean;

  @Config(description = "The maximum number of training pairs; 0 selects it from the data.")
  private int pairCount;

  @Config(description = "The number of passes over the pairs; 0 selects it from the data.")
  private int epochs;

  @Config(
      description =
          "The width of the hidden layers and of a Euclidean embedding; 0 selects it from the data.")
  private int width;

  @Config(description = "The seed of all random choices.")
  private long seed = Trainer.DEFAULT_SEED;

  /** For OLCUT, which sets the fields and then calls {@link #postConfig}. */
  @SuppressWarnings("NullAway.Init")
  private PairwiseDistanceTrainer() {}

  /** Creates a trainer for the order {@code p} with default options. */
  public PairwiseDistanceTrainer(MeasureSpace space, double p) {
    this.space = space;
    this.order = p;
    postConfig();
  }

  /** Returns a builder of a trainer for the order {@code p}. */
  public static Builder builder(MeasureSpace space, double p) {
    return new Builder(space, p);
  }

  @Override
  public void postConfig() {
    Checks.atLeast("the order p", order, 1.0);
    Checks.atLeast("pairCount", pairCount, 0);
    Checks.atLeast("epochs", epochs, 0);
    require(
        width >= 0 && width <= MAX_WIDTH,
        "width must be between 0 and %d, but is %d",
        MAX_WIDTH,
        width);
    require(
        space.covariateCount() == 0,
        "a distance between measures takes no covariates or total mass, but the space has %d",
        space.covariateCount());
  }

  /**
   * Trains on all cores.
   *
   * @throws IllegalArgumentException if a measure is not of the space, or fewer than 20 are
   *     distinct
   */
  public PairwiseDistanceModel train(List<Measure> measures) {
    return train(measures, ProgressListener.NONE);
  }

  /** Trains, and reports each solve and each epoch. */
  public PairwiseDistanceModel train(List<Measure> measures, ProgressListener listener) {
    InputSet inputs = InputSet.of(space, space.dataset(measures, new double[measures.size()]));
    try {
      TrainingLoop.Result<PairFunction> result =
          new PairFitter(
                  inputs,
                  new PairFitter.Options(order, euclidean, pairCount, epochs, width),
                  seed,
                  listener)
              .fit();
      return new PairwiseDistanceModel(
          space, order, result.model(), result.report(), Protos.bytes(getProvenance()));
    } catch (TrainingLoop.Divergence e) {
      throw new ArithmeticException("training diverged: " + e.getMessage());
    }
  }

  @Override
  public ConfiguredObjectProvenance getProvenance() {
    return new ConfiguredObjectProvenanceImpl(this, "PairwiseDistanceTrainer");
  }

  /** The options of a {@link PairwiseDistanceTrainer}. */
  public static final class Builder extends OptionBuilder<PairwiseDistanceTrainer, Builder> {
    private Builder(MeasureSpace space, double p) {
      super(() -> new PairwiseDistanceTrainer(space, p));
    }

    /**
     * Selects the Euclidean distance between embeddings, for vector databases and other trainers.
     */
    public Builder euclidean(boolean isEuclidean) {
      return set(trainer -> trainer.euclidean = isEuclidean);
    }

    /**
     * Sets the maximum number of training pairs. The default is 50 for each measure, up to 198,000.
     */
    public Builder pairCount(int count) {
      return set(trainer -> trainer.pairCount = count);
    }

    /** Sets the number of passes over the pairs. */
    public Builder epochs(int count) {
      return set(trainer -> trainer.epochs = count);
    }

    /** Sets the width of the hidden layers, which is also that of a Euclidean embedding. */
    public Builder width(int units) {
      return set(trainer -> trainer.width = units);
    }

    /** Sets the seed of all random choices. */
    public Builder seed(long value) {
      return set(trainer -> trainer.seed = value);
    }
  }
}
