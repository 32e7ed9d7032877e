package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The HEADER and TEXT segments of an FCS 3.0 or 3.1 file. */
final class FcsKeywords {
  private static final int HEADER_BYTES = 58;
  private static final int MAX_TEXT_BYTES = 1 << 22;

  private final Map<String, String> values = new HashMap<>();
  private final long dataStart;
  private final long dataEnd;

  FcsKeywords(FileChannel channel) throws IOException {
    require(channel.size() >= HEADER_BYTES, "the file is shorter than an FCS header");
    String header =
        new String(readSegment(channel, 0, HEADER_BYTES - 1), StandardCharsets.ISO_8859_1);
    require(
        header.startsWith("FCS3.0") || header.startsWith("FCS3.1"),
        "the file starts with '%s', but only FCS3.0 and FCS3.1 are supported",
        ColumnNames.abbreviate(header.substring(0, 6)));
    parseText(readSegment(channel, parseOffset(header, 10), parseOffset(header, 18)));
    long supplementStart = getInteger("$BEGINSTEXT", 0);
    if (supplementStart > 0
        && supplementStart != parseOffset(header, 10)
        && getInteger("$ENDSTEXT", 0) > supplementStart) {
      byte[] supplement = readSegment(channel, supplementStart, getInteger("$ENDSTEXT", 0));
      // Some instruments store other data in this segment; keywords start with the same delimiter.
      if (supplement[0]
          == readSegment(channel, parseOffset(header, 10), parseOffset(header, 10))[0]) {
        parseText(supplement);
      }
    }
    // The HEADER has zeros where an offset exceeds its eight digits.
    long start = parseOffset(header, 26);
    long end = parseOffset(header, 34);
    dataStart = start == 0 ? getInteger("$BEGINDATA") : start;
    dataEnd = end == 0 ? getInteger("$ENDDATA") : end;
    long textStart = getInteger("$BEGINDATA", 0);
    require(
        textStart == 0 || textStart == dataStart,
        "$BEGINDATA is %d, but the HEADER has %d",
        textStart,
        dataStart);
    require(
        dataStart >= HEADER_BYTES,
        "the DATA segment starts at byte %d, inside the HEADER",
        dataStart);
  }

  private static long parseOffset(String header, int start) {
    String text = header.substring(start, start + 8);
    return text.isBlank() ? 0 : parseInteger("the HEADER offset at byte " + start, text);
  }

  static long parseInteger(String name, String text) {
    require(
        text.strip().matches("0*\\d{1,18}"),
        "%s is '%s', which is not a non-negative integer",
        name,
        ColumnNames.abbreviate(text));
    return Long.parseLong(text.strip());
  }

  static double parseNumber(String name, String text) {
    double value =
        text.strip().matches("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?")
            ? Double.parseDouble(text)
            : Double.NaN;
    require(
        Double.isFinite(value),
        "%s has '%s', which is not a finite number",
        name,
        ColumnNames.abbreviate(text));
    return value;
  }

  private static byte[] readSegment(FileChannel channel, long first, long last) throws IOException {
    require(
        first <= last && last < channel.size(),
        "the TEXT segment spans bytes %d to %d, but the file has %d bytes",
        first,
        last,
        channel.size());
    require(
        last - first < MAX_TEXT_BYTES,
        "the TEXT segment exceeds the limit of %d bytes",
        MAX_TEXT_BYTES);
    ByteBuffer buffer = ByteBuffer.allocate((int) (last - first + 1));
    readFully(channel, buffer, first);
    return buffer.array();
  }

  static void readFully(FileChannel channel, ByteBuffer buffer, long position) throws IOException {
    while (buffer.hasRemaining()) {
      require(channel.read(buffer, position + buffer.position()) >= 0, "the file is truncated");
    }
  }

  /** The first byte is the delimiter. A doubled delimiter is a literal one. */
  private void parseText(byte[] text) {
    List<String> tokens = new ArrayList<>();
    ByteArrayOutputStream token = new ByteArrayOutputStream();
    int index = 1;
    while (index < text.length) {
      boolean isDelimiter = text[index] == text[0];
      boolean isEscaped = isDelimiter && index + 1 < text.length && text[index + 1] == text[0];
      if (isDelimiter && !isEscaped) {
        tokens.add(token.toString(StandardCharsets.UTF_8));
        token.reset();
      } else {
        token.write(text[index]);
      }
      index += isEscaped ? 2 : 1;
    }
    if (tokens.size() % 2 == 1) {
      require(token.size() > 0, "the TEXT segment has a keyword without a value");
      tokens.add(token.toString(StandardCharsets.UTF_8));
    }
    for (int i = 0; i < tokens.size(); i += 2) {
      String keyword = tokens.get(i).strip().toUpperCase(Locale.ROOT);
      String value = tokens.get(i + 1).strip();
      String earlier = values.putIfAbsent(keyword, value);
      require(
          earlier == null
              || earlier.equals(value)
              || !keyword.matches("\\$(P\\d+[BEGNRS]|PAR|TOT|BYTEORD|DATATYPE|SPILLOVER)"),
          "the keyword %s has two values",
          ColumnNames.abbreviate(keyword));
    }
  }

  Optional<String> find(String keyword) {
    return Optional.ofNullable(values.get(keyword));
  }

  String get(String keyword) {
    return find(keyword)
        .orElseThrow(() -> createIllegalArgument("the required keyword %s is missing", keyword));
  }

  long getInteger(String keyword) {
    return parseInteger(keyword, get(keyword));
  }

  long getInteger(String keyword, long defaultValue) {
    return values.containsKey(keyword) ? getInteger(keyword) : defaultValue;
  }

  long getDataStart() {
    return dataStart;
  }

  long getDataLength() {
    return dataEnd - dataStart + 1;
  }
}
