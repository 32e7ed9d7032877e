package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static dev.wasserstein.data.MeasureSpace.DEFAULT_OUTPUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.oracle.labs.mlrg.olcut.config.ConfigurationData;
import com.oracle.labs.mlrg.olcut.config.ConfigurationManager;
import com.oracle.labs.mlrg.olcut.provenance.ProvenanceUtil;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.smooth.SmoothWasserstein;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

class SmoothedTargetTest {
  private static final Grid GRID = Grid.of(2, 3);
  private static final MeasureSpace SPACE = MeasureSpace.histograms(GRID);
  private static final Measure REFERENCE = Measure.on(GRID, new double[] {0, 0, 3, 1, 1, 4});
  private static final Measure MU = Measure.on(GRID, new double[] {0, 5, 1, 4, 1, 1});

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void labelsAreTheSmoothedDistanceAndItsDerivative(int p) {
    DistanceTarget target = DistanceTarget.distance(REFERENCE, p).withSmoothing(0.8);
    SmoothWasserstein distance = SmoothWasserstein.of(p, 0.8);
    double[] changed = MU.masses();
    changed[0] += 1e-4;
    double value = distance.distance(MU, REFERENCE);
    double slope = (distance.distance(Measure.on(GRID, changed), REFERENCE) - value) / 1e-4;

    Example<Regressor> example = target.label(SPACE, List.of(MU)).getExample(0);

    assertThat(example.getOutput().getValues()[0]).isCloseTo(value, withinPercentage(1));
    assertThat(target.carriedLabel(example, MU, DEFAULT_OUTPUT).orElseThrow().firstVariation()[0])
        .isCloseTo(slope, withinPercentage(3));
  }

  @Test
  void labelsBelongToOneSigma() {
    DistanceTarget plain = DistanceTarget.cost(REFERENCE, 1);
    DistanceTarget smoothed = plain.withSmoothing(1);
    Example<Regressor> example = smoothed.label(SPACE, List.of(MU)).getExample(0);

    assertThat(plain.isSmoothed()).isFalse();
    assertThat(plain.carriedLabel(example, MU, DEFAULT_OUTPUT)).isEmpty();
    assertThat(smoothed.withSmoothing(2).carriedLabel(example, MU, DEFAULT_OUTPUT)).isEmpty();
    assertThat(smoothed.withSmoothing(0).solve(MU, DEFAULT_OUTPUT))
        .isEqualTo(plain.solve(MU, DEFAULT_OUTPUT));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plain.withSmoothing(-1))
        .withMessageContaining("sigma");
  }

  @Test
  void provenanceKeepsTheSigma() {
    DistanceTarget target = DistanceTarget.cost(REFERENCE, 1).withSmoothing(0.8);
    List<ConfigurationData> data = ProvenanceUtil.extractConfiguration(target.getProvenance());
    try (ConfigurationManager manager = new ConfigurationManager()) {
      manager.addConfiguration(data);
      DistanceTarget rebuilt = (DistanceTarget) manager.lookup(data.get(0).getName());
      assertThat(rebuilt.solve(MU, DEFAULT_OUTPUT)).isEqualTo(target.solve(MU, DEFAULT_OUTPUT));
    }
  }

  @Test
  void boundsGiveAValueWithoutAGradientLabel() {
    SplittableRandom random = new SplittableRandom(1);
    double[][] points =
        Stream.generate(() -> random.doubles(4).toArray()).limit(6).toArray(double[][]::new);
    Measure cloud = Measure.uniform(points);
    Measure reference = Measure.uniform(new double[][] {{2, 0, 0, 0}});
    DistanceTarget target = DistanceTarget.distance(reference, 2).withSmoothing(1);

    Example<Regressor> example =
        target.label(MeasureSpace.pointClouds(4), List.of(cloud)).getExample(0);

    assertThat(example.getOutput().getValues())
        .containsExactly(SmoothWasserstein.of(2, 1).distance(cloud, reference));
    assertThat(target.carriedLabel(example, cloud, DEFAULT_OUTPUT)).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> target.solve(cloud, DEFAULT_OUTPUT))
        .withMessageContaining("no first variation");
  }

  @Test
  void partialUnbalancedAndSlicedLabelsPredictSmallChanges() {
    Grid grid = Grid.of(3, 3);
    MeasureSpace space = MeasureSpace.histograms(grid).withTotalMass();
    SplittableRandom random = new SplittableRandom(1);
    DistanceTarget plain =
        DistanceTarget.distance(Measure.on(grid, random.doubles(9).toArray()), 2);
    double[] masses = random.doubles(9).map(mass -> 3 * Math.pow(mass, 3)).toArray();
    Measure measure = Measure.on(grid, masses);
    double moved = 1e-4 / Arrays.stream(masses).sum();
    int[] order = Sorting.argsort(9, measure::mass);
    masses[order[8]] -= 1e-4;
    masses[order[1]] += 1e-4;
    for (DistanceTarget target :
        List.of(
            plain.withTransportedMass(3.5),
            plain.withMarginalPenalty(0.5, 2),
            plain.withSlicing(16))) {
      Dataset<Regressor> data =
          Protos.instantiate(target.getProvenance(), DistanceTarget.class)
              .label(space, List.of(measure, Measure.on(grid, masses)));
      GradientLabel label =
          target
              .carriedLabel(data.getExample(0), measure, MeasureSpace.DEFAULT_OUTPUT)
              .orElseThrow();
      double slope = (data.getExample(1).getOutput().getValues()[0] - label.value()) / moved;
      assertThat(Math.abs(slope)).isGreaterThan(0.01);
      assertThat(Measure.on(grid, masses).integrate(label.firstVariation()) / moved)
          .isCloseTo(slope, within(0.02 * Math.abs(slope)));
    }
    assertRejected(
        () -> plain.withTransportedMass(1).label(MeasureSpace.histograms(grid), List.of(measure)),
        "withTotalMass");
  }
}
