package dev.wasserstein.search;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded measures around a few centres, as histograms and as clouds. */
enum Blobs {
  HISTOGRAMS(MeasureSpace.histograms(Grid.of(6, 6))),
  CLOUDS(MeasureSpace.pointClouds(2));

  @SuppressWarnings("ImmutableEnumChecker")
  final MeasureSpace space;

  Blobs(MeasureSpace space) {
    this.space = space;
  }

  /** Measure i lies near the centre i mod 3. */
  List<Measure> draw(int count, double deviation, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.range(0, count)
        .mapToObj(i ->
            drawAround(
                random.nextGaussian(i % 3 == 0 ? 1 : 4, deviation),
                random.nextGaussian(i % 3 == 1 ? 1 : 4, deviation),
                random))
        .toList();
  }

  private Measure drawAround(double x, double y, SplittableRandom random) {
    if (this == CLOUDS) {
      return Measure.uniform(
          Stream.generate(
                  () -> new double[] {random.nextGaussian(x, 0.3), random.nextGaussian(y, 0.3)})
              .limit(random.nextInt(4, 9))
              .toArray(double[][]::new));
    }
    Support grid = space.support().orElseThrow();
    double[] masses =
        IntStream.range(0, grid.size())
            .mapToDouble(bin ->
                Math.exp(
                    -Math.pow(
                        Math.hypot(grid.coordinate(bin, 0) - x, grid.coordinate(bin, 1) - y), 2)))
            .toArray();
    double cutoff = 1e-3 * Arrays.stream(masses).max().orElseThrow();
    return Measure.on(grid, Arrays.stream(masses).map(mass -> mass > cutoff ? mass : 0).toArray());
  }
}
