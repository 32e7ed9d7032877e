package dev.wasserstein.anomaly;

import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.kernel.NoveltyScorer;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.model.MeasureTrainer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.anomaly.Event;
import org.tribuo.provenance.ModelProvenance;

/**
 * Learns the score of {@link dev.wasserstein.regression.NoveltyTrainer} for Tribuo's {@link
 * Event}s. Examples marked as anomalous are left out of training; all others count as ordinary.
 */
public final class AnomalyTrainer extends MeasureTrainer<Event, AnomalyModel> {
  @Config(description = "The share of ordinary inputs that may count as anomalous.")
  private double falseAlarms = 0.01;

  /** For OLCUT. */
  private AnomalyTrainer() {}

  /** Creates a trainer whose model calls 1% of ordinary inputs anomalous. */
  public AnomalyTrainer(MeasureSpace space) {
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
  protected AnomalyModel createModel(
      Dataset<Event> examples,
      InputSet inputs,
      Function<Class<AnomalyModel>, ModelProvenance> provenance,
      SplittableRandom random,
      ProgressListener listener) {
    List<Example<Event>> events = examples.getData();
    int[] rows =
        IntStream.of(inputs.rows())
            .filter(row -> events.get(row).getOutput().getType() != Event.EventType.ANOMALOUS)
            .toArray();
    require(rows.length > 0, "every example is marked as anomalous");
    InputSet ordinary = inputs.selectRows(rows);
    return new AnomalyModel(
        TrainedFunction.of(
            NoveltyScorer.fit(ordinary, falseAlarms, random),
            ordinary,
            examples.getFeatureMap(),
            examples.getOutputIDInfo(),
            provenance.apply(AnomalyModel.class),
            random));
  }

  /** The options of an {@link AnomalyTrainer}. */
  public static final class Builder extends Options<AnomalyTrainer, Builder> {
    private Builder(MeasureSpace space) {
      super(() -> new AnomalyTrainer(space));
    }

    /** Sets the share of ordinary inputs that may count as anomalous. */
    public Builder falseAlarms(double share) {
      return set(trainer -> trainer.falseAlarms = share);
    }
  }
}
