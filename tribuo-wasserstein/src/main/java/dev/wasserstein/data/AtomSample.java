package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.DoubleStream;

/**
 * Collects a cloud's atoms in one pass, and keeps at most {@code cap} of them by priority sampling
 * (Duffield, Lund and Thorup, "Priority sampling for estimation of arbitrary subset sums", 2007).
 * Equal masses give a uniform sample, and heavy atoms always stay. The kept masses are scaled to
 * the true total.
 *
 * <p>Invariant: the buffer holds, in their order, exactly the atoms whose priority is above the
 * threshold.
 */
final class AtomSample {
  /** The share of the heap that one source's clouds may take. */
  private static final double HEAP_SHARE = 0.5;

  private final int dimension;
  private final int cap;
  private final SplittableRandom random;
  private final AtomicLong heldBytes;

  private double[] coordinates = {};
  private double[] masses = {};
  private double[] priorities = {};
  private int size;
  private double threshold = -1;
  private long count;
  private double total;

  /** {@code heldBytes} counts the memory of all clouds of one source. */
  AtomSample(int dimension, int cap, long seed, AtomicLong heldBytes) {
    this.dimension = dimension;
    this.cap = cap;
    this.random = new SplittableRandom(seed);
    this.heldBytes = heldBytes;
  }

  /** Copies the point. */
  void add(double[] point, double mass) {
    count++;
    total += mass;
    double priority = mass / (1 - random.nextDouble());
    if (size == 2L * cap) {
      prune();
    }
    if (priority > threshold) {
      if (size == masses.length) {
        resize(Math.min(2L * cap, size + size / 2 + 2L));
      }
      System.arraycopy(point, 0, coordinates, size * dimension, dimension);
      masses[size] = mass;
      priorities[size++] = priority;
    }
  }

  private void resize(long capacity) {
    long bytes = heldBytes.addAndGet((capacity - masses.length) * (dimension + 2) * Double.BYTES);
    long heap = Runtime.getRuntime().maxMemory();
    if (bytes > HEAP_SHARE * heap || capacity * dimension > Support.MAX_COORDINATES) {
      throw createIllegalArgument(
          "the clouds outgrow half of the heap of %d MB, or the size of a support; set or lower maxAtoms",
          heap >> 20);
    }
    coordinates = Arrays.copyOf(coordinates, (int) capacity * dimension);
    masses = Arrays.copyOf(masses, (int) capacity);
    priorities = Arrays.copyOf(priorities, (int) capacity);
  }

  private void prune() {
    double[] sorted = Arrays.copyOf(priorities, size);
    Arrays.sort(sorted);
    threshold = sorted[size - cap - 1];
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (priorities[i] > threshold) {
        System.arraycopy(coordinates, i * dimension, coordinates, kept * dimension, dimension);
        masses[kept] = masses[i];
        priorities[kept++] = priorities[i];
      }
    }
    size = kept;
  }

  /** Returns the number of atoms seen. */
  long count() {
    return count;
  }

  Measure measure() {
    require(total > 0, "total mass is zero");
    if (size > cap) {
      prune();
    }
    resize(size);
    double[] kept = masses;
    if (size < count) {
      double[] estimates = DoubleStream.of(masses).map(mass -> Math.max(mass, threshold)).toArray();
      double scale = total / DoubleStream.of(estimates).sum();
      kept = DoubleStream.of(estimates).map(mass -> mass * scale).toArray();
    }
    return Measure.on(Support.of(coordinates, dimension), kept);
  }
}
