package dev.wasserstein.internal.cylinder;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Evaluates expressions on one block of inputs, each node once. Not thread-safe. */
public final class Evaluator {
  /** The most entries that one node of an integrand holds at a time. */
  private static final int CHUNK_ENTRIES = 1 << 16;

  private static final int MAX_CHUNK_POINTS = 1024;

  private final Function<Leaf, DMatrixRMaj> leafValues;
  private final Map<Expression, DMatrixRMaj> values = new HashMap<>();

  /** Evaluates on the rows of a block. */
  public Evaluator(InputBlock block) {
    this.leafValues = leaf -> evaluateLeaf(leaf, block);
  }

  /** Evaluates on given values of the leaves. */
  public Evaluator(Function<Leaf, DMatrixRMaj> leafValues) {
    this.leafValues = leafValues;
  }

  /** Evaluates an expression whose only input, such as {@link Leaf.Coordinates}, has these rows. */
  public Evaluator(DMatrixRMaj rows) {
    this.leafValues = _ -> rows;
  }

  /** Returns one row for each input, which must not be modified. */
  public DMatrixRMaj evaluate(Expression expression) {
    DMatrixRMaj value = values.get(expression);
    if (value == null) {
      value =
          switch (expression.operation()) {
            case Leaf.Constant(double[] row) -> DMatrixRMaj.wrap(1, row.length, row);
            case Leaf leaf -> leafValues.apply(leaf);
            case Operator operator -> operator.evaluate(evaluateArguments(expression));
          };
      values.put(expression, value);
    }
    return value;
  }

  private List<DMatrixRMaj> evaluateArguments(Expression expression) {
    return expression.arguments().stream().map(this::evaluate).toList();
  }

  /** Returns the derivative of Σ⟨cotangent, root⟩ by each leaf that is no constant. */
  public Map<Leaf, DMatrixRMaj> backpropagate(Expression root, DMatrixRMaj cotangent) {
    Map<Expression, DMatrixRMaj> cotangents = new HashMap<>(Map.of(root, cotangent));
    Map<Leaf, DMatrixRMaj> byLeaves = new LinkedHashMap<>();
    BinaryOperator<DMatrixRMaj> add = (first, second) -> CommonOps_DDRM.add(first, second, null);
    for (Expression node : root.listNodes().reversed()) {
      DMatrixRMaj byNode = cotangents.remove(node);
      if (byNode != null && node.operation() instanceof Leaf leaf) {
        byLeaves.merge(leaf, byNode, add);
      } else if (byNode != null && node.operation() instanceof Operator operator) {
        for (int index = 0; index < node.arguments().size(); index++) {
          Expression argument = node.arguments().get(index);
          if (!(argument.operation() instanceof Leaf.Constant)) {
            cotangents.merge(
                argument,
                operator.computeVjp(evaluateArguments(node), index, evaluate(node), byNode),
                add);
          }
        }
      }
    }
    return byLeaves;
  }

  private static DMatrixRMaj evaluateLeaf(Leaf leaf, InputBlock block) {
    return switch (leaf) {
      case Leaf.Masses _ -> block.computeNormalizedMasses();
      case Leaf.Covariates _ ->
          new DMatrixRMaj(
              IntStream.range(0, block.rowCount())
                  .mapToObj(block::getCovariates)
                  .toArray(double[][]::new));
      case Leaf.Networks(List<CylinderNetwork> members) ->
          members.size() == 1
              ? Matrices.widen(members.getFirst().evaluate(block))
              : new Operator.Concat()
                  .evaluate(
                      members.stream()
                          .map(member -> Matrices.widen(member.evaluate(block)))
                          .toList());
      case Leaf.Integral(Expression integrand) -> integrate(integrand, block.clouds());
      case Leaf.Coordinates _, Leaf.Constant _ ->
          throw createIllegalArgument("a point's coordinates are used outside an integral");
    };
  }

  /** Returns the number of points that an integrand takes at a time. */
  static int countChunkPoints(Expression integrand) {
    return Math.clamp(CHUNK_ENTRIES / integrand.width(), 1, MAX_CHUNK_POINTS);
  }

  /** Returns a range of a measure's points, one a row. */
  static DMatrixRMaj copyPoints(Measure measure, int from, int to) {
    return new DMatrixRMaj(
        IntStream.range(from, to).mapToObj(measure.support()::point).toArray(double[][]::new));
  }

  private static DMatrixRMaj integrate(Expression integrand, List<Measure> clouds) {
    int chunkPoints = countChunkPoints(integrand);
    DMatrixRMaj integrals = new DMatrixRMaj(clouds.size(), integrand.width());
    for (int row = 0, end; row < clouds.size(); row = Math.max(row + 1, end)) {
      end = row;
      for (int atoms = 0;
          end < clouds.size() && atoms + clouds.get(end).size() <= chunkPoints;
          end++) {
        atoms += clouds.get(end).size();
      }
      if (end > row) {
        integrateSmall(integrand, clouds, row, end, integrals);
        continue;
      }
      Measure cloud = clouds.get(row);
      int chunkCount = Math.ceilDiv(cloud.size(), chunkPoints);
      // At most 64 partial sums, whatever the size of the cloud.
      int partCount = Math.min(chunkCount, 64);
      for (DMatrixRMaj part :
          Parallel.map(
              partCount,
              first ->
                  integrateChunks(
                      integrand, cloud, first * chunkPoints, partCount * chunkPoints))) {
        MatrixRows.add(integrals, row, 1, part, 0);
      }
    }
    return integrals;
  }

  private static DMatrixRMaj integrateChunks(
      Expression integrand, Measure cloud, int start, int stride) {
    DMatrixRMaj sum = new DMatrixRMaj(1, integrand.width());
    for (int from = start; from < cloud.size(); from += stride) {
      Parallel.checkInterrupted();
      int to = Math.min(cloud.size(), from + countChunkPoints(integrand));

      double[] masses = IntStream.range(from, to).mapToDouble(cloud::mass).toArray();
      Gemm.NN.accumulate(
          DMatrixRMaj.wrap(1, masses.length, masses),
          new Evaluator(copyPoints(cloud, from, to)).evaluate(integrand),
          sum);
    }
    return sum;
  }

  /** Returns the result of an operation on each row of a matrix. */
  public static DMatrixRMaj apply(UnaryOperator<Expression> operation, DMatrixRMaj rows) {
    return new Evaluator(rows)
        .evaluate(operation.apply(Expression.of(new Leaf.Coordinates(rows.numCols))));
  }

  /** Integrates over consecutive small clouds, whose atoms are evaluated together. */
  private static void integrateSmall(
      Expression integrand, List<Measure> clouds, int from, int to, DMatrixRMaj integrals) {
    DMatrixRMaj points =
        new DMatrixRMaj(
            clouds.subList(from, to).stream().mapToInt(Measure::size).sum(),
            clouds.get(from).dimension());
    int offset = 0;
    for (Measure cloud : clouds.subList(from, to)) {
      double[] coordinates = cloud.support().coordinates();
      System.arraycopy(coordinates, 0, points.data, offset, coordinates.length);
      offset += coordinates.length;
    }
    DMatrixRMaj values = new Evaluator(points).evaluate(integrand);
    for (int row = from, point = 0; row < to; row++) {
      for (int atom = 0; atom < clouds.get(row).size(); atom++) {
        MatrixRows.add(integrals, row, clouds.get(row).mass(atom), values, point++);
      }
    }
  }
}
