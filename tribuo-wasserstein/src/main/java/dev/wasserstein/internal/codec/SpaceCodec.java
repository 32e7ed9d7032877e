package dev.wasserstein.internal.codec;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.protos.MeasureSpaceProto;
import dev.wasserstein.measure.AxisTransform;

/** The form in which saved and exported models hold their space. */
public final class SpaceCodec {
  private SpaceCodec() {}

  /** Returns the serialized {@link MeasureSpaceProto}. */
  public static ByteString write(MeasureSpace space) {
    MeasureSpaceProto.Builder proto =
        MeasureSpaceProto.newBuilder()
            .addAllColumns(space.columnNames())
            .setCloudDimension(space.rawSupport().isPresent() ? 0 : space.dimension())
            .addAllCovariates(space.covariateNames())
            .setTotalMass(space.hasTotalMass());
    space.rawSupport().ifPresent(support -> proto.setSupport(MeasureCodec.toProto(support)));
    space.axisTransforms().forEach(transform -> proto.addAxisTransforms(transform.toString()));
    return proto.build().toByteString();
  }

  /** Reads the result of {@link #write}. */
  public static MeasureSpace read(ByteString bytes) throws InvalidProtocolBufferException {
    MeasureSpaceProto proto = MeasureSpaceProto.parseFrom(bytes);
    MeasureSpace space =
        proto.hasSupport()
            ? MeasureSpace.histograms(
                MeasureCodec.support(proto.getSupport()), proto.getColumnsList())
            : MeasureSpace.pointClouds(proto.getCloudDimension());
    space =
        proto.getCovariatesCount() > 0 ? space.withCovariates(proto.getCovariatesList()) : space;
    space = proto.getTotalMass() ? space.withTotalMass() : space;
    return proto.getAxisTransformsCount() == 0
        ? space
        : space.withAxisTransforms(
            proto.getAxisTransformsList().stream()
                .map(AxisTransform::parse)
                .toArray(AxisTransform[]::new));
  }
}
