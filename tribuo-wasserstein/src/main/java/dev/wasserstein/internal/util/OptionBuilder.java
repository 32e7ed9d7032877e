package dev.wasserstein.internal.util;

import com.oracle.labs.mlrg.olcut.config.Configurable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Collects options as changes to a configurable object, which {@link #build} checks.
 *
 * @param <T> what is built
 * @param <B> this builder's own type
 */
public abstract class OptionBuilder<T extends Configurable, B extends OptionBuilder<T, B>> {
  private final Supplier<T> defaults;
  private final List<Consumer<? super T>> settings = new ArrayList<>();

  /** Starts from a source of objects with default options. */
  protected OptionBuilder(Supplier<T> defaults) {
    this.defaults = defaults;
  }

  /** Adds a change. */
  @SuppressWarnings("unchecked")
  protected final B set(Consumer<? super T> setting) {
    settings.add(setting);
    return (B) this;
  }

  /** Returns a new object, or throws {@link IllegalArgumentException} for a bad option. */
  public T build() {
    T result = defaults.get();
    settings.forEach(setting -> setting.accept(result));
    try {
      result.postConfig();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return result;
  }
}
