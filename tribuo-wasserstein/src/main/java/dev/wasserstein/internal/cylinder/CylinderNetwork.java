package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.NetworkWorkspace;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.FMatrixRMaj;

/** μ ↦ head(∫φ₁dμ, …, ∫φₙdμ, covariates), in single precision. */
public record CylinderNetwork(TestFunctions functions, Scaler covariateScaler, Network head) {
  /** Checks that the parts fit. */
  public CylinderNetwork {
    require(
        functions.count() + covariateScaler.dimension() == head.inputs(),
        "a head for %d values does not fit %d integrals and %d covariates",
        head.inputs(),
        functions.count(),
        covariateScaler.dimension());
  }

  /** Returns the expression whose columns are the head's outputs. */
  public Expression toExpression() {
    return Expression.of(new Leaf.Networks(List.of(this)));
  }

  /** Returns the outputs, possibly in a buffer of the block's workspace. */
  FMatrixRMaj evaluate(InputBlock block) {
    return head.infer(
        covariateScaler.appendCovariates(functions.integrate(block), block::getCovariates),
        block.workspace());
  }

  /** Returns the derivative of ⟨cotangent, outputs⟩ by the integrals, for a block of one row. */
  float[] computeVjp(InputBlock block, float[] cotangent) {
    NetworkWorkspace workspace = new NetworkWorkspace(head);
    workspace.forward(
        covariateScaler.appendCovariates(functions.integrate(block), block::getCovariates));
    return Arrays.copyOf(
        workspace.computeVjp(FMatrixRMaj.wrap(1, cotangent.length, cotangent)).data,
        functions.count());
  }
}
