package dev.wasserstein.internal.layout;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import com.oracle.labs.mlrg.olcut.provenance.ObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import com.oracle.labs.mlrg.olcut.provenance.primitives.StringProvenance;
import dev.wasserstein.internal.table.ColumnNames;
import java.util.List;
import org.tribuo.Example;

/**
 * The names of the file columns or channels that a measure was read from. A source records them in
 * its provenance, and so in that of a model, and puts their signature in each example's metadata.
 */
public final class SourceColumns {
  /** The key in an example's metadata and in a source's provenance. */
  public static final String KEY = "wasserstein.columns";

  /** No recorded names, which accepts every example. */
  public static final SourceColumns NONE = new SourceColumns(List.of());

  private static final int MAX_SIGNATURE_LENGTH = 120;

  private final List<String> names;
  private final String signature;

  public SourceColumns(List<String> names) {
    this.names = names.stream().map(name -> name.replaceAll("\\R", " ")).toList();
    String keys = this.names.stream().map(ColumnNames::toKey).toList().toString();
    signature =
        keys.length() <= MAX_SIGNATURE_LENGTH
            ? keys
            : keys.substring(0, MAX_SIGNATURE_LENGTH)
                + "...] #"
                + Integer.toHexString(keys.hashCode());
  }

  /** Returns the names that a model's or a data set's provenance records. */
  public static SourceColumns find(Provenance provenance) {
    if (provenance instanceof ObjectProvenance fields) {
      for (var field : fields) {
        SourceColumns found =
            field.getA().equals(KEY) && field.getB() instanceof StringProvenance text
                ? new SourceColumns(text.getValue().lines().toList())
                : find(field.getB());
        if (!found.names.isEmpty()) {
          return found;
        }
      }
    } else if (provenance instanceof com.oracle.labs.mlrg.olcut.provenance.ListProvenance<?> list) {
      return list.getList().stream()
          .map(SourceColumns::find)
          .filter(found -> !found.names.isEmpty())
          .findFirst()
          .orElse(NONE);
    }
    return NONE;
  }

  public List<String> names() {
    return names;
  }

  /** Returns the names as {@link #find} reads them from a provenance. */
  public String serialize() {
    return String.join("\n", names);
  }

  /** Marks an example as read from these columns. */
  public void mark(Example<?> example) {
    if (!names.isEmpty()) {
      example.setMetadataValue(KEY, signature);
    }
  }

  /** Rejects an example that is marked as read from other columns. */
  public void check(Example<?> example) {
    if (!names.isEmpty()
        && example.getMetadataValue(KEY).orElse(null) instanceof String actual
        && !actual.equals(signature)) {
      throw createIllegalArgument(
          "the bins or coordinates %s differ from those in training, %s; if they are the same quantities under other names, set the source's recordedColumns to the names in training",
          ColumnNames.abbreviate(actual), ColumnNames.abbreviate(signature));
    }
  }
}
