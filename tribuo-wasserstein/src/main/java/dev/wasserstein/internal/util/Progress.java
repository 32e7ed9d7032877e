package dev.wasserstein.internal.util;

import dev.wasserstein.ProgressListener;

/** Counts the finished steps of one task, from any thread, and reports them in order. */
public final class Progress {
  private final ProgressListener listener;
  private final String task;
  private final long total;
  private long done;

  /** Starts a task of at most {@code total} steps. */
  public Progress(ProgressListener listener, String task, long total) {
    this.listener = listener;
    this.task = task;
    this.total = total;
  }

  /** Reports one more finished step. */
  public void step() {
    // Tasks that run side by side, such as an ensemble's members, can share a listener.
    synchronized (listener) {
      listener.onProgress(task, ++done, total);
    }
  }
}
