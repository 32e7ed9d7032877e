package dev.wasserstein.internal.layout;

import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Measure;
import java.io.Serializable;
import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An untransformed point cloud in an example's metadata. Tribuo saves metadata as text, so the text
 * is lossless, and is the serialised form too.
 */
public final class StoredCloud implements Serializable {
  public static final String KEY = "wasserstein.cloud";

  private static final long serialVersionUID = 1L;

  private final transient Measure measure;

  /** Training reads a cloud many times. The copy gives way when memory is short. */
  private transient volatile SoftReference<@Nullable View> latest = new SoftReference<>(null);

  private record View(List<AxisTransform> transforms, Measure measure) {}

  private record SerialForm(String text) implements Serializable {
    private Object readResolve() {
      return of(text);
    }
  }

  public StoredCloud(Measure measure) {
    this.measure = measure;
  }

  /** Takes a metadata value, which is a cloud or its text. */
  public static StoredCloud of(Object stored) {
    return stored instanceof StoredCloud cloud
        ? cloud
        : new StoredCloud(MeasureCodec.measure(stored.toString()));
  }

  public Measure measure() {
    return measure;
  }

  /** An empty list changes nothing. */
  Measure transformed(List<AxisTransform> transforms) {
    if (transforms.isEmpty()) {
      return measure;
    }
    View view = latest.get();
    if (view == null || !view.transforms.equals(transforms)) {
      view =
          new View(transforms, measure.movedTo(AxisTransform.apply(transforms, measure.support())));
      latest = new SoftReference<>(view);
    }
    return view.measure;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredCloud that && measure.equals(that.measure);
  }

  @Override
  public int hashCode() {
    return measure.hashCode();
  }

  @Override
  public String toString() {
    return MeasureCodec.text(measure);
  }

  private Object writeReplace() {
    return new SerialForm(toString());
  }
}
