package dev.wasserstein.transport;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.geometry.GroundCost;
import dev.wasserstein.internal.simplex.ExactSolver;
import dev.wasserstein.internal.simplex.Marginal;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import java.util.List;

/**
 * Solves exact transports to one reference measure; see {@link Wasserstein#to}. Immutable and
 * thread-safe. A result never depends on earlier solves or on the number of threads.
 */
public final class ReferenceSolver {
  private final GroundCost ground;
  private final Marginal reference;

  ReferenceSolver(GroundCost ground, Measure reference) {
    this.ground = ground;
    this.reference = Marginal.of(reference);
  }

  /** Returns an optimal transport from {@code source} to the reference, on the calling thread. */
  public Transport solve(Measure source) {
    return new Transport(ExactSolver.solve(ground, reference.createSibling(source), reference));
  }

  /** Solves for each source, on all cores. */
  public List<Transport> solveAll(List<Measure> sources) {
    return solveAll(sources, ProgressListener.NONE);
  }

  /** Solves for each source, on all cores, and reports each finished solve. */
  public List<Transport> solveAll(List<Measure> sources, ProgressListener listener) {
    List<Measure> measures = List.copyOf(sources);
    Progress progress = new Progress(listener, "exact transport", measures.size());
    return Parallel.map(
        measures.size(),
        index -> {
          Transport transport = Checks.at("measure", index, () -> solve(measures.get(index)));
          progress.step();
          return transport;
        });
  }
}
