package dev.wasserstein.internal.training;

import dev.wasserstein.internal.protos.TrainingReportProto;
import dev.wasserstein.internal.util.Protos;

/** Named figures and curves in their saved form. Immutable. */
public record Report(TrainingReportProto proto) {
  /** The report without entries. */
  public static final Report EMPTY = new Report(TrainingReportProto.getDefaultInstance());

  /** Returns this report with one more figure. */
  public Report withFigure(String name, double value) {
    return new Report(proto.toBuilder().addFigures(createSeries(name, value)).build());
  }

  /** Returns this report with one more curve. */
  public Report withCurve(String name, double[] values) {
    return new Report(proto.toBuilder().addCurves(createSeries(name, values)).build());
  }

  /** Returns this report followed by the entries of another. */
  public Report append(Report other) {
    return new Report(proto.toBuilder().mergeFrom(other.proto).build());
  }

  private static TrainingReportProto.Series createSeries(String name, double... values) {
    return TrainingReportProto.Series.newBuilder()
        .setName(name)
        .addAllValues(Protos.repeated(values))
        .build();
  }
}
