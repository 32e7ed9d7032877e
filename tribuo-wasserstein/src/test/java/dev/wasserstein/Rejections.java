package dev.wasserstein;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Asserts that bad input is rejected with its cause and location. */
public final class Rejections {
  private Rejections() {}

  public static void assertRejected(ThrowingCallable call, String... messageParts) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(messageParts);
  }
}
