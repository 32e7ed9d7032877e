package dev.wasserstein.spark;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.Input;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * What is computed for each row. It is broadcast as bytes, which Java serialisation and Kryo both
 * carry, and each executor decodes them once for all of its tasks.
 */
abstract class Job implements Serializable {
  private static final long serialVersionUID = 1L;

  private transient @Nullable Work work;

  /** The decoded job. Thread-safe. */
  interface Work {
    MeasureSpace space();

    /** Returns the columns that the job adds. */
    List<StructField> fields();

    /** Returns the most rows that are worth computing together. */
    int batchSize();

    /** Returns the cells of the added columns for each input, whose measure is raw. */
    List<List<?>> apply(List<Input> inputs);
  }

  abstract Work decode() throws InvalidProtocolBufferException;

  final synchronized Work work() {
    if (work == null) {
      try {
        work = decode();
      } catch (InvalidProtocolBufferException e) {
        throw new UncheckedIOException("cannot decode the broadcast job", e);
      }
    }
    return work;
  }
}
