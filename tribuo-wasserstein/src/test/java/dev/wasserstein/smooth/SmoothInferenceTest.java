package dev.wasserstein.smooth;

import static dev.wasserstein.smooth.Samples.normal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.internal.compute.MatrixRows;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.resampling.Pool;
import dev.wasserstein.internal.sobolev.MeanGaps;
import dev.wasserstein.internal.sobolev.QuadraticForms;
import dev.wasserstein.internal.sobolev.SobolevKernel;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SmoothInferenceTest {
  private static final SmoothInference STANDARD = SmoothInference.standard().withResamples(99);

  private final SplittableRandom random = new SplittableRandom(1);

  static List<SmoothInference> procedures() {
    SmoothInference wasserstein =
        SmoothInference.using(SmoothWasserstein.of(1, 1)).withResamples(39);
    return List.of(
        STANDARD,
        STANDARD.withResampling(Resampling.BOOTSTRAP),
        SmoothInference.using(SobolevDistance.of(2)).withResamples(99),
        wasserstein,
        wasserstein.withResampling(Resampling.BOOTSTRAP));
  }

  private static double rate(int trials, IntPredicate event) {
    return (double) IntStream.range(0, trials).filter(event).count() / trials;
  }

  @ParameterizedTest
  @MethodSource("procedures")
  void twoSampleTestsHoldTheirLevelAndSeeAShift(SmoothInference inference) {
    IntPredicate rejects =
        seed ->
            inference
                .withSeed(seed)
                .twoSampleTest(normal(30, 1, 0, 1, random), normal(45, 1, 0, 1, random))
                .rejects(0.2);
    assertThat(rate(300, rejects)).isBetween(0.13, 0.27);
    TestResult shifted =
        inference.twoSampleTest(normal(30, 1, 0, 1, random), normal(45, 1, 1.5, 1, random));
    assertThat(shifted.rejects(0.05)).isTrue();
  }

  @ParameterizedTest
  @MethodSource("procedures")
  void oneSampleTestsHoldTheirLevelAndSeeAShift(SmoothInference inference) {
    double[][] values = normal(12, 1, 0, 1, random);
    double[] masses = IntStream.range(0, 12).mapToDouble(i -> i < 4 ? 2 : 1).toArray();
    Measure known = Measure.of(values, masses);
    IntPredicate rejects =
        seed -> {
          double[][] sample =
              random.ints(25, 0, 16).mapToObj(i -> values[i % 12]).toArray(double[][]::new);
          return inference.withSeed(seed).oneSampleTest(sample, known).rejects(0.2);
        };
    assertThat(rate(300, rejects)).isBetween(0.13, 0.27);
    assertThat(inference.oneSampleTest(normal(25, 1, 2, 1, random), known).rejects(0.05)).isTrue();
  }

  @Test
  void thePValueOfTinySamplesIsTheShareOfPartitions() {
    // Two of the twenty ways to split six points are this far apart.
    TestResult result =
        SmoothInference.standard()
            .withResamples(9999)
            .twoSampleTest(new double[][] {{0}, {1}, {2}}, new double[][] {{10}, {11}, {12}});
    assertThat(result.pValue()).isCloseTo(0.1, within(0.01));
  }

  @Test
  void aSmallerSigmaSeesAChangeOfScale() {
    double[][] first = normal(200, 10, 0, 1, random);
    double[][] second = normal(200, 10, 0, 1.4, random);
    TestResult result = STANDARD.twoSampleTest(first, second);
    assertThat(result.pValue()).isEqualTo(0.01);
    assertThat(result.sigma()).isLessThan(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theGapOfTheMeansIsTheLimitOfTheKernel(boolean withSelfPairs) {
    Pool pool = Pool.ofMeasures(clouds(0), 0);
    DMatrixRMaj weights = MatrixRows.normal(3, pool.size(), 1, random);
    double sigma = 1e5 * Measures.radius(pool.atoms());
    SobolevKernel kernel = SobolevDistance.of(sigma).kernel(pool.atoms());
    double[] forms = new QuadraticForms(kernel, pool.groups(), withSelfPairs).of(weights);

    assertThat(new MeanGaps(pool.atoms(), pool.groups(), withSelfPairs).of(weights))
        .containsExactly(Arrays.stream(forms).map(form -> 1e10 * form).toArray(), within(1e-6));
  }

  @Test
  void aShiftIsSeenByTheMeans() {
    TestResult result =
        STANDARD.twoSampleTest(normal(100, 5, 0, 1, random), normal(100, 5, 1, 1, random));
    assertThat(result).isEqualTo(new TestResult(0.01, Double.POSITIVE_INFINITY));
  }

  @Test
  void transportTestsWorkInEveryDimension() {
    for (int dimension : new int[] {2, 5}) {
      SmoothInference inference =
          SmoothInference.using(SmoothWasserstein.of(2, 1.5)).withResamples(19);
      double[][] first = normal(20, dimension, 0, 1, random);
      assertThat(inference.twoSampleTest(first, normal(20, dimension, 0, 3, random)).pValue())
          .isEqualTo(0.05);
    }
  }

  @Test
  void outliersKeepTheLevelAndCountAsEvidence() {
    assertThat(rate(200, seed -> testWithOutliers(1, seed).rejects(0.2))).isLessThan(0.28);
    assertThat(testWithOutliers(15, 0).pValue()).isEqualTo(0.01);
  }

  private TestResult testWithOutliers(int outlierCount, int seed) {
    double[][] first = normal(60, 2, 0, 1, random);
    IntStream.range(0, outlierCount).forEach(i -> first[i][0] = 1e9);
    return STANDARD.withSeed(seed).twoSampleTest(first, normal(60, 2, 0, 1, random));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-170, 1e170})
  void theUnitOfLengthDoesNotMatter(double unit) {
    DoubleUnaryOperator pValue =
        scale -> {
          SplittableRandom same = new SplittableRandom(2);
          return STANDARD
              .twoSampleTest(normal(30, 2, 0, scale, same), normal(30, 2, 0, scale, same))
              .pValue();
        };
    assertThat(pValue.applyAsDouble(unit)).isEqualTo(pValue.applyAsDouble(1));
  }

  @Test
  void identicalObservationsAreNoEvidence() {
    double[][] same = Collections.nCopies(30, new double[] {0.1, 0.7}).toArray(double[][]::new);
    Measure histogram = Measure.on(Grid.of(3), new double[] {1, 2, 4});
    for (SmoothInference inference : procedures()) {
      assertThat(inference.twoSampleTest(same, Arrays.copyOf(same, 7)).pValue()).isEqualTo(1);
      assertThat(
              inference
                  .twoSampleTest(
                      Collections.nCopies(30, histogram), Collections.nCopies(7, histogram))
                  .pValue())
          .isEqualTo(1);
    }
  }

  @Test
  void wholeMeasuresAreResampled() {
    assertThat(
            rate(
                200,
                seed -> STANDARD.withSeed(seed).twoSampleTest(clouds(0), clouds(0)).rejects(0.2)))
        .isBetween(0.12, 0.28);
    assertThat(STANDARD.twoSampleTest(clouds(0), clouds(2)).rejects(0.05)).isTrue();
  }

  /**
   * Returns tight clouds whose centres vary, so that pooled atoms would be far from independent.
   */
  private List<Measure> clouds(double shift) {
    return Stream.generate(
            () -> normal(5 + random.nextInt(20), 2, random.nextGaussian(shift, 1), 0.2, random))
        .limit(15)
        .map(Measure::uniform)
        .toList();
  }

  @Test
  void measuresOfOnePointGiveTheTestOnPoints() {
    double[][] first = normal(280, 3, 0, 1, random);
    double[][] second = normal(20, 3, 0.2, 1, random);
    TestResult points = STANDARD.twoSampleTest(first, second);
    TestResult measures = STANDARD.twoSampleTest(singletons(first), singletons(second));
    assertThat(measures.pValue()).isEqualTo(points.pValue());
    assertThat(measures.sigma()).isCloseTo(points.sigma(), within(1e-9));
  }

  private static List<Measure> singletons(double[][] points) {
    return Arrays.stream(points).map(point -> Measure.uniform(new double[][] {point})).toList();
  }

  @ParameterizedTest
  @MethodSource("procedures")
  void resultsDependOnTheSeedAlone(SmoothInference inference) {
    double[][] first = normal(300, 1, 0, 1, random);
    double[][] second = normal(300, 1, 0, 1, random);
    List<Long> remaining = new ArrayList<>();
    SmoothInference heard =
        inference.withListener((task, done, total) -> remaining.add(total - done));

    TestResult alone = Threads.limit(1, () -> inference.twoSampleTest(first, second));

    assertThat(Threads.limit(4, () -> heard.twoSampleTest(first, second))).isEqualTo(alone);
    assertThat(inference.withSeed(1).twoSampleTest(first, second)).isNotEqualTo(alone);
    assertThat(remaining).endsWith(0L);
  }

  static List<SmoothDistance> distances() {
    return List.of(
        SmoothWasserstein.of(1, 1),
        SmoothWasserstein.of(2, 1),
        SobolevDistance.of(2).centredAt(0.5));
  }

  @ParameterizedTest
  @MethodSource("distances")
  void intervalsCoverAsOftenAsTheyShould(SmoothDistance distance) {
    double[][] left = normal(10, 1, 0, 1, random);
    double[][] right = normal(10, 1, 2, 1, random);
    Measure known = Measure.uniform(right);
    double truth = distance.distance(Measure.uniform(left), known);
    SmoothInference inference = SmoothInference.using(distance).withResamples(49);

    assertThat(
            rate(
                200,
                i -> inference.withSeed(i).interval(draw(left), draw(right), 0.8).contains(truth)))
        .isBetween(0.72, 0.88);
    assertThat(
            rate(200, i -> inference.withSeed(i).interval(draw(left), known, 0.8).contains(truth)))
        .isBetween(0.72, 0.88);
  }

  private double[][] draw(double[][] values) {
    return random.ints(60, 0, values.length).mapToObj(i -> values[i]).toArray(double[][]::new);
  }

  @Test
  void theDefaultIntervalNamesItsDistance() {
    ConfidenceInterval interval =
        STANDARD.interval(normal(400, 4, 0, 3, random), normal(400, 4, 0, 3, random), 0.95);
    assertThat(interval.distance().sigma()).isCloseTo(6, within(0.3));
    assertThat(interval.lower()).isZero();
    assertThat(interval.upper()).isBetween(0.1, 1.5);
  }

  @Test
  void badArgumentsAreRefused() {
    double[][] good = normal(5, 2, 0, 1, random);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STANDARD.twoSampleTest(good, new double[][] {{0, 0}, {1, Double.NaN}}))
        .withMessageContainingAll("second sample", "point 1, axis 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STANDARD.twoSampleTest(new double[][] {{0, 0}}, good))
        .withMessageContainingAll("first sample", "at least 2");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> STANDARD.twoSampleTest(singletons(good), singletons(normal(2, 3, 0, 1, random))))
        .withMessageContaining("measure 0 of the second sample");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STANDARD.interval(good, good, 95))
        .withMessageContaining("confidence");
    assertThatIllegalArgumentException()
        .isThrownBy(() ->
            SmoothInference.using(SmoothWasserstein.of(2, 1))
                .withResamples(9)
                .interval(good, good, 0.95))
        .withMessageContaining("too few");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STANDARD.withResamples(Integer.MAX_VALUE))
        .withMessageContaining("resamples");
  }
}
