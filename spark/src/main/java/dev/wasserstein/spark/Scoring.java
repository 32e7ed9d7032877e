package dev.wasserstein.spark;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.model.PredictionColumns;
import dev.wasserstein.internal.model.Predictor;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.tribuo.Model;
import org.tribuo.protos.core.ModelProto;

/** Predicts with a model. */
final class Scoring extends Job {
  private static final long serialVersionUID = 1L;

  private final byte[] model;

  Scoring(Model<?> model) {
    this.model = model.serialize().toByteArray();
  }

  @Override
  Work decode() throws InvalidProtocolBufferException {
    Model<?> decoded = Model.deserialize(ModelProto.parseFrom(model));
    return new Scorer(new PredictionColumns(Predictor.of(decoded), decoded.getOutputIDInfo()));
  }

  private record Scorer(PredictionColumns columns) implements Work {
    @Override
    public MeasureSpace space() {
      return columns.runner().space();
    }

    @Override
    public List<StructField> fields() {
      return columns.list().stream()
          .map(column ->
              DataTypes.createStructField(
                  Cells.nameFor(column.kind(), column.output()),
                  column.isText() ? DataTypes.StringType : DataTypes.DoubleType,
                  true))
          .toList();
    }

    @Override
    public int batchSize() {
      return 512;
    }

    @Override
    public List<List<?>> apply(List<Input> inputs) {
      return List.copyOf(
          columns.compute(
              new InputSource.OfMeasures(
                  columns.runner().layout(),
                  inputs.stream().map(Input::measure).toList(),
                  index -> inputs.get(index).covariates(),
                  "")));
    }
  }
}
