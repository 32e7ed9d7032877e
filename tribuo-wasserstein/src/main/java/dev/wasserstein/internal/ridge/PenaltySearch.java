package dev.wasserstein.internal.ridge;

import dev.wasserstein.internal.ridge.NormalEquations.Penalty;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses the free penalties by their held-out error. Each is a power of ten times its natural
 * size. A coarse scan of each alone finds the better kind, and a pattern search then refines both.
 */
public final class PenaltySearch {
  /** The exponent that stands for no penalty. */
  private static final double OFF = -9;

  private static final double STRONGEST = 5;

  private final NormalEquations equations;
  private final Penalty given;
  private final Penalty natural;
  private final Map<Penalty, Double> errors = new HashMap<>();
  private Exponents best = new Exponents(OFF, OFF);

  private record Exponents(double energy, double ridge) {}

  private PenaltySearch(NormalEquations equations, Penalty given) {
    this.equations = equations;
    this.given = given;
    this.natural = equations.naturalPenalty();
  }

  /** A negative weight is free, and any other is kept. */
  public static Penalty choose(NormalEquations equations, double energy, double ridge) {
    Penalty given = new Penalty(energy, ridge);
    return energy >= 0 && ridge >= 0 ? given : new PenaltySearch(equations, given).search();
  }

  private Penalty search() {
    List<Exponents> scan = new ArrayList<>();
    for (double exponent = -5; exponent <= 3; exponent += 2) {
      scan.add(new Exponents(exponent, OFF));
      scan.add(new Exponents(OFF, exponent));
    }
    improve(scan);
    for (double step = 1; step >= 0.25; ) {
      if (!improve(neighbours(step))) {
        step /= 2;
      }
    }
    return penalty(best);
  }

  private List<Exponents> neighbours(double step) {
    List<Exponents> near = new ArrayList<>();
    for (double change : new double[] {step, -step}) {
      // A penalty that is off comes back near the other's strength, where it starts to matter.
      near.add(
          new Exponents(
              moved(best.energy == OFF ? best.ridge - 2 : best.energy, change), best.ridge));
      near.add(
          new Exponents(best.energy, moved(best.ridge == OFF ? best.energy : best.ridge, change)));
    }
    return near;
  }

  private static double moved(double exponent, double change) {
    return Math.clamp(exponent + change, OFF, STRONGEST);
  }

  private boolean improve(List<Exponents> candidates) {
    Exponents start = best;
    for (Exponents candidate : candidates) {
      // A gain within the noise of cross-validation is not worth another factorisation.
      if (error(candidate) < (1 - 1e-4) * error(best)) {
        best = candidate;
      }
    }
    return !best.equals(start);
  }

  private double error(Exponents exponents) {
    return errors.computeIfAbsent(
        penalty(exponents), penalty -> Math.abs(equations.heldOutError(penalty)));
  }

  private Penalty penalty(Exponents exponents) {
    return new Penalty(
        weight(given.energy(), natural.energy(), exponents.energy),
        weight(given.ridge(), natural.ridge(), exponents.ridge));
  }

  private static double weight(double given, double natural, double exponent) {
    return given >= 0 ? given : exponent == OFF ? 0 : natural * Math.pow(10, exponent);
  }
}
