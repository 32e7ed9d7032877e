package dev.wasserstein.internal.entropic;

/**
 * Chooses how far to overshoot each Sinkhorn step. Near the solution the iteration is the
 * Gauss–Seidel method on two blocks, so Young's theory of successive over-relaxation applies: the
 * observed rate gives the best overshoot, which cuts N iterations to the order of √N.
 */
final class Relaxation {
  private static final double MIN_GAP = 1e-4;

  /** A rate under the overshoot to this power says that the overshoot is at or past its best. */
  private static final double SATURATED = 0.8;

  private static final double RETREAT = 1.3;

  /** One minus the overshoot; at the best overshoot, the share of the error that a step removes. */
  private double gap = 1;

  private double errorAtStart = Double.NaN;
  private int observed;

  /**
   * Lengthens a step in logarithms. Long steps gain less, so that each still raises the dual
   * objective and the iteration converges from any start.
   */
  static double extend(double step, double overshoot) {
    return step + overshoot * step / (1 + Math.abs(step) / 2);
  }

  double overshoot() {
    return 1 - gap;
  }

  /** Takes the error of the latest iteration. */
  void observe(double error) {
    // The first half of a window lets the last change settle, and the second measures the rate.
    int half = 2 + (int) (1 / gap);
    if (++observed == half) {
      errorAtStart = error;
    } else if (observed == 2 * half) {
      adapt(Math.pow(error / errorAtStart, 1.0 / half));
      observed = 0;
    }
  }

  private void adapt(double rate) {
    if (rate <= Math.pow(overshoot(), SATURATED)) {
      gap = Math.min(1, RETREAT * gap);
      return;
    }
    double omega = 1 + overshoot();
    double plainRate = Math.min(1, Math.pow((rate + overshoot()) / omega, 2) / rate);
    double best = 2 - 2 / (1 + Math.sqrt(1 - plainRate));
    // Far from the solution the rate misleads, so the gap at most halves.
    gap = Math.max(MIN_GAP, Math.max(gap / 2, best));
  }
}
