package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares column names, and quotes file content in messages. */
public final class ColumnNames {
  private static final int MAX_EXCERPT_LENGTH = 300;

  private ColumnNames() {}

  /** Removes padding, no-break spaces included, and composes accents. */
  public static String strip(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC).replace('\u00a0', ' ').strip();
  }

  /** Returns the form in which names are compared: NFKC, stripped, in lower case. */
  public static String toKey(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
  }

  /** Returns a value as text of bounded length, without control or replacement characters. */
  public static String abbreviate(Object value) {
    String text = value.toString();
    String start =
        text.length() <= MAX_EXCERPT_LENGTH ? text : text.substring(0, MAX_EXCERPT_LENGTH) + "...";
    return start.replaceAll("[\\p{C}\\x{fffd}]", "?");
  }

  /** Returns the index in {@code header} of each name. Case decides only between equal keys. */
  static int[] findIndices(List<String> header, List<String> names) {
    Set<String> keys = names.stream().map(ColumnNames::toKey).collect(Collectors.toSet());
    Map<String, List<Integer>> byKey =
        IntStream.range(0, header.size())
            .filter(i -> keys.contains(toKey(header.get(i))))
            .boxed()
            .collect(Collectors.groupingBy(i -> toKey(header.get(i))));
    return names.stream()
        .mapToInt(name -> {
          List<Integer> found = byKey.getOrDefault(toKey(name), List.of());
          if (found.isEmpty()) {
            throw createIllegalArgument(
                "there is no column '%s' among %s", name, abbreviate(header));
          }
          if (found.size() > 1) {
            found = found.stream().filter(i -> strip(header.get(i)).equals(strip(name))).toList();
          }
          require(found.size() == 1, "the header contains duplicate column '%s'", abbreviate(name));
          return found.getFirst();
        })
        .toArray();
  }
}
