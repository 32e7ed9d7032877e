package dev.wasserstein.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wasserstein.Threads;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
  @Test
  void resultsKeepTheirOrder() {
    assertThat(Threads.limit(4, () -> Parallel.map(1000, i -> i)))
        .isEqualTo(IntStream.range(0, 1000).boxed().toList());
  }

  @Test
  void theLowestFailingIndexDecidesTheError() {
    assertThatThrownBy(() ->
            Threads.limit(
                4, () -> Parallel.map(1000, i -> Checks.atLeast("step " + i, 499 - i, 0))))
        .hasMessageStartingWith("step 500 ");
  }

  @Test
  void anInterruptStopsTheLoopAndStaysSet() {
    Thread caller = Thread.currentThread();
    assertThatThrownBy(() -> Parallel.forEach(1_000_000, i -> caller.interrupt()))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aCheckedExceptionOnAnyThreadReachesTheCaller() {
    assertThatThrownBy(() ->
            Threads.limit(
                4,
                () ->
                    Parallel.map(
                        64,
                        index ->
                            ParallelTest.<RuntimeException>throwUndeclared(
                                new IOException("disk")))))
        .hasRootCauseInstanceOf(IOException.class);
  }

  @SuppressWarnings("unchecked")
  private static <E extends Throwable> Object throwUndeclared(Throwable cause) throws E {
    throw (E) cause;
  }
}
