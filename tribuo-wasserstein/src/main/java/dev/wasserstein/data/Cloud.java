package dev.wasserstein.data;

import dev.wasserstein.internal.layout.StoredCloud;
import java.io.Serializable;

/** Holds the name under which Java serialization stores an example's point cloud. */
final class Cloud {
  private Cloud() {}

  /** The form of format 1. */
  @SuppressWarnings("UnusedNestedClass")
  private record SerialForm(String text) implements Serializable {
    private Object readResolve() {
      return StoredCloud.of(text);
    }
  }
}
