package dev.wasserstein.regression;

import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.basis.Blur;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.kernel.KernelSearch;
import dev.wasserstein.internal.ridge.FeatureBasis;
import dev.wasserstein.internal.ridge.NormalEquations;
import dev.wasserstein.internal.ridge.PenaltySearch;
import dev.wasserstein.internal.ridge.TikhonovReport;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Checks;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;

/**
 * Least squares with the pre-Cheeger energy over a linear span of cylinder functions, in closed
 * form: Definition 4.7 of Fornasier, Heid and Sodini, with a ridge term beside the energy. The
 * {@link Span} is kernels on small and medium data, and otherwise random ridge functions of a few
 * smooth integrals. Unless they are given, the penalties are chosen by cross-validation on the
 * training data.
 *
 * <p>For ridge functions, the normal equations accumulate in blocks and in double precision. The
 * energy matrix is exact for small data, and otherwise a seeded unbiased estimate. The model's
 * report has the figures {@code functions}, {@code energy}, {@code ridge}, {@code condition
 * number}, and the two sides of the sufficient and pessimistic condition (4.6) at r = 1: {@code N /
 * log N} and {@code N / log N needed}.
 */
public final class TikhonovTrainer extends CylinderTrainer {
  /** The functions that are combined. */
  public enum Span {
    /** Kernels up to 20,000 examples, unless an option of the ridge functions is set. */
    AUTOMATIC,
    /**
     * Kernels centred on up to 4,096 training inputs, whose features the model stores. The report
     * lists the chosen ones, and their {@code leave-out error}. The energy's weight is 0 unless
     * given.
     */
    KERNELS,
    /**
     * Random ridge functions. Only these take {@code testFunctions}, {@code ridgeFunctions}, {@code
     * ridge} and {@code smoothing}.
     */
    RIDGE_FUNCTIONS
  }

  private static final int MAX_KERNEL_EXAMPLES = 20_000;
  private static final int DEFAULT_TEST_FUNCTIONS = 96;
  private static final int MAX_FUNCTIONS = 8192;
  private static final int AUTOMATIC = -1;

  @Config(description = "The functions that are combined.")
  private Span span = Span.AUTOMATIC;

  @Config(description = "The most test functions.")
  private int testFunctions = DEFAULT_TEST_FUNCTIONS;

  @Config(
      description =
          "The number of ridge functions. 0 makes the model linear; -1 chooses it from the data.")
  private int ridgeFunctions = AUTOMATIC;

  @Config(
      description =
          "The weight of the pre-Cheeger energy, a squared length. -1 chooses it from the data.")
  private double energy = AUTOMATIC;

  @Config(description = "The weight of the squared coefficients. -1 chooses it from the data.")
  private double ridge = AUTOMATIC;

  @Config(
      description =
          "A known bound M on the target, to which predictions are truncated. 0 means none.")
  private double bound;

  @Config(
      description =
          "The deviation of the Gaussian that smooths each measure, in the coordinates' unit.")
  private double smoothing;

  /** For OLCUT. */
  private TikhonovTrainer() {}

  /** Creates a trainer with the default options, which adapt to the data. */
  public TikhonovTrainer(MeasureSpace space) {
    super(space);
  }

  /** Returns a builder for other options. */
  public static Builder builder(MeasureSpace space) {
    return new Builder(space);
  }

  @Override
  public void postConfig() {
    Checks.atLeast("the number of test functions", testFunctions, 1);
    Checks.atLeast("the number of ridge functions", ridgeFunctions, AUTOMATIC);
    Checks.require(
        Math.max(testFunctions, ridgeFunctions) <= MAX_FUNCTIONS,
        "there can be at most %d functions of each kind",
        MAX_FUNCTIONS);
    Checks.atLeast("the energy weight", energy == AUTOMATIC ? 0 : energy, 0.0);
    Checks.atLeast("the ridge weight", ridge == AUTOMATIC ? 0 : ridge, 0.0);
    Checks.atLeast("the bound", bound, 0.0);
    Blur.check(space(), smoothing);
    require(
        span != Span.KERNELS || !hasRidgeFunctionOptions(),
        "the span KERNELS takes none of testFunctions, ridgeFunctions, ridge and smoothing");
  }

  private boolean hasRidgeFunctionOptions() {
    return testFunctions != DEFAULT_TEST_FUNCTIONS
        || ridgeFunctions != AUTOMATIC
        || ridge != AUTOMATIC
        || smoothing > 0;
  }

  @Override
  Fit fit(TrainingSet data, SplittableRandom random, ProgressListener listener) {
    if (span == Span.RIDGE_FUNCTIONS
        || hasRidgeFunctionOptions()
        || (span == Span.AUTOMATIC && data.rows().length > MAX_KERNEL_EXAMPLES)) {
      return fitRidgeFunctions(data, random, listener);
    }
    Fit fit = new KernelSearch(data, Math.max(0, energy), random, listener).fit(data);
    return bound > 0 ? new Fit(fit.function().clamp(bound), fit.report()) : fit;
  }

  private Fit fitRidgeFunctions(
      TrainingSet data, SplittableRandom random, ProgressListener listener) {
    int size = data.rows().length;
    int count =
        ridgeFunctions == AUTOMATIC
            ? (int) Math.min(5120, Math.max(128 + 16 * Math.sqrt(size), size / 12.0))
            : ridgeFunctions;
    FeatureBasis basis = FeatureBasis.fit(data, testFunctions, count, smoothing, random);
    // With many rows for each function, one held-out tenth chooses as well as five folds would.
    List<DataSplit> splits =
        energy != AUTOMATIC && ridge != AUTOMATIC
            ? List.of()
            : size > 8 * basis.size() && size > 5000
                ? data.split(10, random).subList(0, 1)
                : data.split(5, random);
    NormalEquations equations =
        new NormalEquations(data, basis, splits, energy != 0, random, listener);
    NormalEquations.Penalty penalty = PenaltySearch.choose(equations, energy, ridge);
    DMatrixRMaj coefficients = equations.solve(penalty);
    List<Link> links =
        data.fitBoundedLinks(count == 0).stream()
            .map(link -> bound > 0 ? link.clamp(-bound, bound) : link)
            .toList();
    Expression function = basis.combine(coefficients, data.inputs().covariateScaler(), links);
    return new Fit(function, TikhonovReport.measure(data, basis, equations, penalty, random));
  }

  /** The options of a {@link TikhonovTrainer}. */
  public static final class Builder extends Options<TikhonovTrainer, Builder> {
    private Builder(MeasureSpace space) {
      super(() -> new TikhonovTrainer(space));
    }

    /** Sets the functions that are combined. */
    public Builder span(Span span) {
      return set(trainer -> trainer.span = span);
    }

    /** Sets the most test functions. The default is 96. */
    public Builder testFunctions(int count) {
      return set(trainer -> trainer.testFunctions = count);
    }

    /**
     * Sets the number of ridge functions in the span. Zero makes the model linear in the measure.
     */
    public Builder ridgeFunctions(int count) {
      return set(trainer -> trainer.ridgeFunctions = count);
    }

    /** Fixes the weight λ of the pre-Cheeger energy, in the squared unit of the coordinates. */
    public Builder energy(double lambda) {
      return set(trainer -> trainer.energy = lambda);
    }

    /** Fixes the weight of the squared coefficients. Zero turns the ridge term off. */
    public Builder ridge(double weight) {
      return set(trainer -> trainer.ridge = weight);
    }

    /** Smooths each measure, like {@link DescentTrainer.DescentOptions#smoothing}. */
    public Builder smoothing(double sigma) {
      return set(trainer -> trainer.smoothing = sigma);
    }

    /** Truncates predictions to [−bound, bound], as in Theorem 4.12. */
    public Builder bound(double bound) {
      return set(trainer -> trainer.bound = Checks.positive("the bound", bound));
    }
  }
}
