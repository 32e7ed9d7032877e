package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.require;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The cells of one row in a reusable buffer. As a character sequence, it is their concatenation. A
 * cell beyond {@link #count} is blank.
 */
final class Cells implements CharSequence {
  static final int MAX_COLUMNS = 1_100_000;
  static final int MAX_CHARACTERS = 1 << 24;

  private char[] characters = new char[256];
  private int[] offsets = new int[16];
  private int count;
  private long position;
  private boolean startsQuoted;

  /** Empties the buffer for the row at {@code position}, which counts from 1. */
  void reset(long position) {
    this.position = position;
    count = 0;
    startsQuoted = false;
  }

  void add(String text) {
    add(text.toCharArray(), 0, text.length(), false);
  }

  /** Appends a cell without its padding. */
  void add(char[] source, int offset, int length, boolean quoted) {
    int from = offset;
    int to = offset + length;
    while (from < to && isPadding(source[from])) {
      from++;
    }
    while (from < to && isPadding(source[to - 1])) {
      to--;
    }
    int start = offsets[count];
    int end = start + to - from;
    if (end > characters.length || count + 1 == offsets.length) {
      grow(end);
    }
    System.arraycopy(source, from, characters, start, to - from);
    if (count == 0) {
      startsQuoted = quoted;
    }
    offsets[++count] = end;
  }

  private void grow(int length) {
    require(
        length <= MAX_CHARACTERS && count < MAX_COLUMNS,
        "the row exceeds the limit of %d columns or %d characters",
        MAX_COLUMNS,
        MAX_CHARACTERS);
    if (length > characters.length) {
      characters = Arrays.copyOf(characters, Math.min(2 * length, MAX_CHARACTERS));
    }
    if (count + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.min(2 * offsets.length, MAX_COLUMNS + 2));
    }
  }

  private static boolean isPadding(char c) {
    return (c <= ' ' || c >= '\u00a0') && (Character.isWhitespace(c) || Character.isSpaceChar(c));
  }

  @Override
  public int length() {
    return offsets[count];
  }

  @Override
  public char charAt(int index) {
    return characters[index];
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return new String(characters, start, end - start);
  }

  @Override
  public String toString() {
    return new String(characters, 0, length());
  }

  long position() {
    return position;
  }

  int count() {
    return count;
  }

  boolean startsQuoted() {
    return startsQuoted;
  }

  /** Returns the buffer that {@link #start} and {@link #end} index. Do not modify. */
  char[] characters() {
    return characters;
  }

  int start(int column) {
    return offsets[Math.min(column, count)];
  }

  int end(int column) {
    return offsets[Math.min(column + 1, count)];
  }

  boolean isBlank(int column) {
    return start(column) == end(column);
  }

  boolean isBlankFrom(int column) {
    return start(column) == offsets[count];
  }

  String get(int column) {
    return new String(characters, start(column), end(column) - start(column));
  }

  boolean hasSameText(int column, Cells other) {
    return Arrays.equals(
        characters,
        start(column),
        end(column),
        other.characters,
        other.start(column),
        other.end(column));
  }

  List<String> toList() {
    return IntStream.range(0, count).mapToObj(this::get).toList();
  }

  Cells copy() {
    Cells copy = new Cells();
    copy.characters = Arrays.copyOf(characters, offsets[count]);
    copy.offsets = Arrays.copyOf(offsets, count + 2);
    copy.count = count;
    copy.position = position;
    copy.startsQuoted = startsQuoted;
    return copy;
  }
}
