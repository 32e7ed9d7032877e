package dev.wasserstein.smooth;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.hipparchus.analysis.MultivariateFunction;
import org.hipparchus.exception.MathIllegalStateException;
import org.hipparchus.optim.InitialGuess;
import org.hipparchus.optim.MaxEval;
import org.hipparchus.optim.SimpleBounds;
import org.hipparchus.optim.nonlinear.scalar.GoalType;
import org.hipparchus.optim.nonlinear.scalar.ObjectiveFunction;
import org.hipparchus.optim.nonlinear.scalar.noderiv.BOBYQAOptimizer;

/**
 * Minimum distance estimation: finds the parameters at which a {@link Sampler} comes closest to the
 * data. Under a smoothed distance the excess distance of the fit falls like n<sup>-1/2</sup>.
 *
 * <pre>{@code
 * double[] parameters =
 *     MinimumDistance.of(SmoothWasserstein.of(2, 0.5)).fit(sampler, data, start).parameters();
 * }</pre>
 *
 * <p>The search is Powell's BOBYQA (2009) on the squared distance. It needs no derivatives, suits
 * up to a few dozen parameters of a size near one, and finds a local minimum.
 */
public final class MinimumDistance {
  private static final double FIRST_STEP = 0.5;
  private static final double LAST_STEP = 1e-3;

  private final SmoothDistance distance;
  private final int maxEvaluations;
  private final long seed;
  private final ProgressListener listener;

  private MinimumDistance(
      SmoothDistance distance, int maxEvaluations, long seed, ProgressListener listener) {
    this.distance = distance;
    this.maxEvaluations = maxEvaluations;
    this.seed = seed;
    this.listener = listener;
  }

  /** Returns the estimator. A Sobolev distance with no origin is centred at the data's mean. */
  public static MinimumDistance of(SmoothDistance distance) {
    return new MinimumDistance(distance, 2000, 0, ProgressListener.NONE);
  }

  /** Sets how many parameter vectors the search may try; the default is 2,000. */
  public MinimumDistance withMaxEvaluations(int evaluations) {
    return new MinimumDistance(
        distance, Checks.atLeast("the number of evaluations", evaluations, 1), seed, listener);
  }

  /** Sets the seed of the sampler's random numbers; the default is zero. */
  public MinimumDistance withSeed(long seed) {
    return new MinimumDistance(distance, maxEvaluations, seed, listener);
  }

  /** Sets the listener that hears of each evaluation. */
  public MinimumDistance withListener(ProgressListener listener) {
    return new MinimumDistance(distance, maxEvaluations, seed, listener);
  }

  /** Returns the best fit found from the parameters {@code start}, which are not modified. */
  public Fit fit(Sampler sampler, Measure data, double... start) {
    Checks.atLeast("the number of parameters", start.length, 1);
    for (int i = 0; i < start.length; i++) {
      require(Double.isFinite(start[i]), "parameter %d is not finite: %s", i, start[i]);
    }
    Objective objective = new Objective(sampler, data, start);
    // BOBYQA needs two variables; a second one only has to find zero.
    int size = Math.max(2, start.length);
    boolean converged = true;
    try {
      new BOBYQAOptimizer(2 * size + 1, FIRST_STEP, LAST_STEP)
          .optimize(
              new MaxEval(maxEvaluations),
              new ObjectiveFunction(objective),
              GoalType.MINIMIZE,
              new InitialGuess(Arrays.copyOf(start, size)),
              SimpleBounds.unbounded(size));
    } catch (MathIllegalStateException outOfEvaluationsOrStalled) {
      converged = false;
    }
    double reached = objective.anchored.distance(objective.sample(objective.best), data);
    return new Fit(objective.best, reached, converged);
  }

  /** The result of a search. */
  public static final class Fit {
    private final double[] parameters;
    private final double distance;
    private final boolean converged;

    private Fit(double[] parameters, double distance, boolean converged) {
      this.parameters = parameters;
      this.distance = distance;
      this.converged = converged;
    }

    /** Returns a copy of the best parameters found. */
    public double[] parameters() {
      return parameters.clone();
    }

    /** Returns the distance from their sample to the data. */
    public double distance() {
      return distance;
    }

    /** Returns whether the steps fell to 0.001 before the search ran out or stalled. */
    public boolean converged() {
      return converged;
    }
  }

  /** The squared distance, which remembers its best argument in case the search ends early. */
  private final class Objective implements MultivariateFunction {
    private final Sampler sampler;
    private final Measure data;
    private final SmoothDistance anchored;
    private final Progress progress = new Progress(listener, "fitting", maxEvaluations);
    private double[] best;
    private double least = Double.POSITIVE_INFINITY;

    Objective(Sampler sampler, Measure data, double[] start) {
      this.sampler = sampler;
      this.data = data;
      this.anchored =
          distance instanceof SobolevDistance sobolev ? sobolev.anchoredTo(data) : distance;
      this.best = start.clone();
    }

    Measure sample(double[] parameters) {
      return sampler.sample(parameters.clone(), new SplittableRandom(seed));
    }

    @Override
    public double value(double[] point) {
      Parallel.checkInterrupted();
      double[] parameters = Arrays.copyOf(point, best.length);
      double value;
      try {
        // One fixed resolution keeps the objective free of jumps.
        value =
            anchored instanceof SmoothWasserstein wasserstein
                ? wasserstein.roughDistance(sample(parameters), data)
                : anchored.distance(sample(parameters), data);
      } catch (IllegalArgumentException e) {
        throw Checks.at("parameters " + Arrays.toString(parameters), e);
      }
      if (value < least) {
        least = value;
        best = parameters;
      }
      progress.step();
      double padding = point.length > parameters.length ? point[1] : 0;
      return value * value * (1 + padding * padding);
    }
  }
}
