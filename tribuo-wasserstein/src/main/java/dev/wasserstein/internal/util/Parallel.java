package dev.wasserstein.internal.util;

import dev.wasserstein.Threads;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parallel loops within the caller's {@link Threads} limit. The caller takes part, and a loop
 * inside a parallel loop runs serially. If steps fail, the one with the lowest index decides the
 * exception, as it would on one thread. No step is still running when a loop returns or throws.
 */
public final class Parallel {
  private static final long IDLE_MILLISECONDS = 200;
  private static final Executor HELPERS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_MILLISECONDS,
          TimeUnit.MILLISECONDS,
          new SynchronousQueue<>(),
          Thread.ofPlatform().name("wasserstein-helper").daemon().factory());
  private static final ScopedValue<Loop> CURRENT = ScopedValue.newInstance();

  private Parallel() {}

  /** One step of a loop over a range of indices. */
  @FunctionalInterface
  public interface Block {
    /** Handles the indices from {@code from} up to but not including {@code to}. */
    void run(int from, int to);
  }

  /** Runs {@code step} for each index below {@code count}. */
  public static void forEach(int count, IntConsumer step) {
    int threads = count < 2 || CURRENT.isBound() ? 1 : Math.min(Threads.limit(), count);
    if (threads == 1) {
      for (int index = 0; index < count; index++) {
        checkInterrupted();
        step.accept(index);
      }
      return;
    }
    Loop loop = new Loop(count, step);
    for (int helper = 1; helper < threads; helper++) {
      HELPERS.execute(loop);
    }
    loop.run();
    loop.finish();
  }

  /** Runs {@code block} on consecutive ranges of {@code size} indices; the last may be shorter. */
  public static void forBlocks(int count, int size, Block block) {
    int blocks = Math.ceilDiv(count, size);
    forEach(blocks, b -> block.run(b * size, (int) Math.min(count, (b + 1L) * size)));
  }

  /** Returns the results of {@code step} for each index below {@code count}, in index order. */
  public static <T> List<T> map(int count, IntFunction<T> step) {
    AtomicReferenceArray<T> results = new AtomicReferenceArray<>(count);
    forEach(count, index -> results.set(index, step.apply(index)));
    return IntStream.range(0, count).mapToObj(i -> Objects.requireNonNull(results.get(i))).toList();
  }

  /**
   * Throws {@link CancellationException} if the thread that started this work is interrupted. Call
   * it regularly inside any step that can take more than a moment.
   */
  public static void checkInterrupted() {
    if (CURRENT.isBound()
        ? CURRENT.get().isInterrupted()
        : Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the thread was interrupted");
    }
  }

  private static final class Loop implements Runnable {
    /**
     * Waking a parked thread costs more than the tail of a short loop, so the caller spins first.
     */
    private static final int SPINS = 2_000;

    private final Thread caller = Thread.currentThread();
    private final AtomicInteger next = new AtomicInteger();
    private final int count;
    private final IntConsumer step;
    private final CountDownLatch unfinished;
    private volatile boolean interruptedWhileWaiting;
    private volatile int failedIndex = Integer.MAX_VALUE;
    private volatile @Nullable Throwable failure;

    Loop(int count, IntConsumer step) {
      this.count = count;
      this.step = step;
      this.unfinished = new CountDownLatch(count);
    }

    boolean isInterrupted() {
      return interruptedWhileWaiting || caller.isInterrupted();
    }

    @Override
    public void run() {
      ScopedValue.where(CURRENT, this).run(this::takeSteps);
    }

    private void takeSteps() {
      for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
        try {
          if (index < failedIndex) {
            checkInterrupted();
            step.accept(index);
          }
        } catch (Throwable e) {
          fail(index, e);
        } finally {
          unfinished.countDown();
        }
      }
    }

    private synchronized void fail(int index, Throwable cause) {
      if (index < failedIndex) {
        failedIndex = index;
        failure = cause;
      }
    }

    void finish() {
      for (int spin = 0; spin < SPINS && unfinished.getCount() > 0; spin++) {
        Thread.onSpinWait();
      }
      while (unfinished.getCount() > 0) {
        try {
          unfinished.await();
        } catch (InterruptedException e) {
          interruptedWhileWaiting = true;
        }
      }
      if (interruptedWhileWaiting) {
        caller.interrupt();
      }
      if (failure instanceof RuntimeException e) {
        throw e;
      }
      if (failure instanceof Error e) {
        throw e;
      }
      if (failure != null) {
        // A listener in another JVM language can throw a checked exception without declaring it.
        throw new UndeclaredThrowableException(failure, failure.toString());
      }
    }
  }
}
