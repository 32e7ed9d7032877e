package dev.wasserstein.regression;

/**
 * The regularization mode of a {@link DescentTrainer}: its optimizer, whitening and weight decay.
 */
public enum Fitting {
  /**
   * {@link #PRECISE} with gradient labels or over 20,000 examples. Otherwise both are trained, and
   * their held-out errors decide. A difference that chance would explain goes to the cautious one
   * on under 200 held-out examples, and otherwise to the precise one.
   */
  AUTOMATIC,

  /**
   * For exact or intricate targets. Small directions of the data are magnified, and the optimiser
   * (SOAP, Vyas et al., arXiv 2409.11321) learns them as fast as large ones. That includes noise.
   */
  PRECISE,

  /**
   * For few or noisy targets. Directions keep their natural sizes, the optimiser is Adam, and
   * weights decay the more the fewer examples there are. It needs no early stop, so after the run
   * that measures its held-out error it is trained once more on all of the data.
   */
  CAUTIOUS
}
