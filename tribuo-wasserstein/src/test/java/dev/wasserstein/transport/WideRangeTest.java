package dev.wasserstein.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.wasserstein.Rejections;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Problems whose costs or masses span far more orders of magnitude than a double resolves. */
class WideRangeTest {
  private static final Percentage ACCURACY = Percentage.withPercentage(1e-7);

  /** A line of transport-extreme.jsonl. */
  record Case(
      String name,
      double p,
      double epsilon,
      double[][] costs,
      double[][] x,
      double[] a,
      double[][] y,
      double[] b,
      Double cost,
      Double distance,
      Double transportCost,
      String error) {
    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Case> readCases() throws IOException {
    try (InputStream in = WideRangeTest.class.getResourceAsStream("transport-extreme.jsonl")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(line -> new Gson().fromJson(line, Case.class));
    }
  }

  @ParameterizedTest
  @MethodSource("readCases")
  void matchesTheReferenceCase(Case line) {
    if (line.error != null) {
      Rejections.assertRejected(() -> CostMatrix.of(line.costs).solve(line.a, line.b), line.error);
    } else if (line.costs != null) {
      assertThat(CostMatrix.of(line.costs).solve(line.a, line.b).cost())
          .isCloseTo(line.cost, ACCURACY);
    } else if (line.distance != null) {
      Transport transport =
          Wasserstein.order(line.p).solve(Measure.of(line.x, line.a), Measure.of(line.y, line.b));
      assertThat(transport.distance()).isCloseTo(line.distance, ACCURACY);
    } else {
      EntropicTransport transport =
          Sinkhorn.of(line.p, line.epsilon)
              .solve(Measure.of(line.x, line.a), Measure.of(line.y, line.b));
      assertThat(transport.transportCost())
          .isCloseTo(line.transportCost, Percentage.withPercentage(1e-3));
    }
  }

  @Property(tries = 400, seed = "1")
  void matricesOverAHundredDecadesMatchExactArithmetic(
      @ForAll boolean signed, @ForAll Random random) {
    double[][] costs = new double[1 + random.nextInt(14)][1 + random.nextInt(14)];
    for (double[] row : costs) {
      Arrays.setAll(
          row,
          j ->
              Math.pow(10, random.nextDouble(-50, 50))
                  * (signed && random.nextInt(20) == 0 ? -1 : 1));
    }
    double[] supplies = drawIntegerMasses(costs.length, random);
    double[] demands = drawIntegerMasses(costs[0].length, random);
    BigDecimal[][] exact =
        Stream.of(costs)
            .map(row -> Arrays.stream(row).mapToObj(BigDecimal::new).toArray(BigDecimal[]::new))
            .toArray(BigDecimal[][]::new);

    assertThat(CostMatrix.of(costs).solve(supplies, demands).cost())
        .isCloseTo(RationalOracle.computeCost(exact, supplies, demands).doubleValue(), ACCURACY);
  }

  @Property(tries = 200, seed = "2")
  void clustersAtOrdersUpToAHundredMatchExactArithmetic(
      @ForAll @IntRange(min = 1, max = 50) int halfOrder,
      @ForAll @IntRange(min = 1, max = 3) int dimension,
      @ForAll boolean balanced,
      @ForAll Random random) {
    double unit = Math.scalb(1.0, -random.nextInt(4, 24));
    int size = 2 + random.nextInt(12);
    double[][] x = drawClusters(size, dimension, unit, random);
    double[][] y = drawClusters(size, dimension, unit, random);
    double[] supplies = drawIntegerMasses(size, random);
    double[] demands = balanced ? supplies : drawIntegerMasses(size, random);
    BigDecimal[][] exact = new BigDecimal[size][size];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < size; j++) {
        double squared = 0;
        for (int axis = 0; axis < dimension; axis++) {
          squared += Math.pow((x[i][axis] - y[j][axis]) / unit, 2);
        }
        exact[i][j] = new BigDecimal(squared).pow(halfOrder);
      }
    }
    BigDecimal cost = RationalOracle.computeCost(exact, supplies, demands);
    double root = 0.5 / halfOrder;
    double expected =
        unit
            * Math.pow(cost.unscaledValue().doubleValue(), root)
            * Math.pow(10, -cost.scale() * root);

    assertThat(
            Wasserstein.order(2 * halfOrder)
                .solve(Measure.of(x, supplies), Measure.of(y, demands))
                .distance())
        .isCloseTo(expected, Percentage.withPercentage(1e-7 * root));
  }

  private static double[][] drawClusters(int size, int dimension, double unit, Random random) {
    return IntStream.range(0, size)
        .mapToObj(i ->
            random.ints(dimension, 0, 12).mapToDouble(k -> unit * (k + 1000 * (i % 3))).toArray())
        .toArray(double[][]::new);
  }

  private static double[] drawIntegerMasses(int size, Random random) {
    double[] masses = random.ints(size, 0, 1 << random.nextInt(1, 12)).asDoubleStream().toArray();
    masses[random.nextInt(size)]++;
    return masses;
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e18, 1e30, Double.POSITIVE_INFINITY})
  void blocksBehindAPenaltyAreSolvedSeparately(double penalty) {
    Random random = new Random(3);
    double[][] costs = new double[300][300];
    Stream.of(costs).forEach(row -> Arrays.fill(row, penalty));
    double expected = 0;
    for (int offset = 0; offset < 300; offset += 100) {
      double[][] block =
          Stream.generate(() -> random.doubles(100).toArray()).limit(100).toArray(double[][]::new);
      for (int row = 0; row < 100; row++) {
        System.arraycopy(block[row], 0, costs[offset + row], offset, 100);
      }
      expected += CostMatrix.of(block).solve(createOnes(100), createOnes(100)).cost() / 3;
    }

    assertThat(CostMatrix.of(costs).solve(createOnes(300), createOnes(300)).cost())
        .isCloseTo(expected, ACCURACY);
  }

  private static double[] createOnes(int size) {
    return DoubleStream.generate(() -> 1).limit(size).toArray();
  }

  @Test
  void aTinyMassThatMustTravelIsNeitherDroppedNorRoundedUp() {
    Measure source = Measure.of(new double[][] {{0, 0}, {0, 100}}, new double[] {1, 1e-60});
    Measure target = Measure.uniform(new double[][] {{0, 0}});

    assertThat(Wasserstein.order(20).solve(source, target).cost()).isCloseTo(1e-20, ACCURACY);
  }

  @Test
  void aSmallImbalanceAboveRoundingMoves() {
    double[][] costs = {{0, 1e20}, {1e20, 0}};

    assertThat(CostMatrix.of(costs).solve(new double[] {1e12 + 1, 1e12 - 1}, createOnes(2)).cost())
        .isCloseTo(5e7, ACCURACY);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 2, 40})
  void rescaledMassesAreAtDistanceZero(double order) {
    double[] masses = new Random(4).doubles(100).toArray();
    Measure rescaled =
        Measure.on(Grid.of(10, 10), Arrays.stream(masses).map(mass -> mass / 3).toArray());

    assertThat(
            Wasserstein.order(order)
                .solve(Measure.on(Grid.of(10, 10), masses), rescaled)
                .distance())
        .isZero();
  }

  @Test
  void distancesWhoseSquaresUnderflowKeepTheirDigits() {
    Measure source = Measure.uniform(new double[][] {{0, 0}, {0, 1e-199}});
    Measure target = Measure.uniform(new double[][] {{3e-200, 14e-200}, {3e-200, 4e-200}});

    assertThat(Wasserstein.order(1).solve(source, target).distance()).isCloseTo(5e-200, ACCURACY);
  }
}
