package dev.wasserstein.internal.training;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A weighted mean and standard deviation. The deviation is zero if only rounding varies. */
public record Moments(double mean, double deviation) {
  /** Takes the values of some rows, with weights whose mean is one. */
  public static Moments of(int[] rows, IntToDoubleFunction weight, IntToDoubleFunction value) {
    double mean =
        IntStream.of(rows)
                .mapToDouble(row -> weight.applyAsDouble(row) * value.applyAsDouble(row))
                .sum()
            / rows.length;
    double maxOffset =
        IntStream.of(rows).mapToDouble(value).map(y -> Math.abs(y - mean)).max().orElseThrow();
    if (maxOffset <= 1e-14 * Math.abs(mean)) {
      return new Moments(mean, 0);
    }
    double squares =
        IntStream.of(rows)
            .mapToDouble(row ->
                weight.applyAsDouble(row)
                    * Math.pow((value.applyAsDouble(row) - mean) / maxOffset, 2))
            .sum();
    return new Moments(mean, maxOffset * Math.sqrt(squares / rows.length));
  }

  /** Returns the deviation, or for a constant some positive unit. */
  double scale() {
    return deviation > 0 ? deviation : mean == 0 ? 1 : Math.abs(mean);
  }
}
