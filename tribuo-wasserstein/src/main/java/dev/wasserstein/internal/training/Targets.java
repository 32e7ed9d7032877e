package dev.wasserstein.internal.training;

import dev.wasserstein.data.GradientLabel;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * What is to be learned at each row of an {@link InputSet}. Immutable.
 *
 * @param names one for each output
 * @param values one row for each input; for classes, 1 in the column of the true one
 * @param gradientLabels by output and row, null where there is none; or no outputs at all
 * @param areClasses true if the outputs are the probabilities of classes
 */
@SuppressWarnings("ArrayRecordComponent")
public record Targets(
    List<String> names,
    DMatrixRMaj values,
    @Nullable GradientLabel[][] gradientLabels,
    boolean areClasses) {
  /** The targets of unsupervised training. */
  public static final Targets NONE =
      new Targets(List.of(), new DMatrixRMaj(0, 0), new GradientLabel[0][], false);

  /** Returns the targets of one output without gradient labels. */
  public static Targets of(String name, double[] values) {
    return new Targets(
        List.of(name), DMatrixRMaj.wrap(values.length, 1, values), new GradientLabel[0][], false);
  }

  /** Returns the number of outputs. */
  public int width() {
    return names.size();
  }

  public double get(int row, int output) {
    return values.unsafe_get(row, output);
  }

  public boolean hasGradientLabels() {
    return gradientLabels.length > 0;
  }

  public @Nullable GradientLabel findGradientLabel(int row, int output) {
    return hasGradientLabels() ? gradientLabels[output][row] : null;
  }

  /** Returns the values alone. */
  public Targets dropGradientLabels() {
    return new Targets(names, values, new GradientLabel[0][], areClasses);
  }

  /** Returns a row's class, or zero if the targets are no classes. */
  public int findStratum(int row) {
    return areClasses
        ? IntStream.range(0, width())
            .filter(output -> get(row, output) > 0)
            .findFirst()
            .orElseThrow()
        : 0;
  }
}
