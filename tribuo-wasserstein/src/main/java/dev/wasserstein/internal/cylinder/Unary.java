package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;

/** A function of each entry. */
public enum Unary implements Operator {
  /** The root of the positive part. Its slope at zero, which is infinite, counts as zero. */
  SQRT,
  SQUARE,
  EXP,
  LOG,
  SIN,
  /** x/(1 + |x|). */
  SOFTSIGN,
  /** The Matérn kernel of order 5/2 as a function of √5·distance/length: (1 + x + x²/3)·exp(−x). */
  MATERN;

  /** Returns the derivative at x, where the function's value is y. */
  public double computeSlope(double x, double y) {
    return switch (this) {
      case SQRT -> y > 0 ? 0.5 / y : 0;
      case SQUARE -> 2 * x;
      case EXP -> y;
      case LOG -> 1 / x;
      case SIN -> Math.cos(x);
      case SOFTSIGN -> (1 - Math.abs(y)) * (1 - Math.abs(y));
      case MATERN -> -y * x * (1 + x) / (3 + x * (3 + x));
    };
  }

  @Override
  public int countColumns(int[] argumentWidths) {
    require(
        argumentWidths.length == 1,
        "%s takes one argument, but has %d",
        this,
        argumentWidths.length);
    return argumentWidths[0];
  }

  @Override
  public DMatrixRMaj evaluate(List<DMatrixRMaj> arguments) {
    DMatrixRMaj output = arguments.getFirst().copy();
    applyInPlace(output.data);
    return output;
  }

  /** Replaces each value by the function's. A loop for each function lets the JIT vectorize it. */
  public void applyInPlace(double[] x) {
    switch (this) {
      case SQRT -> {
        for (int i = 0; i < x.length; i++) {
          x[i] = Math.sqrt(Math.max(0, x[i]));
        }
      }
      case SQUARE -> {
        for (int i = 0; i < x.length; i++) {
          x[i] *= x[i];
        }
      }
      case SOFTSIGN -> {
        for (int i = 0; i < x.length; i++) {
          x[i] /= 1 + Math.abs(x[i]);
        }
      }
      case EXP -> {
        for (int i = 0; i < x.length; i++) {
          x[i] = Math.exp(x[i]);
        }
      }
      case LOG -> {
        for (int i = 0; i < x.length; i++) {
          x[i] = Math.log(x[i]);
        }
      }
      case SIN -> {
        for (int i = 0; i < x.length; i++) {
          x[i] = Math.sin(x[i]);
        }
      }
      case MATERN -> {
        for (int i = 0; i < x.length; i++) {
          x[i] = (1 + x[i] * (1 + x[i] * (1.0 / 3))) * Math.exp(-x[i]);
        }
      }
    }
  }

  @Override
  public DMatrixRMaj computeVjp(
      List<DMatrixRMaj> arguments, int index, DMatrixRMaj output, DMatrixRMaj cotangent) {
    DMatrixRMaj result = output.createLike();
    Arrays.setAll(
        result.data,
        i -> cotangent.data[i] * computeSlope(arguments.getFirst().data[i], output.data[i]));
    return result;
  }
}
