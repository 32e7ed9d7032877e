package dev.wasserstein.regression;

/** Training diverged, so there is no model. */
public final class DivergenceException extends ArithmeticException {
  private static final long serialVersionUID = 1L;

  /** Wraps the failure of a training run. */
  public DivergenceException(ArithmeticException cause) {
    super(
        "training diverged: "
            + cause.getMessage()
            + "; decrease the learning rate or the energy weight");
    initCause(cause);
  }
}
