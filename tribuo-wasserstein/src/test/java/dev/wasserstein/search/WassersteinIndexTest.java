package dev.wasserstein.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.transport.Wasserstein;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WassersteinIndexTest {
  @TempDir Path directory;

  /** Families of measures. Integer masses and coordinates give many ties. */
  enum Family {
    GRID,
    LINE,
    VOCABULARY,
    CLOUDS,
    LATTICE_CLOUDS,
    FAR_CLOUDS,
    TINY_CLOUDS,
    WIDE_MASSES,
    MIXED
  }

  private static Measure drawHistogram(Support support, int atomCount, SplittableRandom random) {
    double[] masses = new double[support.size()];
    random.ints(atomCount, 0, masses.length).forEach(bin -> masses[bin]++);
    return Measure.on(support, masses);
  }

  private static Measure drawCloud(
      int dimension, DoubleSupplier coordinate, DoubleSupplier mass, SplittableRandom random) {
    int size = random.nextInt(1, 12);
    return Measure.on(
        Support.of(
            DoubleStream.generate(coordinate).limit((long) size * dimension).toArray(), dimension),
        DoubleStream.generate(mass).limit(size).toArray());
  }

  private static List<Measure> draw(Family family, int count, SplittableRandom random) {
    Support vocabulary = Support.of(random.doubles(300 * 7).toArray(), 7);
    Supplier<Measure> source =
        () ->
            switch (family) {
              case GRID ->
                  drawHistogram(Grid.of(5, 4).withSpacing(1, 2), random.nextInt(1, 30), random);
              case LINE -> drawHistogram(Grid.of(9), 3, random);
              case VOCABULARY -> drawHistogram(vocabulary, 6, random);
              case CLOUDS -> drawCloud(3, random::nextGaussian, random::nextDouble, random);
              case LATTICE_CLOUDS -> drawCloud(2, () -> random.nextInt(2), () -> 1, random);
              case FAR_CLOUDS ->
                  drawCloud(
                      2,
                      () -> random.nextGaussian(1e12, random.nextInt(30) == 0 ? 1e8 : 1),
                      () -> 1,
                      random);
              case TINY_CLOUDS -> drawCloud(2, () -> 1e-120 * random.nextDouble(), () -> 1, random);
              case WIDE_MASSES ->
                  drawCloud(
                      2, () -> random.nextInt(3), () -> Math.pow(10, -random.nextInt(30)), random);
              case MIXED ->
                  random.nextBoolean()
                      ? drawHistogram(Grid.of(3, 3), 8, random)
                      : drawCloud(2, () -> random.nextDouble(2), () -> 1, random);
            };
    List<Measure> measures = new ArrayList<>();
    while (measures.size() < count) {
      measures.add(
          measures.size() % 5 == 4 ? measures.get(random.nextInt(measures.size())) : source.get());
    }
    return measures;
  }

  /** Distances that differ by rounding alone may come in either order. */
  private static void assertNearest(List<Neighbour> actual, double[] distances, int expectedCount) {
    double[] sorted = Arrays.stream(distances).sorted().toArray();
    assertThat(actual)
        .hasSize(expectedCount)
        .isSortedAccordingTo(
            Comparator.comparingDouble(Neighbour::distance).thenComparingInt(Neighbour::index));
    assertThat(actual.stream().map(Neighbour::index)).doesNotHaveDuplicates();
    for (int rank = 0; rank < expectedCount; rank++) {
      assertThat(actual.get(rank).distance())
          .isCloseTo(sorted[rank], within(1e-9 * sorted[rank]))
          .isCloseTo(distances[actual.get(rank).index()], within(1e-9 * sorted[rank]));
    }
  }

  private static double[] solveAll(List<Measure> items, Measure query, double order) {
    return items.stream()
        .mapToDouble(item -> Wasserstein.order(order).solve(item, query).distance())
        .toArray();
  }

  @ParameterizedTest
  @EnumSource
  void equalsBruteForce(Family family) {
    SplittableRandom random = new SplittableRandom(family.name().hashCode());
    for (double order : new double[] {1, 1.5, 2, 3}) {
      List<Measure> measures = draw(family, 70, random);
      List<Measure> items = measures.subList(0, 60);
      WassersteinIndex index = WassersteinIndex.build(items, order);
      for (Measure query : measures.subList(58, 70)) {
        double[] distances = solveAll(items, query, order);
        List<Neighbour> all = index.search(query, 100);
        assertNearest(all, distances, 60);
        for (int k : new int[] {1, 3, 10}) {
          assertThat(index.search(query, k)).isEqualTo(all.subList(0, k));
          double radius = all.get(k).distance();
          assertThat(index.searchWithin(query, radius))
              .isEqualTo(all.stream().filter(neighbour -> neighbour.distance() <= radius).toList());
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void addedAndReloadedItemsAreFoundInFewSolves(Blobs blobs) throws IOException {
    List<Measure> items = blobs.draw(1_100, 0.7, 1);
    WassersteinIndex initial = WassersteinIndex.build(items.subList(0, 600), 2);
    WassersteinIndex extended = initial.withAdded(items.subList(600, 1_100));
    extended.save(directory.resolve("index"));
    WassersteinIndex loaded = WassersteinIndex.load(directory.resolve("index"));
    assertThat(initial.size()).isEqualTo(600);
    assertThat(IntStream.range(0, loaded.size()).mapToObj(loaded::getItem).toList())
        .isEqualTo(items);
    List<Measure> queries = blobs.draw(3, 0.7, 2);
    for (Measure query : queries) {
      SearchResult result = extended.search(query, 5, 40);
      assertThat(result.isExact()).isTrue();
      assertNearest(result.neighbours(), solveAll(items, query, 2), 5);
    }
    assertThat(loaded.searchAll(queries, 5))
        .isEqualTo(Threads.limit(1, () -> extended.searchAll(queries, 5)));
  }

  @Test
  void neighbourGraphExcludesTheItemButNotItsDuplicates() {
    List<Measure> items = draw(Family.GRID, 30, new SplittableRandom(3));
    List<List<Neighbour>> graph = WassersteinIndex.build(items, 1).computeNeighbourGraph(4);
    for (int item = 0; item < items.size(); item++) {
      double[] distances = solveAll(items, items.get(item), 1);
      distances[item] = Double.POSITIVE_INFINITY;
      assertNearest(graph.get(item), distances, 4);
    }
    assertThat(WassersteinIndex.build(items.subList(0, 1), 1).computeNeighbourGraph(4))
        .containsExactly(List.of());
  }

  @Test
  void limitOnSolvesMarksApproximateResults() {
    List<Measure> measures = draw(Family.CLOUDS, 220, new SplittableRandom(4));
    WassersteinIndex index = WassersteinIndex.build(measures.subList(0, 200), 2);
    List<Measure> queries = measures.subList(200, 220);
    List<SearchResult> results = queries.stream().map(query -> index.search(query, 3, 4)).toList();
    assertThat(results)
        .anyMatch(result -> !result.isExact())
        .anyMatch(SearchResult::isExact)
        .allMatch(result -> result.solveCount() <= 4 && result.neighbours().size() == 3);
    for (int i = 0; i < queries.size(); i++) {
      assertThat(
              !results.get(i).isExact()
                  || results.get(i).neighbours().equals(index.search(queries.get(i), 3)))
          .isTrue();
    }
  }

  @Test
  void rejectsBadInput() {
    Measure plane = Measure.uniform(new double[][] {{0, 1}});
    Measure line = Measure.uniform(new double[][] {{0}});
    WassersteinIndex index = WassersteinIndex.build(List.of(plane), 2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WassersteinIndex.build(List.of(), 2))
        .withMessageContaining("empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WassersteinIndex.build(List.of(plane), 0.5))
        .withMessageContaining("order p");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WassersteinIndex.build(List.of(plane, line), 2))
        .withMessageContaining("measure 1: dimensions differ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.searchAll(List.of(plane, line), 1))
        .withMessageContaining("query 1: dimensions differ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.search(plane, 0))
        .withMessageContaining("k must");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.search(plane, 3, 2))
        .withMessageContaining("maxSolves");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.searchWithin(plane, Double.NaN))
        .withMessageContaining("radius");
    Measure transformed =
        MeasureSpace.pointClouds(2).withAxisTransforms(AxisTransform.arcsinh(1)).transform(plane);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.search(transformed, 1))
        .withMessageContaining("coordinates differ");
  }

  @Test
  void rejectsTruncatedFiles() throws IOException {
    Path file = directory.resolve("index");
    WassersteinIndex.build(Blobs.CLOUDS.draw(5, 1, 1), 2).save(file);
    byte[] bytes = Files.readAllBytes(file);
    for (int length : new int[] {3, 40, bytes.length - 1}) {
      Files.write(file, Arrays.copyOf(bytes, length));
      assertThatThrownBy(() -> WassersteinIndex.load(file))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("not a readable WassersteinIndex");
    }
  }

  @Test
  void interruptEndsABatch() {
    WassersteinIndex index = WassersteinIndex.build(Blobs.CLOUDS.draw(50, 1, 1), 2);
    assertThatThrownBy(() ->
            Threads.limit(
                1,
                () ->
                    index.computeNeighbourGraph(
                        2, (_, _, _) -> Thread.currentThread().interrupt())))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
