package dev.wasserstein.regression;

import java.io.Serializable;
import org.tribuo.Model;
import org.tribuo.protos.core.ModelProto;

/** Holds the name under which Java serialization stored a model in format 1. */
final class ModelFiles {
  private ModelFiles() {}

  @SuppressWarnings("UnusedNestedClass")
  private record SerialForm(ModelProto proto) implements Serializable {
    private Object readResolve() {
      return Model.deserialize(proto);
    }
  }
}
