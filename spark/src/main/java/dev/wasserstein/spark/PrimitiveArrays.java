package dev.wasserstein.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders;
import org.apache.spark.sql.catalyst.encoders.RowEncoder;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Makes Spark deliver a column of numeric arrays as {@code double[]}. Its row encoder boxes every
 * element, which takes longer than a prediction.
 */
final class PrimitiveArrays {
  private PrimitiveArrays() {}

  /** Returns the frame with the arrays of one column unboxed. A null element becomes NaN. */
  static Dataset<Row> unbox(Dataset<Row> frame, int index) {
    StructField field = frame.schema().fields()[index];
    if (!(field.dataType() instanceof ArrayType type
        && type.elementType() instanceof NumericType)) {
      return frame;
    }
    Column values = frame.col("`" + field.name().replace("`", "``") + "`").cast("array<double>");
    Column notANumber = functions.lit(Double.NaN);
    // array_contains is compiled and gives null on a null element; transform is interpreted.
    Dataset<Row> filled =
        frame.withColumn(
            field.name(),
            functions
                .when(functions.array_contains(values, notANumber).isNotNull(), values)
                .otherwise(
                    functions.transform(values, value -> functions.coalesce(value, notANumber))));
    AgnosticEncoders.RowEncoder boxed =
        (AgnosticEncoders.RowEncoder) RowEncoder.encoderFor(filled.schema());
    List<AgnosticEncoders.EncoderField> fields =
        new ArrayList<>(CollectionConverters.asJava(boxed.fields()));
    fields.set(
        index,
        new AgnosticEncoders.EncoderField(
            field.name(),
            new AgnosticEncoders.ArrayEncoder<>(
                AgnosticEncoders.PrimitiveDoubleEncoder$.MODULE$, false),
            true,
            field.metadata(),
            scala.Option.empty(),
            scala.Option.empty()));
    return filled.as(boxed.copy(CollectionConverters.asScala(fields).toSeq()));
  }
}
