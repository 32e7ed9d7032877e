package dev.wasserstein.regression;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.provenance.ListProvenance;
import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.Trainer;
import org.tribuo.WeightedExamples;
import org.tribuo.provenance.EnsembleModelProvenance;
import org.tribuo.provenance.TrainerProvenance;
import org.tribuo.provenance.impl.TrainerProvenanceImpl;
import org.tribuo.regression.Regressor;

/**
 * Trains several models from different random starts, side by side, and predicts their {@linkplain
 * MedianCombiner median}. Unlike in bagging, every member sees all of the data.
 */
public final class EnsembleTrainer implements Trainer<Regressor>, WeightedExamples {
  @Config(mandatory = true, description = "The trainer of each member.")
  private CylinderTrainer trainer;

  @Config(mandatory = true, description = "The number of members.")
  private int members;

  private int invocations;

  /** For OLCUT. */
  private EnsembleTrainer() {}

  /** Creates a trainer of ensembles with the given number of members. */
  public EnsembleTrainer(CylinderTrainer trainer, int members) {
    this.trainer = trainer;
    this.members = members;
    postConfig();
  }

  @Override
  public void postConfig() {
    Checks.atLeast("the number of members", members, 2);
  }

  @Override
  public CylinderEnsemble train(Dataset<Regressor> examples) {
    return train(examples, Map.of());
  }

  @Override
  public CylinderEnsemble train(
      Dataset<Regressor> examples, Map<String, Provenance> runProvenance) {
    return train(examples, runProvenance, INCREMENT_INVOCATION_COUNT);
  }

  @Override
  public CylinderEnsemble train(
      Dataset<Regressor> examples, Map<String, Provenance> runProvenance, int invocationCount) {
    TrainerProvenance own;
    int first;
    synchronized (this) {
      if (invocationCount != INCREMENT_INVOCATION_COUNT) {
        setInvocationCount(invocationCount);
      }
      own = getProvenance();
      first = members * invocations++;
    }
    List<Model<Regressor>> models =
        Parallel.map(members, member -> trainer.train(examples, runProvenance, first + member));
    trainer.setInvocationCount(first + members);
    EnsembleModelProvenance provenance =
        new EnsembleModelProvenance(
            CylinderEnsemble.class.getName(),
            OffsetDateTime.now(ZoneOffset.UTC),
            examples.getProvenance(),
            own,
            runProvenance,
            ListProvenance.createListProvenance(models));
    return new CylinderEnsemble("median-ensemble", provenance, models);
  }

  @Override
  public synchronized int getInvocationCount() {
    return invocations;
  }

  @Override
  public synchronized void setInvocationCount(int invocationCount) {
    invocations = Checks.atLeast("the invocation count", invocationCount, 0);
  }

  @Override
  public TrainerProvenance getProvenance() {
    return new TrainerProvenanceImpl(this);
  }

  @Override
  public String toString() {
    return "the median of " + members + " from a " + trainer;
  }
}
