package dev.wasserstein.spark;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.MeasureSpace;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;

/** One column whose type is checked. Reading it refuses a null at any depth. */
record Cells(String name, int index) {

  /** The name of a result's column: {@code cost} for an unnamed output, or {@code cost_name}. */
  static String nameFor(String kind, String output) {
    return output.equals(MeasureSpace.DEFAULT_OUTPUT) ? kind : kind + "_" + output;
  }

  static Cells ofKeys(StructType schema, String name) {
    return find(
        schema,
        name,
        "numbers or strings",
        type -> type instanceof NumericType || type instanceof StringType);
  }

  /** Finds a column of numbers at depth 0, of arrays or ML vectors at depth 1, and so on. */
  static Cells ofNumbers(StructType schema, String name, int depth) {
    return find(schema, name, "arrays of ".repeat(depth) + "numbers", type -> nests(type, depth));
  }

  private static boolean nests(DataType type, int depth) {
    return depth == 0
        ? type instanceof NumericType
        : type instanceof ArrayType array
            ? nests(array.elementType(), depth - 1)
            : depth == 1 && type.equals(SQLDataTypes.VectorType());
  }

  private static Cells find(
      StructType schema, String name, String expected, Predicate<DataType> fits) {
    List<String> all = List.of(schema.fieldNames());
    int index = all.indexOf(name);
    require(index >= 0, "there is no column '%s' among %s", name, all);
    DataType type = schema.fields()[index].dataType();
    require(
        fits.test(type),
        "column '%s' must hold %s, but is %s",
        name,
        expected,
        type.simpleString());
    return new Cells(name, index);
  }

  boolean isNull(Row row) {
    return row.isNullAt(index);
  }

  Object value(Row row) {
    Object value = row.get(index);
    if (value == null) {
      throw createIllegalArgument("column '%s' is null", name);
    }
    return value;
  }

  double number(Row row) {
    return ((Number) value(row)).doubleValue();
  }

  double[] array(Row row) {
    return numbers(value(row));
  }

  double[][] arrays(Row row) {
    Seq<?> cells = (Seq<?>) value(row);
    double[][] arrays = new double[cells.size()][];
    scala.collection.Iterator<?> elements = cells.iterator();
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = numbers(present(elements.next(), i));
    }
    return arrays;
  }

  private double[] numbers(Object value) {
    if (value instanceof double[] unboxed) {
      for (int i = 0; i < unboxed.length; i++) {
        if (Double.isNaN(unboxed[i])) {
          throw createIllegalArgument("column '%s' is not finite or null at position %d", name, i);
        }
      }
      return unboxed;
    }
    if (!(value instanceof Seq<?> cells)) {
      return ((org.apache.spark.ml.linalg.Vector) value).toArray();
    }
    double[] numbers = new double[cells.size()];
    scala.collection.Iterator<?> elements = cells.iterator();
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = ((Number) present(elements.next(), i)).doubleValue();
    }
    return numbers;
  }

  private Object present(@Nullable Object element, int position) {
    if (element == null) {
      throw createIllegalArgument(
          "column '%s' has a null at position %d of an array", name, position);
    }
    return element;
  }
}
