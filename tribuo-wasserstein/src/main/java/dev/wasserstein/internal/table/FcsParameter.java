package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.require;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One channel of an FCS file, with its conversion from channel values to scale values.
 *
 * @param type the file's {@code $DATATYPE}: I, F or D
 * @param offset the position of the value within an event, in bytes
 * @param decades the first number of {@code $PnE}; zero for a linear channel
 * @param factor the second number of {@code $PnE}, or for a linear channel {@code $PnG}
 */
record FcsParameter(
    char type, int offset, int byteCount, double range, long mask, double decades, double factor) {
  /** Returns the size of the value of parameter {@code n}, which counts from 1. */
  static int countBytes(FcsKeywords keywords, char type, int n) {
    long bits = keywords.getInteger("$P" + n + "B");
    require(
        type == 'I' ? bits > 0 && bits <= 64 && bits % 8 == 0 : bits == (type == 'F' ? 32 : 64),
        "$P%dB is %d, which is not supported for $DATATYPE %s",
        n,
        bits,
        type);
    return (int) bits / 8;
  }

  static FcsParameter of(FcsKeywords keywords, char type, int n, int offset) {
    String prefix = "$P" + n;
    int byteCount = countBytes(keywords, type, n);
    // Cytometers store the clock's step as the gain of the time channel.
    double gain =
        keywords.get(prefix + "N").equalsIgnoreCase("time")
            ? 1
            : FcsKeywords.parseNumber(prefix + "G", keywords.find(prefix + "G").orElse("1"));
    if (type != 'I') {
      return createLinear(type, offset, byteCount, -1, gain, prefix);
    }
    double range = FcsKeywords.parseNumber(prefix + "R", keywords.get(prefix + "R"));
    require(range >= 1, "%sR is %s, but must be at least 1", prefix, range);
    long mask = range > 0x1p62 ? -1 : Long.highestOneBit(2 * (long) Math.ceil(range) - 1) - 1;
    String[] amplifier = keywords.get(prefix + "E").split(",", -1);
    require(amplifier.length == 2, "%sE must have two numbers", prefix);
    double decades = FcsKeywords.parseNumber(prefix + "E", amplifier[0]);
    double minimum = FcsKeywords.parseNumber(prefix + "E", amplifier[1]);
    require(decades >= 0 && minimum >= 0, "%sE has a negative number", prefix);
    return decades == 0
        ? createLinear(type, offset, byteCount, mask, gain, prefix)
        : new FcsParameter(
            type, offset, byteCount, range, mask, decades, minimum == 0 ? 1 : minimum);
  }

  private static FcsParameter createLinear(
      char type, int offset, int byteCount, long mask, double gain, String prefix) {
    require(gain > 0, "%sG is %s, but must be positive", prefix, gain);
    return new FcsParameter(type, offset, byteCount, 1, mask, 0, gain);
  }

  /** Returns the scale value in the event that starts at the byte {@code event}. */
  double read(ByteBuffer data, int event) {
    int position = event + offset;
    double value =
        switch (type) {
          case 'F' -> data.getFloat(position);
          case 'D' -> data.getDouble(position);
          default -> readUnsigned(data, position);
        };
    return decades == 0 ? value / factor : StrictMath.pow(10, decades * value / range) * factor;
  }

  private double readUnsigned(ByteBuffer data, int position) {
    boolean isBigEndian = data.order().equals(ByteOrder.BIG_ENDIAN);
    long bits = 0;
    for (int i = 0; i < byteCount; i++) {
      bits = bits << 8 | (data.get(position + (isBigEndian ? i : byteCount - 1 - i)) & 0xff);
    }
    bits &= mask;
    return bits < 0 ? 0x1p64 + (double) bits : (double) bits;
  }
}
