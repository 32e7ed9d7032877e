package dev.wasserstein.internal.cylinder;

import java.util.List;

/** An operation that reads the input itself. */
public sealed interface Leaf extends Operation {
  /** Returns the number of columns. */
  int width();

  /** A histogram's normalized masses. */
  record Masses(int width) implements Leaf {}

  /** The covariates, in their own units. */
  record Covariates(int width) implements Leaf {}

  /** Inside an {@link Integral}, the coordinates of a point. */
  record Coordinates(int width) implements Leaf {}

  /** The same row for every input. */
  @SuppressWarnings("ArrayRecordComponent")
  record Constant(double[] values) implements Leaf {
    @Override
    public int width() {
      return values.length;
    }
  }

  /** The integrals over a cloud of an expression of {@link Coordinates}, in double precision. */
  record Integral(Expression integrand) implements Leaf {
    @Override
    public int width() {
      return integrand.width();
    }
  }

  /** The outputs of networks side by side. An exported graph runs them as batched products. */
  record Networks(List<CylinderNetwork> members) implements Leaf {
    @Override
    public int width() {
      return members.stream().mapToInt(member -> member.head().countOutputs()).sum();
    }
  }
}
