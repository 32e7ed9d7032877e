package dev.wasserstein.benchmarks;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.measure.Measure;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The items and unseen queries of the search benchmarks. */
record SearchData(MeasureSpace space, List<Measure> items, List<Measure> queries) {
  private static final int CLOUD_SIZE = 100;

  /**
   * Reads {@code mnist}, {@code cifar10} or {@code clouds}. Beyond its 60,000 images, MNIST
   * continues with translated copies.
   */
  static SearchData read(Path data, String name, int itemCount, int queryCount) {
    ImageSet set =
        switch (name) {
          case "mnist", "clouds" -> ImageSet.mnist(data);
          case "cifar10" -> ImageSet.cifar10(data);
          default ->
              throw new IllegalArgumentException(
                  "expected mnist, cifar10 or clouds, but got " + name);
        };
    List<Measure> images = set.train(itemCount);
    List<Measure> queries = set.test(queryCount);
    if (name.equals("clouds")) {
      SplittableRandom random = new SplittableRandom(1);
      return new SearchData(
          MeasureSpace.pointClouds(2),
          sampleClouds(images, random.split()),
          sampleClouds(queries, random.split()));
    }
    return new SearchData(
        MeasureSpace.histograms(set.reference().support()),
        name.equals("mnist") ? appendTranslations(images, itemCount) : images,
        queries);
  }

  /** Draws pixels by mass, and a uniform position within each. */
  private static List<Measure> sampleClouds(List<Measure> images, SplittableRandom random) {
    return images.stream()
        .map(image ->
            Measure.uniform(
                IntStream.of(
                        DerivativeSample.drawPoints(Measures.cumulative(image), CLOUD_SIZE, random))
                    .mapToObj(pixel ->
                        Arrays.stream(image.support().point(pixel))
                            .map(x -> x + random.nextDouble() - 0.5)
                            .toArray())
                    .toArray(double[][]::new)))
        .toList();
  }

  /** Returns a view that creates each copy on demand, shifted cyclically by one or two pixels. */
  private static List<Measure> appendTranslations(List<Measure> images, int count) {
    int[] offsets = {0, 1, -1, 28, -28, 29, -29, 27, -27, 2};
    return new AbstractList<>() {
      @Override
      public int size() {
        return Math.min(count, offsets.length * images.size());
      }

      @Override
      public Measure get(int index) {
        Measure image = images.get(index % images.size());
        if (index < images.size()) {
          return image;
        }
        double[] masses = image.givenMasses();
        int offset = offsets[index / images.size()];
        return Measure.on(
            image.support(),
            IntStream.range(0, masses.length)
                .mapToDouble(pixel -> masses[Math.floorMod(pixel + offset, masses.length)])
                .toArray());
      }
    };
  }

  /**
   * Returns POT's time for one pair, from a sample. For images it excludes the cost matrix and the
   * empty pixels of both sides.
   */
  double measurePotSeconds(double order) {
    int count = items.getFirst().size() > 1000 ? 2 : 200;
    double seconds = 0;
    try (Peer peer = new Peer("pairs.py", 1)) {
      for (int i = 0; i < count; i++) {
        Measure source = items.get(i % items.size()).occupied();
        Measure target = queries.get(i % queries.size()).occupied();
        seconds +=
            peer.call(
                    "solve_pair",
                    source.masses(),
                    source.support().coordinates(),
                    target.masses(),
                    target.support().coordinates(),
                    order)[0];
      }
    }
    return seconds / count;
  }
}
