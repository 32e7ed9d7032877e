package dev.wasserstein.internal.util;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes a file that appears whole, in place of any older one, or not at all. */
public final class AtomicFile {
  private AtomicFile() {}

  /** The bytes of a file. */
  public interface Content {
    /** Writes them, and leaves the stream open. */
    void writeTo(OutputStream out) throws IOException;
  }

  /** Writes beside the file, waits for the disk, and renames. */
  public static void write(Path file, Content content) throws IOException {
    // Files.createTempFile would make the file unreadable for a server under another account.
    Path partial = file.resolveSibling("." + UUID.randomUUID() + ".partial");
    try {
      try (FileOutputStream raw = new FileOutputStream(partial.toFile())) {
        OutputStream out = new BufferedOutputStream(raw, 1 << 16);
        content.writeTo(out);
        out.flush();
        raw.getFD().sync();
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
