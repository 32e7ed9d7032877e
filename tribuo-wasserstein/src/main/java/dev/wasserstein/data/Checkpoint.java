package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.codec.RecordFile;
import dev.wasserstein.internal.protos.GradientLabelProto;
import dev.wasserstein.measure.Measure;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A file to which each solve is added as it ends, so that a killed run loses only the solves under
 * way. A label is found again by its target and measure, not by its place in the data. Thread-safe.
 */
final class Checkpoint implements Closeable {
  private static final byte[] SIGNATURE = RecordFile.signature("checkpoint 1");

  /** Closing a second handle would release the first one's lock, so none may be opened. */
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path path;

  /** Unlike a channel, this is not closed when a thread that writes is interrupted. */
  private final RandomAccessFile file;

  private final Map<Key, DistanceTarget.Labels> earlier = new HashMap<>();

  private record Key(String target, long measure) {}

  private Checkpoint(Path path) throws IOException {
    this.path = path;
    this.file = new RandomAccessFile(path.toFile(), "rw");
  }

  /** Opens or creates the file, skips altered records, and drops one that a kill cut short. */
  static Checkpoint open(Path path) throws IOException {
    Path absolute = path.toAbsolutePath().normalize();
    require(OPEN.add(absolute), "the checkpoint %s is in use by another run", path);
    Checkpoint checkpoint = null;
    try {
      checkpoint = new Checkpoint(absolute);
      checkpoint.recover();
      return checkpoint;
    } catch (IOException | RuntimeException e) {
      if (checkpoint != null) {
        checkpoint.file.close();
      }
      OPEN.remove(absolute);
      throw e;
    }
  }

  private void recover() throws IOException {
    require(
        file.getChannel().tryLock() != null, "the checkpoint %s is in use by another run", path);
    if (file.length() == 0) {
      file.write(SIGNATURE);
      return;
    }
    RecordFile records = new RecordFile(new FileInputStream(file.getFD()));
    require(
        records.startsWith(SIGNATURE), "%s exists, and is not a checkpoint of this release", path);
    long end;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes =
          file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, file.length(), arena);
      end = RecordFile.scan(bytes, SIGNATURE.length, Checkpoint::startsLikeLabel, this::addEarlier);
    }
    file.setLength(end);
    file.seek(end);
  }

  /**
   * A label starts with the tag of its measure's fingerprint, and after that of its value or
   * target.
   */
  private static boolean startsLikeLabel(ByteBuffer content) {
    return content.limit() > 9
        && content.get(0) == 0x09
        && (content.get(9) == 0x11 || content.get(9) == 0x1a);
  }

  private void addEarlier(ByteBuffer content) {
    try {
      GradientLabelProto proto = GradientLabelProto.parseFrom(ByteString.copyFrom(content));
      earlier.put(
          new Key(proto.getTarget(), proto.getMeasure()),
          new DistanceTarget.Labels(
              proto.getValue(),
              Optional.of(proto)
                  .filter(p -> p.getFirstVariationCount() > 0)
                  .map(GradientLabel::of)));
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(
          "the checkpoint " + path + " holds a record that is no label", e);
    }
  }

  /** Returns what an earlier run found, or else solves and records. */
  DistanceTarget.Labels labels(DistanceTarget target, Measure measure, String output) {
    Key key = new Key(target.identity(output), MeasureCodec.fingerprint(measure));
    DistanceTarget.Labels labels = earlier.get(key);
    if (labels == null) {
      labels = target.labels(measure, output);
      GradientLabelProto.Builder proto =
          labels
              .gradient()
              .map(label -> label.toProto().toBuilder())
              .orElseGet(GradientLabelProto::newBuilder);
      append(
          RecordFile.frame(
              proto
                  .setTarget(key.target)
                  .setMeasure(key.measure)
                  .setValue(labels.value())
                  .build()));
    }
    return labels;
  }

  private synchronized void append(byte[] record) {
    try {
      file.write(record);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the checkpoint " + path, e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      file.close();
    } finally {
      OPEN.remove(path);
    }
  }
}
