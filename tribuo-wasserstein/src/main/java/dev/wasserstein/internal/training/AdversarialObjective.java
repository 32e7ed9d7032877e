package dev.wasserstein.internal.training;

import dev.wasserstein.internal.compute.Cholesky;
import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Gram;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.nn.ParameterSet;
import dev.wasserstein.internal.nn.StepConfig;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_FDRM;

/**
 * The saddle point problem (6.12), with H = c·(h, 1) for the adversary's outputs h.
 *
 * <p>On a batch let r be the weak residual of each of those functions and G their Gram matrix in
 * the norm. The supremum over c is √(rᵀG⁻¹r), at c = G⁻¹r. By the envelope theorem each player's
 * gradient is that of 2·c·r − cᵀGc with c held fixed. The solution descends on it and the adversary
 * ascends.
 */
public final class AdversarialObjective implements Objective<Expression> {
  private static final double DEFAULT_ENERGY = 1e-4;

  /** Added to the diagonal of G, as a share of its mean, because features can be dependent. */
  private static final double JITTER = 1e-5;

  private static final int ROWS_FOR_LENGTH = 1024;

  private final TrainingSet data;
  private final Learner solution;
  private final Learner adversary;
  private final Rules rules;
  private final List<Link> links;

  /** The squared unit of length: the weight of derivatives in the norm. */
  private final double area;

  private final double lambda;
  private long turn;

  /** A negative {@code energy} asks for the default. */
  public record Rules(
      boolean sobolev,
      boolean linear,
      double energy,
      int adversarySteps,
      int solutionSteps,
      double tolerance) {}

  /**
   * One shard's values and derivatives at its samples: of F − y, and of the adversary's outputs.
   */
  private record Position(
      FMatrixRMaj errors, FMatrixRMaj slopes, FMatrixRMaj tests, FMatrixRMaj testSlopes) {}

  /** The optimal c, one column for each output, and the residual that it attains. */
  private record BestResponse(DMatrixRMaj coefficients, double residual) {}

  public AdversarialObjective(TrainingSet data, Learner solution, Learner adversary, Rules rules) {
    this.data = data;
    this.solution = solution;
    this.adversary = adversary;
    this.rules = rules;
    this.links = data.fitBoundedLinks(rules.linear);
    this.area = rules.sobolev ? area() : 0;
    this.lambda = rules.energy < 0 ? DEFAULT_ENERGY * area : rules.energy;
  }

  /** Returns the squared distance over which the test functions' slopes explain their variance. */
  private double area() {
    int[] rows = Sampling.subset(data.rows(), ROWS_FOR_LENGTH, new SplittableRandom(0));
    double variance = 0;
    double energy = 0;
    for (Learner.Shard shard : adversary.partitionBatch(rows, 0)) {
      DMatrixRMaj integrals = Matrices.widen(shard.batch().integrate(shard.rows, shard.random));
      DMatrixRMaj sums = CommonOps_DDRM.sumCols(integrals, null);
      variance += squares(integrals) - squares(sums) / integrals.numRows;
      energy += squares(Matrices.widen(shard.sampleDerivatives()));
    }
    return energy > 0 ? Math.max(0, variance) / energy : 0;
  }

  private static double squares(DMatrixRMaj matrix) {
    return Arrays.stream(matrix.data).map(value -> value * value).sum();
  }

  @Override
  public ParameterSet parameters() {
    return solution.parameters();
  }

  @Override
  public Expression createSnapshot() {
    return solution.createSnapshot().applyLinks(links);
  }

  @Override
  public double tolerance() {
    return rules.tolerance;
  }

  @Override
  public double step(int[] rows, StepConfig step, long seed) {
    boolean adversaryMoves =
        turn++ % (rules.adversarySteps + (long) rules.solutionSteps) < rules.adversarySteps;
    Round round = new Round(rows, seed);
    (adversaryMoves ? adversary : solution).update(round.differentiate(adversaryMoves), step);
    return round.residual();
  }

  @Override
  public double computeLoss(int[] rows) {
    return new Round(rows, 0).residual();
  }

  /** Both players on one batch. */
  public final class Round {
    private final List<Learner.Shard> solutions;
    private final List<Learner.Shard> adversaries;
    private final List<Position> positions;
    private final int size;
    private final BestResponse response;

    public Round(int[] rows, long seed) {
      this.size = rows.length;
      this.solutions = solution.partitionBatch(rows, seed);
      this.adversaries = adversary.partitionBatch(rows, seed);
      this.positions =
          Parallel.map(solutions.size(), i -> position(solutions.get(i), adversaries.get(i)));
      this.response = response();
    }

    public double residual() {
      return response.residual;
    }

    private Position position(Learner.Shard own, Learner.Shard other) {
      FMatrixRMaj errors = own.forward().copy();
      for (int i = 0; i < own.rows.length; i++) {
        for (int output = 0; output < links.size(); output++) {

          errors.add(
              i,
              output,
              (float) -links.get(output).standardize(data.targets().get(own.rows[i], output)));
        }
      }
      FMatrixRMaj tests = other.forward();
      return rules.sobolev
          ? new Position(
              errors,
              own.computeJvp(own.sampleDerivatives()),
              tests,
              other.computeJvp(other.sampleDerivatives()))
          : new Position(errors, errors.createLike(), tests, tests.createLike());
    }

    private double weight(int shard, int row) {
      return data.inputs().getWeight(solutions.get(shard).rows[row]) / size;
    }

    private BestResponse response() {
      int count = positions.get(0).tests.numCols + 1;
      List<DMatrixRMaj> parts = Parallel.map(positions.size(), this::products);
      DMatrixRMaj sum = parts.get(0);
      parts.subList(1, parts.size()).forEach(part -> CommonOps_DDRM.addEquals(sum, part));
      DMatrixRMaj gram = CommonOps_DDRM.extract(sum, 0, count, 0, count);
      double jitter = JITTER * CommonOps_DDRM.trace(gram) / count;
      IntStream.range(0, count).forEach(k -> gram.add(k, k, jitter));
      Cholesky factor =
          Cholesky.of(gram)
              .orElseThrow(() -> new TrainingLoop.Divergence("the test network is not finite"));
      DMatrixRMaj coefficients = new DMatrixRMaj(count, links.size());
      double square = 0;
      for (int output = 0; output < links.size(); output++) {
        double[] residuals =
            CommonOps_DDRM.extract(sum, count + output, count + output + 1, 0, count).data;
        CommonOps_DDRM.insert(
            DMatrixRMaj.wrap(count, 1, factor.solve(residuals)), coefficients, 0, output);
        square += factor.inverseForm(residuals);
      }
      return new BestResponse(coefficients, Math.sqrt(square / links.size()));
    }

    /**
     * Returns the Gram matrix of the rows (h, 1, F − y) and their derivatives: it holds G and r.
     */
    private DMatrixRMaj products(int shard) {
      Position position = positions.get(shard);
      int rows = position.errors.numRows;
      FMatrixRMaj constant = new FMatrixRMaj(rows, 1);
      Gram gram = new Gram(position.tests.numCols + 1 + links.size());
      if (area > 0) {
        FMatrixRMaj slopes = Matrices.scaleRows(position.slopes.copy(), row -> lambda / area);
        gram.add(
            IntStream.range(0, rows).mapToDouble(row -> area * weight(shard, row)).toArray(),
            position.testSlopes,
            constant,
            slopes);
      }
      CommonOps_FDRM.fill(constant, 1);
      gram.add(
          IntStream.range(0, rows).mapToDouble(row -> weight(shard, row)).toArray(),
          position.tests,
          constant,
          position.errors);
      return gram.matrix();
    }

    /** Fills one player's gradients, of the residual or of minus it, and returns its shards. */
    public List<Learner.Shard> differentiate(boolean ofAdversary) {
      int count = response.coefficients.numRows - 1;
      FMatrixRMaj mixture =
          Matrices.narrow(CommonOps_DDRM.extract(response.coefficients, 0, count, 0, links.size()));
      double factor = response.residual > 0 ? 1 / (response.residual * links.size()) : 0;
      List<Learner.Shard> shards = ofAdversary ? adversaries : solutions;
      Parallel.forEach(
          shards.size(),
          shard -> {
            Position position = positions.get(shard);
            FMatrixRMaj byValues = Gemm.NN.multiply(position.tests, mixture);
            for (int i = 0; i < byValues.data.length; i++) {
              byValues.data[i] += (float) response.coefficients.get(count, i % links.size());
            }
            FMatrixRMaj bySlopes = Gemm.NN.multiply(position.testSlopes, mixture);
            CommonOps_FDRM.scale((float) (ofAdversary ? area : lambda), bySlopes);
            if (ofAdversary) {
              CommonOps_FDRM.addEquals(byValues, -1, position.errors);
              CommonOps_FDRM.addEquals(bySlopes, (float) -lambda, position.slopes);
              byValues = Gemm.NT.multiply(byValues, mixture);
              bySlopes = Gemm.NT.multiply(bySlopes, mixture);
            }
            Matrices.scaleRows(byValues, row -> factor * weight(shard, row));
            Matrices.scaleRows(bySlopes, row -> factor * weight(shard, row));
            shards
                .get(shard)
                .backward(byValues, rules.sobolev ? shards.get(shard).computeVjp(bySlopes) : null);
          });
      return shards;
    }
  }
}
