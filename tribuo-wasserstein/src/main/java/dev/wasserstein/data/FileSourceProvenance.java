package dev.wasserstein.data;

import com.oracle.labs.mlrg.olcut.config.Configurable;
import com.oracle.labs.mlrg.olcut.provenance.ObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.PrimitiveProvenance;
import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import com.oracle.labs.mlrg.olcut.provenance.impl.SkeletalConfiguredObjectProvenance;
import com.oracle.labs.mlrg.olcut.provenance.primitives.StringProvenance;
import dev.wasserstein.internal.layout.SourceColumns;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.tribuo.provenance.ConfiguredDataSourceProvenance;

/** The provenance of a {@link FileSource}: its options, its columns and a hash of its numbers. */
public final class FileSourceProvenance extends SkeletalConfiguredObjectProvenance
    implements ConfiguredDataSourceProvenance {
  private static final long serialVersionUID = 1L;
  private static final String CONTENT_HASH = "content-hash";

  private final String hash;

  /** Empty if no names are recorded. Null in Java-serialized provenance that lacks the field. */
  private final @Nullable String columns;

  FileSourceProvenance(Configurable source, String hash, String columns) {
    super(source, "DataSource");
    this.hash = hash;
    this.columns = columns;
  }

  /** Rebuilds the provenance from its marshalled form; OLCUT calls this. */
  public FileSourceProvenance(Map<String, Provenance> fields) {
    super(new ExtractedInfo(text(fields, CLASS_NAME), "DataSource", options(fields), Map.of()));
    this.hash = text(fields, CONTENT_HASH);
    this.columns = fields.containsKey(SourceColumns.KEY) ? text(fields, SourceColumns.KEY) : "";
  }

  private static String text(Map<String, Provenance> fields, String key) {
    return ObjectProvenance.checkAndExtractProvenance(
            new HashMap<>(fields), key, StringProvenance.class, "FileSourceProvenance")
        .getValue();
  }

  private static Map<String, Provenance> options(Map<String, Provenance> fields) {
    Map<String, Provenance> options = new HashMap<>(fields);
    options
        .keySet()
        .removeAll(Set.of(CLASS_NAME, HOST_SHORT_NAME, CONTENT_HASH, SourceColumns.KEY));
    return options;
  }

  @Override
  public Map<String, PrimitiveProvenance<?>> getInstanceValues() {
    Map<String, PrimitiveProvenance<?>> values = super.getInstanceValues();
    values.put(CONTENT_HASH, new StringProvenance(CONTENT_HASH, hash));
    if (!getColumns().isEmpty()) {
      values.put(SourceColumns.KEY, new StringProvenance(SourceColumns.KEY, getColumns()));
    }
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileSourceProvenance that
        && super.equals(that)
        && hash.equals(that.hash)
        && getColumns().equals(that.getColumns());
  }

  @Override
  public int hashCode() {
    return Objects.hash(super.hashCode(), hash);
  }

  private String getColumns() {
    return Objects.requireNonNullElse(columns, "");
  }
}
