package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.hipparchus.util.MathArrays;

/**
 * One output of an expression to first order at one input: a linear combination of test functions.
 */
public final class Linearization {
  private final Measure measure;
  private final List<Term> terms = new ArrayList<>();

  /** One leaf's part: its values and its gradient at each point. */
  private record Term(double factor, Supplier<double[]> values, Supplier<double[][]> gradient) {}

  /**
   * Differentiates ⟨cotangent, expression⟩.
   *
   * @param binCount the size of the support, or zero for a cloud
   */
  public Linearization(Expression expression, Input input, int binCount, double[] cotangent) {
    this.measure = input.measure();
    try (InputBlock block = InputBlock.of(List.of(measure), binCount)) {
      block.setCovariates(0, input.covariates());
      new Evaluator(block)
          .backpropagate(expression, DMatrixRMaj.wrap(1, cotangent.length, cotangent))
          .forEach((leaf, byLeaf) -> addTerms(leaf, byLeaf.data, block));
    }
  }

  private void addTerms(Leaf leaf, double[] cotangent, InputBlock block) {
    switch (leaf) {
      case Leaf.Masses _ -> terms.add(new Term(1, () -> cotangent, () -> new double[0][]));
      case Leaf.Integral(Expression integrand) -> terms.add(createTerm(integrand, cotangent));
      case Leaf.Networks(List<CylinderNetwork> members) -> {
        int first = 0;
        for (CylinderNetwork member : members) {
          int end = first + member.head().countOutputs();
          addTerm(member, Arrays.copyOfRange(cotangent, first, end), block);
          first = end;
        }
      }
      case Leaf.Covariates _, Leaf.Coordinates _, Leaf.Constant _ -> {}
    }
  }

  /** The cotangent carries the target's unit, so its size stays apart, in double precision. */
  private void addTerm(CylinderNetwork network, double[] cotangent, InputBlock block) {
    double size = Arrays.stream(cotangent).map(Math::abs).max().orElseThrow();
    if (size > 0) {
      float[] weights =
          network.computeVjp(
              block,
              Matrices.narrow(
                      DMatrixRMaj.wrap(1, cotangent.length, MathArrays.scale(1 / size, cotangent)))
                  .data);
      terms.add(
          new Term(
              size,
              () -> network.functions().combine(measure, weights),
              () -> network.functions().gradient(measure, weights)));
    }
  }

  private Term createTerm(Expression integrand, double[] cotangent) {
    Expression combined = integrand.multiply(DMatrixRMaj.wrap(cotangent.length, 1, cotangent));
    int chunkPoints = Evaluator.countChunkPoints(integrand);
    Function<Function<DMatrixRMaj, DMatrixRMaj>, double[][]> mapPoints =
        function -> {
          double[][] rows = new double[measure.size()][];
          Parallel.forBlocks(
              rows.length,
              chunkPoints,
              (from, to) -> {
                DMatrixRMaj values = function.apply(Evaluator.copyPoints(measure, from, to));
                IntStream.range(from, to)
                    .forEach(point -> rows[point] = Matrices.getRow(values, point - from));
              });
          return rows;
        };
    return new Term(
        1,
        () ->
            MathArrays.concatenate(
                mapPoints.apply(points -> new Evaluator(points).evaluate(combined))),
        () ->
            mapPoints.apply(points ->
                new Evaluator(points)
                    .backpropagate(
                        combined,
                        DMatrixRMaj.wrap(points.numRows, 1, Vectors.fill(points.numRows, 1)))
                    .values()
                    .iterator()
                    .next()));
  }

  /** Returns the first variation at each point, with integral zero. */
  public double[] computeFirstVariation() {
    double[] sum = new double[measure.size()];
    terms.forEach(term -> Vectors.addScaled(sum, term.factor, term.values.get()));
    double mean = measure.integrate(sum);
    return Arrays.stream(sum).map(value -> value - mean).toArray();
  }

  /** Returns the Wasserstein gradient at each point of a cloud. */
  public double[][] computeCloudGradient() {
    double[][] sum = new double[measure.size()][measure.dimension()];
    for (Term term : terms) {
      double[][] gradient = term.gradient.get();
      IntStream.range(0, sum.length)
          .forEach(point -> Vectors.addScaled(sum[point], term.factor, gradient[point]));
    }
    return sum;
  }

  /** Returns every test function of an expression, one a row, at each of a measure's points. */
  public static double[][] evaluateTestFunctions(Expression expression, Measure measure) {
    List<double[]> rows = new ArrayList<>();
    for (CylinderNetwork network : expression.listNetworks()) {
      for (int k = 0; k < network.functions().count(); k++) {
        float[] unit = new float[network.functions().count()];
        unit[k] = 1;
        rows.add(network.functions().combine(measure, unit));
      }
    }
    for (Expression node : expression.listNodes()) {
      if (node.operation() instanceof Leaf.Integral(Expression integrand)) {
        DMatrixRMaj values =
            new Evaluator(Evaluator.copyPoints(measure, 0, measure.size())).evaluate(integrand);
        rows.addAll(List.of(CommonOps_DDRM.transpose(values, null).get2DData()));
      } else if (node.operation() instanceof Leaf.Masses) {
        rows.addAll(List.of(CommonOps_DDRM.identity(measure.size()).get2DData()));
      }
    }
    return rows.toArray(double[][]::new);
  }
}
