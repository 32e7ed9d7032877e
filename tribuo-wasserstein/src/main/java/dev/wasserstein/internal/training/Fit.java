package dev.wasserstein.internal.training;

import dev.wasserstein.internal.cylinder.Expression;
import java.util.List;

/**
 * The result of training.
 *
 * @param boundedTargets the identity of each output's distance target, if the outputs are lower
 *     bounds on them
 */
public record Fit(Expression function, Report report, List<String> boundedTargets) {
  /** Creates a result that bounds nothing. */
  public Fit(Expression function, Report report) {
    this(function, report, List.of());
  }
}
