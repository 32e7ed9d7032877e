package dev.wasserstein.spark;

import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.createArrayType;
import static org.apache.spark.sql.types.DataTypes.createStructField;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Solves for a target's labels. The target travels as its provenance, which is lossless. */
final class Labelling extends Job {
  private static final long serialVersionUID = 1L;

  private final byte[] space;
  private final byte[] target;

  /** The names of one output's columns. */
  record Names(String value, String potential, String stamp) {
    static Names of(DistanceTarget target, String output) {
      return new Names(
          Cells.nameFor(target.isDistance() ? "distance" : "cost", output),
          Cells.nameFor("potential", output),
          Cells.nameFor("stamp", output));
    }
  }

  Labelling(MeasureSpace space, DistanceTarget target) {
    // A target that does not fit the space would otherwise pass for a frame of bad rows.
    target.checkSpace(space);
    this.space = SpaceCodec.write(space).toByteArray();
    this.target = Protos.bytes(target.getProvenance()).toByteArray();
  }

  @Override
  Work decode() throws InvalidProtocolBufferException {
    return new Solver(
        SpaceCodec.read(ByteString.copyFrom(space)),
        Protos.instantiate(Protos.provenance(ByteString.copyFrom(target)), DistanceTarget.class));
  }

  private record Solver(MeasureSpace space, DistanceTarget target) implements Work {

    @Override
    public List<StructField> fields() {
      List<StructField> fields = new ArrayList<>();
      for (String output : target.names()) {
        Names names = Names.of(target, output);
        fields.add(createStructField(names.value(), DoubleType, true));
        fields.add(createStructField(names.potential(), createArrayType(DoubleType, false), true));
        fields.add(createStructField(names.stamp(), StringType, true));
      }
      return fields;
    }

    @Override
    public int batchSize() {
      return 1;
    }

    @Override
    public List<List<?>> apply(List<Input> inputs) {
      return inputs.stream()
          .map(Input::measure)
          .map(space::transform)
          .<List<?>>map(this::cells)
          .toList();
    }

    private List<?> cells(Measure measure) {
      List<@Nullable Object> cells = new ArrayList<>();
      for (String output : target.names()) {
        DistanceTarget.Labels labels = target.labels(measure, output);
        cells.add(labels.value());
        cells.add(labels.gradient().map(GradientLabel::firstVariation).orElse(null));
        cells.add(target.stamp(measure, output, labels.value()));
      }
      return cells;
    }
  }
}
