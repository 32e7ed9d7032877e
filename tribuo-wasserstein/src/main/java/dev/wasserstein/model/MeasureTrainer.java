package dev.wasserstein.model;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.TrainingLoop;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.OptionBuilder;
import dev.wasserstein.regression.DivergenceException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Trainer;
import org.tribuo.WeightedExamples;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.provenance.TrainerProvenance;
import org.tribuo.provenance.impl.TrainerProvenanceImpl;

/**
 * What the trainers share. Each is thread-safe and honours example weights. The same seed, data and
 * invocation count give the same model on any number of threads.
 *
 * <p>Training throws {@link IllegalArgumentException} for bad data, naming the example, and {@link
 * java.util.concurrent.CancellationException} if its thread is interrupted.
 *
 * @param <T> the kind of output
 * @param <M> the model
 */
public abstract class MeasureTrainer<T extends Output<T>, M extends Model<T>>
    implements Trainer<T>, WeightedExamples {
  @Config(mandatory = true, description = "How the examples are read as measures.")
  private MeasureSpace space;

  @Config(description = "The seed of all random choices.")
  private long seed = DEFAULT_SEED;

  private ProgressListener listener = ProgressListener.NONE;
  private int invocations;

  /** For OLCUT, which sets the fields. */
  protected MeasureTrainer() {}

  /** Creates a trainer for a space. */
  protected MeasureTrainer(MeasureSpace space) {
    this.space = space;
  }

  /**
   * Trains a model.
   *
   * @param provenance gives the provenance of a model of a class
   * @hidden
   */
  protected abstract M createModel(
      Dataset<T> examples,
      InputSet inputs,
      Function<Class<M>, ModelProvenance> provenance,
      SplittableRandom random,
      ProgressListener listener);

  /** Returns how this trainer reads examples. */
  public final MeasureSpace space() {
    return space;
  }

  @Override
  public final M train(Dataset<T> examples) {
    return train(examples, Map.of());
  }

  @Override
  public final M train(Dataset<T> examples, Map<String, Provenance> runProvenance) {
    return train(examples, runProvenance, INCREMENT_INVOCATION_COUNT);
  }

  @Override
  public final M train(
      Dataset<T> examples, Map<String, Provenance> runProvenance, int invocationCount) {
    TrainerProvenance trainer;
    int invocation;
    synchronized (this) {
      if (invocationCount != INCREMENT_INVOCATION_COUNT) {
        setInvocationCount(invocationCount);
      }
      trainer = getProvenance();
      invocation = invocations++;
    }
    try {
      return createModel(
          examples,
          InputSet.of(space, examples),
          type ->
              new ModelProvenance(
                  type.getName(),
                  OffsetDateTime.now(ZoneOffset.UTC),
                  examples.getProvenance(),
                  trainer,
                  runProvenance),
          new SplittableRandom(new SplittableRandom(seed).nextLong() + invocation).split(),
          listener);
    } catch (TrainingLoop.Divergence e) {
      throw new DivergenceException(e);
    }
  }

  @Override
  public final synchronized int getInvocationCount() {
    return invocations;
  }

  @Override
  public final synchronized void setInvocationCount(int invocationCount) {
    invocations = Checks.atLeast("the invocation count", invocationCount, 0);
  }

  @Override
  public final TrainerProvenance getProvenance() {
    return new TrainerProvenanceImpl(this);
  }

  /** Checks the options. */
  @Override
  public abstract void postConfig();

  @Override
  public final String toString() {
    return getClass().getSimpleName() + " for " + space;
  }

  /**
   * Collects a trainer's options, which {@link #build} checks.
   *
   * @param <R> the trainer
   * @param <B> this builder's own type
   */
  public abstract static class Options<R extends MeasureTrainer<?, ?>, B extends Options<R, B>>
      extends OptionBuilder<R, B> {
    /** Starts from a source of trainers with default options. */
    protected Options(Supplier<R> defaults) {
      super(defaults);
    }

    /** Sets the seed of all random choices. */
    public B seed(long seed) {
      return set((MeasureTrainer<?, ?> trainer) -> trainer.seed = seed);
    }

    /** Sets the listener that hears how far training has come. */
    public B listener(ProgressListener listener) {
      return set((MeasureTrainer<?, ?> trainer) -> trainer.listener = listener);
    }
  }
}
