package dev.wasserstein.internal.util;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed once, by the first thread that needs it. */
public final class Lazy<T> {
  private final Supplier<T> source;
  private volatile @Nullable T value;

  /** Defers {@code source}. */
  public Lazy(Supplier<T> source) {
    this.source = source;
  }

  /** Returns the value. */
  public T get() {
    T known = value;
    return known != null ? known : compute();
  }

  private synchronized T compute() {
    T known = value;
    if (known == null) {
      known = source.get();
      value = known;
    }
    return known;
  }
}
