package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.protos.GradientLabelProto;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.Measure;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * The tangent of a target F at one measure μ: F(ν) ≈ value + ∫ firstVariation dν near μ. For a
 * transport cost the first variation is the Kantorovich potential. Immutable.
 *
 * <p>A label travels in its example's metadata and records the measure, value and target that it
 * belongs to. Once a pipeline has changed the measure or the value, {@link #find} ignores it.
 */
public final class GradientLabel implements Serializable {
  static final String KEY_PREFIX = "wasserstein.gradient.";

  private static final long serialVersionUID = 1L;

  private final long measure;
  private final double value;
  private final String target;
  private final double[] firstVariation;

  private GradientLabel(long measure, double value, String target, double[] firstVariation) {
    this.measure = measure;
    this.value = value;
    this.target = target;
    this.firstVariation = firstVariation;
  }

  /** {@code target} identifies the function; it is empty for a user's own. */
  static GradientLabel of(Measure measure, double value, String target, double[] firstVariation) {
    double mean = measure.integrate(firstVariation);
    double[] centred = Arrays.stream(firstVariation).map(v -> v - mean).toArray();
    require(Arrays.stream(centred).allMatch(Double::isFinite), "the first variation is not finite");
    return new GradientLabel(MeasureCodec.fingerprint(measure), value, target, centred);
  }

  /**
   * Attaches a user's own label to an example, which is modified.
   *
   * @param output the name of the output whose derivative this is
   * @param firstVariation the derivative by the normalised mass at each point of the example's
   *     measure, empty bins included, up to any constant
   */
  public static void attach(
      Example<Regressor> example, MeasureSpace space, String output, double[] firstVariation) {
    double value = valueOf(example, output);
    require(
        Double.isFinite(value),
        "the example has no finite output '%s': %s",
        output,
        example.getOutput());
    of(space.measure(example), value, "", firstVariation).attachTo(example, output);
  }

  /**
   * Attaches a label that was stored as its {@linkplain DistanceTarget#stamp stamp} and {@link
   * #firstVariation} to an example, which is modified.
   */
  public static void restore(
      Example<Regressor> example, String output, String stamp, double[] firstVariation) {
    require(
        Arrays.stream(firstVariation).allMatch(Double::isFinite),
        "the first variation is not finite");
    parse(stamp).with(firstVariation.clone()).attachTo(example, output);
  }

  private GradientLabel with(double[] variation) {
    return new GradientLabel(measure, value, target, variation);
  }

  void attachTo(Example<Regressor> example, String output) {
    example.setMetadataValue(KEY_PREFIX + output, this);
  }

  /** Returns the example's label for an output, if it still holds for the example's measure. */
  public static Optional<GradientLabel> find(
      Example<Regressor> example, Measure measure, String output) {
    return example
        .getMetadataValue(KEY_PREFIX + output)
        .map(stored -> stored instanceof GradientLabel label ? label : parse(stored.toString()))
        .filter(label -> label.value == valueOf(example, output))
        .filter(label -> label.firstVariation.length == measure.size())
        .filter(label -> label.measure == MeasureCodec.fingerprint(measure));
  }

  private static double valueOf(Example<Regressor> example, String output) {
    return example
        .getOutput()
        .getDimension(output)
        .map(Regressor.DimensionTuple::getValue)
        .orElse(Double.NaN);
  }

  private static GradientLabel parse(String text) {
    return of(Protos.parse(text, GradientLabelProto.parser(), "gradient label"));
  }

  static GradientLabel of(GradientLabelProto proto) {
    return new GradientLabel(
        proto.getMeasure(),
        proto.getValue(),
        proto.getTarget(),
        Protos.array(proto.getFirstVariationList()));
  }

  /** Returns the target's value at the measure. */
  public double value() {
    return value;
  }

  /** Returns a copy of the first variation at each point; its integral by the measure is zero. */
  public double[] firstVariation() {
    return firstVariation.clone();
  }

  static String stamp(Measure measure, double value, String target) {
    return new GradientLabel(MeasureCodec.fingerprint(measure), value, target, new double[0])
        .toString();
  }

  /**
   * Returns the {@linkplain DistanceTarget#identities identity} of the target, or an empty text.
   */
  public String target() {
    return target;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GradientLabel that && toProto().equals(that.toProto());
  }

  @Override
  public int hashCode() {
    return Objects.hash(measure, value, target);
  }

  /** Returns lossless text, because Tribuo saves metadata as text. */
  @Override
  public String toString() {
    return Protos.text(toProto());
  }

  GradientLabelProto toProto() {
    return GradientLabelProto.newBuilder()
        .setMeasure(measure)
        .setValue(value)
        .setTarget(target)
        .addAllFirstVariation(Protos.repeated(firstVariation))
        .build();
  }
}
