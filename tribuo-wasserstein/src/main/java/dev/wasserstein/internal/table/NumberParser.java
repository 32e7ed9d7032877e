package dev.wasserstein.internal.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Parses the numbers of one file, which has one decimal mark and no thousands separators. */
final class NumberParser {
  private static final Pattern FRACTION =
      Pattern.compile("[-+\u2212]?\\d*[.,]\\d+([eE][-+]?\\d+)?\\h*%?");
  private static final Pattern THOUSANDS =
      Pattern.compile("[-+\u2212]?[1-9]\\d{0,2}[.,]\\d{3}\\h*%?");
  private static final Set<String> MISSING =
      Set.of("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>");

  private final char separator;
  private final Supplier<Character> markSearch;
  private final StringBuilder normalized = new StringBuilder();

  /** The decimal mark, or 0 until a number shows it. */
  private char mark;

  /** True once the file is known to have no number with only one reading. */
  private boolean isAmbiguous;

  /** {@code markSearch} returns the mark of the file's first unambiguous fraction, or 0. */
  NumberParser(String decimalMark, char separator, Supplier<Character> markSearch) {
    this.mark = separator == 0 ? '.' : decimalMark.isEmpty() ? 0 : decimalMark.charAt(0);
    this.separator = separator;
    this.markSearch = markSearch;
  }

  /** Returns the mark of a cell such as 1.5 or 0,125, which cannot separate thousands; or 0. */
  static char findUnambiguousMark(String cell) {
    return FRACTION.matcher(cell).matches() && !THOUSANDS.matcher(cell).matches()
        ? cell.contains(",") ? ',' : '.'
        : 0;
  }

  static boolean isMissing(String cell) {
    return MISSING.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Returns the nearest double, or NaN if the cell is not a number. A percent sign is dropped. */
  double parse(Cells cells, int column) {
    char[] text = cells.characters();
    int start = cells.start(column);
    int length = cells.end(column) - start;
    if (length == 0) {
      return Double.NaN;
    }
    // Java's syntax also has hexadecimal literals, NaN, Infinity and the suffixes d and f.
    char last = text[start + length - 1];
    if (last >= '0'
        && last <= '9'
        && text[start] >= '+'
        && text[start] <= '9'
        && (mark == '.'
            ? length < 5 || ((text[start + 1] | 0x20) != 'x' && (text[start + 2] | 0x20) != 'x')
            : isDigits(text, start, length))) {
      return parseJavaSyntax(cells, start, length);
    }
    return normalizeAndParse(text, start, length);
  }

  private double normalizeAndParse(char[] text, int start, int fullLength) {
    int length = fullLength;
    if (text[start + length - 1] == '%') {
      length -= length > 1 && Character.isSpaceChar(text[start + length - 2]) ? 2 : 1;
    }
    normalized.setLength(0);
    for (int i = 0; i < length; i++) {
      char c = text[start + i];
      if (c == '.' || c == ',') {
        if (mark == 0) {
          inferMark(new String(text, start, fullLength), c);
        }
        if (c != mark) {
          return Double.NaN;
        }
        c = '.';
      } else if (c == '\u2212') {
        c = '-';
      } else if ((c < '0' || c > '9') && c != '-' && c != '+' && c != 'e' && c != 'E') {
        return Double.NaN;
      }
      normalized.append(c);
    }
    return parseJavaSyntax(normalized, 0, length);
  }

  private void inferMark(String cell, char seen) {
    if (THOUSANDS.matcher(cell).matches() && !(seen == '.' && separator == ',')) {
      mark = isAmbiguous ? 0 : markSearch.get();
      isAmbiguous = mark == 0;
    } else if (FRACTION.matcher(cell).matches() || cell.matches("[-+]?\\d+[.,]([eE][-+]?\\d+)?")) {
      mark = seen;
    }
  }

  private static double parseJavaSyntax(CharSequence text, int start, int length) {
    try {
      return JavaDoubleParser.parseDouble(text, start, length);
    } catch (NumberFormatException _) {
      return Double.NaN;
    }
  }

  /** Returns the value of one unit in a number's last printed digit. */
  static double computeResolution(Cells cells, int column) {
    char[] text = cells.characters();
    int end = cells.end(column);
    int exponent = 0;
    boolean isFraction = false;
    for (int i = cells.start(column); i < end; i++) {
      if (text[i] == 'e' || text[i] == 'E') {
        return Math.pow(10, exponent + parseJavaSyntax(cells, i + 1, end - i - 1));
      }
      if (text[i] == '.' || text[i] == ',') {
        isFraction = true;
      } else if (isFraction && text[i] >= '0' && text[i] <= '9') {
        exponent--;
      }
    }
    return Math.pow(10, exponent);
  }

  /** Returns why {@link #parse} gave NaN for a cell that is not blank. */
  String explain(String cell) {
    String quoted = "'" + ColumnNames.abbreviate(cell) + "'";
    if (mark == 0 && THOUSANDS.matcher(cell).matches()) {
      return quoted
          + " may be a fraction or thousands, and no other number tells which; set decimalMark, or remove the thousands separators";
    }
    return quoted
        + " is not a number"
        + (cell.matches("[-+]?\\d[\\d.,'\\h]*\\d")
            ? " with a decimal "
                + (mark == ',' ? "comma" : "point")
                + "; use one decimal mark throughout, and no thousands separators"
            : "");
  }

  private static boolean isDigits(char[] text, int start, int length) {
    for (int i = start; i < start + length; i++) {
      if (text[i] < '0' || text[i] > '9') {
        return false;
      }
    }
    return true;
  }
}
