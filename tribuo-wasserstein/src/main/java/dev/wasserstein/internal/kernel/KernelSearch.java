package dev.wasserstein.internal.kernel;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Operator;
import dev.wasserstein.internal.training.Fit;
import dev.wasserstein.internal.training.HeldOutPredictions;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Report;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.internal.util.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Chooses families of features, kernels and ridges by their leave-group-out error, and averages the
 * best. All are screened on a small sample, and the leaders are tuned on a larger one.
 */
public final class KernelSearch {
  /** The most rows on which the choice is made. */
  public static final int MAX_ROWS = 1500;

  private static final int SCREENING_ROWS = 400;
  private static final int FINALIST_COUNT = 8;
  private static final int KERNELS_PER_FAMILY = 2;
  private static final int METRIC_START_COUNT = 2;
  private static final int MIN_METRIC_GROUPS = 60;

  /** Wider features are projected when many rows of them would be stored. */
  private static final int MAX_WIDTH = 256;

  private static final int PROJECTED_WIDTH = 128;
  private static final int MAX_UNPROJECTED_ROWS = 1024;

  private final TrainingSet data;
  private final double energy;
  private final List<Link> links;
  private final int[] sample;
  private final RidgeProblem problem;
  private final SplittableRandom random;
  private final ProgressListener listener;

  /** Each chosen candidate, with its share of the average. */
  private final Map<Candidate, Double> picks = new LinkedHashMap<>();

  /**
   * Makes the choice.
   *
   * @param energy the weight of the pre-Cheeger energy in {@link #fit}
   */
  public KernelSearch(
      TrainingSet data, double energy, SplittableRandom random, ProgressListener listener) {
    require(
        data.inputs().countGroups() >= 2,
        "training needs at least two distinct measures or groups of positive weight, to hold one out");
    this.data = data;
    this.energy = energy;
    this.random = random;
    this.listener = listener;
    this.links =
        data.targets().areClasses()
            ? data.fitStandardLinks().stream().map(link -> Link.affine(link.offset(), 1)).toList()
            : data.fitBoundedLinks(false);
    int[] order = data.shuffleRows(random);
    this.sample = Arrays.copyOf(order, Math.min(order.length, MAX_ROWS));
    this.problem = RidgeProblem.of(data, links, sample);
    List<Candidate> candidates = new ArrayList<>(refine(screen(listFamilies())));
    candidates.addAll(learnMetrics(candidates));
    pick(
        candidates,
        order.length <= KernelSolver.MAX_CENTRES
            ? 10
            : order.length <= 5 * KernelSolver.MAX_CENTRES ? 2 : 1);
  }

  private List<Features> listFamilies() {
    InputSet inputs = data.inputs();
    List<Features> all =
        inputs.layout().countBins() > 0
            ? HistogramFeatures.list(data, sample, energy > 0, random)
            : new CloudFeatures(inputs, sample).list(random);
    boolean isLarge = data.rows().length > MAX_UNPROJECTED_ROWS;
    List<Features> families =
        new ArrayList<>(
            Parallel.map(
                all.size(),
                i ->
                    (isLarge && all.get(i).width() > MAX_WIDTH
                            ? all.get(i).project(PROJECTED_WIDTH)
                            : all.get(i))
                        .normalize()));
    int covariateCount = inputs.space().covariateCount();
    if (covariateCount > 0) {
      Features covariates =
          Features.evaluate(
                  "covariates",
                  inputs
                      .covariateScaler()
                      .standardize(Expression.of(new Leaf.Covariates(covariateCount))),
                  inputs,
                  sample)
              .standardize()
              .normalize();
      List<Features> alone = List.copyOf(families);
      families.clear();
      families.add(covariates);
      for (Features family : alone) {
        families.add(
            Features.concat(family.name() + " and covariates", family, covariates).normalize());
        families.add(
            Features.concat(
                    family.name() + " and damped covariates", family, covariates.scale(0.15))
                .normalize());
      }
    }
    families.removeIf(family -> family.computeSpread() == 0);
    require(!families.isEmpty(), "the training measures are all the same");
    return families;
  }

  private List<Candidate> screen(List<Features> families) {
    int[] indices = Vectors.range(Math.min(sample.length, SCREENING_ROWS));
    RidgeProblem part = problem.select(indices);
    Progress progress = new Progress(listener, "choosing kernels", families.size());
    List<List<Candidate>> byFamily =
        Parallel.map(
            families.size(),
            i -> {
              DMatrixRMaj values = Matrices.selectRows(families.get(i).values(), indices);
              DMatrixRMaj distances = Kernel.computeDistances(values, values);
              // The energy needs a slope at the training inputs, where the exponential kernel has a
              // cusp.
              List<Candidate> tuned =
                  Kernel.CANDIDATES.stream()
                      .filter(kernel -> kernel.isSmooth() || energy == 0)
                      .map(kernel ->
                          Candidate.tune(
                              part,
                              families.get(i),
                              kernel,
                              distances,
                              kernel.length() > 2 ? 1e-4 : 1e-2,
                              2,
                              1))
                      .toList();
              progress.step();
              return selectBest(tuned.stream(), KERNELS_PER_FAMILY);
            });
    return selectBest(
        byFamily.stream().flatMap(List::stream),
        sample.length > SCREENING_ROWS ? FINALIST_COUNT : Integer.MAX_VALUE);
  }

  private static List<Candidate> selectBest(Stream<Candidate> candidates, int count) {
    return candidates.sorted(Comparator.comparingDouble(Candidate::error)).limit(count).toList();
  }

  private List<Candidate> refine(List<Candidate> screened) {
    if (sample.length <= SCREENING_ROWS) {
      return screened;
    }
    return selectBest(
        Parallel.map(
            screened.size(),
            i -> {
              Candidate candidate = screened.get(i);
              DMatrixRMaj values = candidate.features().values();
              return Candidate.tune(
                  problem,
                  candidate.features(),
                  candidate.kernel(),
                  Kernel.computeDistances(values, values),
                  candidate.ridge(),
                  0.5);
            })
            .stream(),
        screened.size());
  }

  private List<Candidate> learnMetrics(List<Candidate> ranked) {
    if (IntStream.of(problem.groups()).distinct().count() < MIN_METRIC_GROUPS) {
      return List.of();
    }
    Set<Features> seen = new HashSet<>();
    List<MetricLearner> learners = new ArrayList<>();
    for (Candidate start : ranked) {
      int width = start.features().width();
      if (seen.size() < METRIC_START_COUNT
          && width > 1
          && width <= MAX_WIDTH
          && seen.add(start.features())) {
        learners.add(new MetricLearner(problem, start, true, random.nextLong()));
        learners.add(new MetricLearner(problem, start, false, random.nextLong()));
      }
    }
    return Parallel.map(learners.size(), i -> learners.get(i).learn());
  }

  /** Picks with replacement whichever lowers the average's error most (Caruana et al., 2004). */
  private void pick(List<Candidate> candidates, int count) {
    DMatrixRMaj sum = problem.targets().createLike();
    for (int round = 0; round < count; round++) {
      Candidate best =
          Collections.min(
              candidates,
              Comparator.comparingDouble(candidate ->
                  problem.computeError(CommonOps_DDRM.add(sum, candidate.residuals(), null))));
      CommonOps_DDRM.addEquals(sum, best.residuals());
      picks.merge(best, 1.0 / count, Double::sum);
    }
  }

  private DMatrixRMaj computeResiduals() {
    DMatrixRMaj sum = problem.targets().createLike();
    picks.forEach(
        (candidate, share) -> CommonOps_DDRM.addEquals(sum, share, candidate.residuals()));
    return sum;
  }

  /** Returns the predictions for the rows of the choice, each made without its group. */
  public HeldOutPredictions predictLeaveOut() {
    DMatrixRMaj standardized = CommonOps_DDRM.subtract(problem.targets(), computeResiduals(), null);
    return new HeldOutPredictions(
        sample, new Operator.Links(links).evaluate(List.of(standardized)));
  }

  /** Returns the chosen average, fitted to the rows of {@code training}, which may be more. */
  public Fit fit(TrainingSet training) {
    KernelSolver solver = new KernelSolver(training, links, energy, random.split());
    Report report =
        Report.EMPTY
            .withFigure("functions", (double) picks.size() * solver.countCentres())
            .withFigure("energy", energy)
            .withFigure("ridge", picks.keySet().iterator().next().ridge())
            .withFigure("leave-out error", problem.computeError(computeResiduals()));
    for (Map.Entry<Candidate, Double> pick : picks.entrySet()) {
      report = report.withFigure("share of the " + pick.getKey(), pick.getValue());
    }
    List<Expression> terms = solver.solve(List.copyOf(picks.keySet()), listener);
    return new Fit(
        Expression.sum(terms, picks.values().stream().mapToDouble(Double::doubleValue).toArray())
            .applyLinks(links),
        report);
  }
}
