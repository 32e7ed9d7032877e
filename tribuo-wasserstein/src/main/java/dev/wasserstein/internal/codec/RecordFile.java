package dev.wasserstein.internal.codec;

import com.google.protobuf.Message;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Protos;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The framing of saved data sets and checkpoints: a line of text that names the format and its
 * version, then protocol buffers, each after its length and its CRC-32C.
 */
public final class RecordFile {
  private static final int PREFIX_BYTES = 2 * Integer.BYTES;

  private final InputStream in;

  /** Reads from a stream, which stays the caller's to close. */
  public RecordFile(InputStream in) {
    this.in = new BufferedInputStream(in, 1 << 16);
  }

  public static byte[] signature(String format) {
    return ("tribuo-wasserstein " + format + "\n").getBytes(StandardCharsets.US_ASCII);
  }

  public static byte[] frame(Message message) {
    byte[] content = message.toByteArray();
    return ByteBuffer.allocate(PREFIX_BYTES + content.length)
        .putInt(content.length)
        .putInt(Protos.checksum(ByteBuffer.wrap(content)))
        .put(content)
        .array();
  }

  public boolean startsWith(byte[] signature) throws IOException {

    return Arrays.equals(in.readNBytes(signature.length), signature);
  }

  /**
   * Returns the next record, and throws {@link IllegalArgumentException} if there is no intact one.
   */
  public byte[] readNext() throws IOException {
    return next().orElseThrow(() -> new IllegalArgumentException("it is truncated or corrupt"));
  }

  /** Returns the next record, or nothing if the file ends or is damaged here. */
  public Optional<byte[]> next() throws IOException {
    Parallel.checkInterrupted();
    ByteBuffer prefix = ByteBuffer.wrap(in.readNBytes(PREFIX_BYTES));
    int length = prefix.remaining() == PREFIX_BYTES ? prefix.getInt() : 0;
    byte[] content = in.readNBytes(Math.max(0, length));
    return length > 0
            && content.length == length
            && Protos.checksum(ByteBuffer.wrap(content)) == prefix.getInt()
        ? Optional.of(content)
        : Optional.empty();
  }

  /**
   * Passes each intact record from {@code offset} on to {@code action}. Damage, in a length too,
   * costs only the records that it touches: the scan then advances byte by byte to the next record
   * whose checksum holds.
   *
   * @param isCandidate a cheap test of a record's content, which spares the scan most checksums
   * @return the offset after the last intact record
   */
  public static long scan(
      MemorySegment file,
      long offset,
      Predicate<ByteBuffer> isCandidate,
      Consumer<ByteBuffer> action) {
    ValueLayout.OfInt field = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);
    long end = offset;
    for (long start = offset;
        start + PREFIX_BYTES < file.byteSize();
        start = Math.max(start + 1, end)) {
      int length = file.get(field, start);
      if (length > 0 && length <= file.byteSize() - start - PREFIX_BYTES) {
        Parallel.checkInterrupted();
        ByteBuffer content = file.asSlice(start + PREFIX_BYTES, length).asByteBuffer();
        if (isCandidate.test(content)
            && Protos.checksum(content.duplicate()) == file.get(field, start + Integer.BYTES)) {
          action.accept(content);
          end = start + PREFIX_BYTES + length;
        }
      }
    }
    return end;
  }
}
