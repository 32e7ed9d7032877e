package dev.wasserstein.measure;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class SupportTest {
  @Test
  void gridsAreRowMajor() {
    Grid grid = Grid.of(2, 3).withSpacing(10, 0.5).withOrigin(-1, 1);
    assertThat(grid.coordinates()).containsExactly(-1, 1, -1, 1.5, -1, 2, 9, 1, 9, 1.5, 9, 2);
    assertThat(Grid.of(2, 3, 4).point(23)).containsExactly(1, 2, 3);
  }

  @Test
  void refusesBadSupports() {
    assertRejected(Grid::of, "at least one coordinate");
    assertRejected(() -> Grid.of(3, 0), "axis 1");
    assertRejected(() -> Grid.of(1 << 16, 1 << 16), "limit");
    assertRejected(() -> Grid.of(3).withSpacing(0), "spacing of axis 0");
    assertRejected(() -> Grid.of(3).withSpacing(1e308), "not finite");
    assertRejected(() -> Grid.of(3).withOrigin(0, 0), "2 values", "1 axes");
    assertRejected(() -> Support.of(new double[0][]), "no atoms");
    assertRejected(() -> Support.of(new double[][] {{1}, {1, 2}}), "dimensions differ", "point 1");
    assertRejected(() -> Support.of(new double[][] {{1, Double.NaN}}), "point 0, axis 1");
    assertRejected(() -> Support.of(new double[3], 2), "dimension 2");
  }

  @Test
  void edgesGiveCentresOnTheirScale() {
    assertThat(Support.ofEdges(0, 1, 5).coordinates()).containsExactly(0.5, 3);
    assertThat(Support.ofEdges(new double[] {1, 4, 100}, AxisTransform.log()).coordinates())
        .containsExactly(new double[] {Math.log(2), Math.log(20)}, within(1e-15));
    assertRejected(() -> Support.ofEdges(1), "two edges");
    assertRejected(() -> Support.ofEdges(0, 2, 2), "increase", "bin 1");
    assertRejected(() -> Support.ofEdges(0, 1 / 0.0), "finite", "bin 0");
    assertRejected(() -> Support.ofEdges(new double[] {0, 1}, AxisTransform.log()), "positive");
  }

  @Test
  void transformsInvertTheirTextbookInverses() {
    AxisTransform arcsinh = AxisTransform.arcsinh(5);
    for (double y : new double[] {-20, -0.1, 0, 1e-9, 0.05, 3}) {
      assertThat(arcsinh.apply(5 * Math.sinh(y))).isCloseTo(y, within(1e-14));
      assertThat(arcsinh.slope(5 * Math.sinh(y)) * 5 * Math.cosh(y)).isCloseTo(1, within(1e-14));
      assertThat(AxisTransform.log().apply(Math.exp(y))).isCloseTo(y, within(1e-14));
    }
    assertThat(AxisTransform.log().slope(4)).isEqualTo(0.25);
  }

  @Test
  void transformsReadTheirOwnText() {
    for (AxisTransform transform :
        List.of(AxisTransform.identity(), AxisTransform.log(), AxisTransform.arcsinh(1e-7 / 3))) {
      assertThat(AxisTransform.parse(transform.toString())).isEqualTo(transform);
    }
    assertThat(AxisTransform.parse(" Arcsinh(150)")).isEqualTo(AxisTransform.arcsinh(150));
    assertRejected(() -> AxisTransform.parse("sqrt"), "'sqrt'");
    assertRejected(() -> AxisTransform.arcsinh(0), "cofactor");
  }
}
