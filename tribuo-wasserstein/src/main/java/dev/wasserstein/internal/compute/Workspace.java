package dev.wasserstein.internal.compute;

import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import org.ejml.data.FMatrixRMaj;

/**
 * The buffers of one prediction. They come from a bounded pool, so memory follows the number of
 * running calls and not the number of threads. Not thread-safe.
 */
public final class Workspace implements AutoCloseable {
  private static final long MAX_POOLED_ENTRIES = 1 << 22;
  private static final BlockingDeque<Workspace> POOL =
      new LinkedBlockingDeque<>(2 * Runtime.getRuntime().availableProcessors());

  /** Masses in dense form, or standardized points. */
  public final FMatrixRMaj input = new FMatrixRMaj(0, 0);

  /** Masses in sparse form. */
  public final SparseMatrix sparse = new SparseMatrix();

  public final RowBuffer rows = new RowBuffer();

  private final FMatrixRMaj first = new FMatrixRMaj(0, 0);
  private final FMatrixRMaj second = new FMatrixRMaj(0, 0);

  private Workspace() {}

  /** Returns a workspace, which {@link #close} gives back. */
  public static Workspace acquire() {
    Workspace pooled = POOL.pollFirst();
    return pooled == null ? new Workspace() : pooled;
  }

  /** Returns one of two alternating buffers that is not {@code inUse}. */
  @SuppressWarnings("ReferenceEquality")
  public FMatrixRMaj selectBuffer(FMatrixRMaj inUse) {
    return inUse == first ? second : first;
  }

  @Override
  public void close() {
    long entries =
        rows.countEntries()
            + input.data.length
            + first.data.length
            + second.data.length
            + 2L * sparse.values.length;
    if (entries <= MAX_POOLED_ENTRIES) {
      POOL.offerFirst(this);
    }
  }
}
