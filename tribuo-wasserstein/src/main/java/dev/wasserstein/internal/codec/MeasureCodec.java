package dev.wasserstein.internal.codec;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.protos.MeasureProto;
import dev.wasserstein.internal.protos.SupportProto;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import org.tribuo.Example;

/** Lossless forms of supports and measures, and a fingerprint that is the same on every JVM. */
public final class MeasureCodec {
  private MeasureCodec() {}

  public static SupportProto toProto(Support support) {
    SupportProto.Builder proto = SupportProto.newBuilder();
    if (support instanceof Grid grid) {
      for (int axis = 0; axis < grid.dimension(); axis++) {
        proto
            .addShape(grid.length(axis))
            .addSpacing(grid.spacing(axis))
            .addOrigin(grid.origin(axis));
      }
    } else {
      proto
          .setDimension(support.dimension())
          .addAllCoordinates(Protos.repeated(support.coordinates()));
      support.axisTransforms().forEach(transform -> proto.addAxisTransforms(transform.toString()));
    }
    return proto.build();
  }

  public static Support support(SupportProto proto) {
    if (proto.getShapeCount() == 0) {
      return Support.of(Protos.array(proto.getCoordinatesList()), proto.getDimension())
          .markTransformed(
              proto.getAxisTransformsList().stream().map(AxisTransform::parse).toList());
    }
    return Grid.of(proto.getShapeList().stream().mapToInt(Integer::intValue).toArray())
        .withSpacing(Protos.array(proto.getSpacingList()))
        .withOrigin(Protos.array(proto.getOriginList()));
  }

  public static MeasureProto toProto(Measure measure) {
    return MeasureProto.newBuilder()
        .setSupport(toProto(measure.support()))
        .addAllMasses(Protos.repeated(measure.givenMasses()))
        .build();
  }

  public static String text(Measure measure) {
    return Protos.text(toProto(measure));
  }

  public static Measure measure(MeasureProto proto) {
    return Measure.on(support(proto.getSupport()), Protos.array(proto.getMassesList()));
  }

  public static Measure measure(String text) {
    return measure(Protos.parse(text, MeasureProto.parser(), "measure"));
  }

  public static long fingerprint(Measure measure) {
    long hash = mix(measure.size(), measure.givenMasses());
    if (measure.support() instanceof Grid grid) {
      for (int axis = 0; axis < grid.dimension(); axis++) {
        hash = mix(hash, grid.length(axis), grid.spacing(axis), grid.origin(axis));
      }
      return hash;
    }
    return mix(hash, measure.support().coordinates());
  }

  /** Covers all that a model reads of an example: its measure and its covariates. */
  public static long fingerprint(MeasureSpace space, Example<?> example) {
    return mix(fingerprint(space.measure(example)), space.covariates(example));
  }

  public static long mix(long start, double... values) {
    long hash = start;
    for (double value : values) {
      // Adding zero turns -0.0, which a sparse example does not keep, into 0.0.
      hash = (hash ^ Double.doubleToLongBits(value + 0.0)) * 0x9E3779B97F4A7C15L + 1;
      hash ^= hash >>> 32;
    }
    return hash;
  }
}
