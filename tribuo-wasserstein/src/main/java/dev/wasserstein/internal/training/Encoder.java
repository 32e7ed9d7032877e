package dev.wasserstein.internal.training;

import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.cylinder.LearnableFunctions;
import dev.wasserstein.internal.nn.Parameter;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.FMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** Test functions while a network is trained: they turn training rows into the head's inputs. */
public interface Encoder {
  LearnableFunctions functions();

  /** Returns the parameters that training modifies, which may be none. */
  List<Parameter> listParameters();

  /** Returns a random sample of weight one for a row's measure. */
  DerivativeSample drawSample(int row, SplittableRandom random);

  /** Returns the fewest parts into which a batch is worth cutting. */
  int countMinShards();

  /** Returns a workspace for one thread. */
  Batch createBatch();

  /** Returns the label of one row of a batch in the form of {@link #encodeLabel}, or null. */
  interface LabelSource {
    float @Nullable [] find(int index);
  }

  /** Returns a first variation, times a factor, in the form that a batch compares. */
  float[] encodeLabel(double[] firstVariation, double factor);

  /** Some rows passing through the test functions. Call the methods in the order they stand. */
  interface Batch {
    /** Returns the integrals, one row for each training row. */
    FMatrixRMaj integrate(int[] rows, SplittableRandom random);

    /**
     * Returns each row's squared distance between the model's first variation and its gradient
     * label, or zero where it has no label.
     *
     * @param byIntegrals the derivative of one output of each row by the integrals
     */
    double[] computeLabelErrors(FMatrixRMaj byIntegrals, LabelSource labels);

    /** Returns the derivative of Σ factor·error by {@code byIntegrals}. */
    FMatrixRMaj computeLabelTangent(double[] factors);

    /**
     * Overwrites {@code gradients} with the derivative by the parameters, given that by the
     * integrals. It includes the label errors if their tangent was asked for.
     */
    void backward(FMatrixRMaj cotangent, List<FMatrixRMaj> gradients);
  }
}
