package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.nn.Parameter;
import java.util.List;

/** Test functions with parameters. While those are trained, integrate only a copy. */
public sealed interface LearnableFunctions extends TestFunctions permits Table, PointNetwork {
  /** Returns the parameters, for training to modify. */
  List<Parameter> listParameters();

  /** Returns a new work space for derivatives under the current parameters. */
  DirectionalDerivatives createDerivatives();

  /** Returns a copy that later training does not touch. */
  LearnableFunctions copy();
}
