package dev.wasserstein.internal.search;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The {@link Slices} sketches of many measures, in chunks whose loops over items vectorize.
 * Immutable.
 */
final class SketchTable {
  private static final int CHUNK_SIZE = 512;

  /** Covers the rounding of the float sums, relative to a bound. */
  private static final double RELATIVE_ERROR = 1e-4;

  /** Covers the rounding of a sketch along one direction, relative to its radius. */
  private static final double RADIUS_ERROR = 1e-6;

  /** Covers squares that underflow in single precision. */
  private static final double UNDERFLOW_ERROR = 1e-18;

  private final Slices slices;

  /** By chunk, value and item. */
  private final List<float[][]> chunks;

  private final int itemCount;

  SketchTable(Slices slices) {
    this(slices, List.of(), 0);
  }

  private SketchTable(Slices slices, List<float[][]> chunks, int itemCount) {
    this.slices = slices;
    this.chunks = chunks;
    this.itemCount = itemCount;
  }

  /**
   * Returns the table of {@code items}, which start with those of this table. Full chunks are
   * shared.
   */
  SketchTable extendTo(List<SparseMeasure> items, ProgressListener listener) {
    int keptCount = itemCount / CHUNK_SIZE;
    int addedCount = Math.ceilDiv(items.size(), CHUNK_SIZE) - keptCount;
    Progress progress = new Progress(listener, "indexing", addedCount);
    List<float[][]> extended = new ArrayList<>(chunks.subList(0, keptCount));
    extended.addAll(
        Parallel.map(
            addedCount,
            chunk -> {
              int first = (keptCount + chunk) * CHUNK_SIZE;
              float[][] values =
                  new float[slices.countValues()][Math.min(CHUNK_SIZE, items.size() - first)];
              for (int item = 0; item < values[0].length; item++) {
                Parallel.checkInterrupted();
                float[] sketch = slices.computeSketch(items.get(first + item));
                for (int value = 0; value < sketch.length; value++) {
                  values[value][item] = sketch[value];
                }
              }
              progress.step();
              return values;
            }));
    return new SketchTable(slices, List.copyOf(extended), items.size());
  }

  /**
   * Returns a lower bound on each item's distance to the query: on W₂ from order 2 on, and
   * otherwise on W₁.
   */
  double[] computeBounds(SparseMeasure query, double order) {
    float[] sketch = slices.computeSketch(query);
    boolean isQuadratic = order >= 2;
    double factor =
        (1 - RELATIVE_ERROR) / (isQuadratic ? Math.sqrt(slices.blockCount) : slices.blockCount);
    double radiusError = RADIUS_ERROR * Math.sqrt(slices.dimension);
    double[] bounds = new double[itemCount];
    int next = 0;
    for (float[][] chunk : chunks) {
      float[] squares = computeMaxSquares(chunk, sketch, isQuadratic);
      float[] radii = chunk[sketch.length - 1];
      for (int item = 0; item < squares.length; item++) {
        double bound =
            factor * Math.sqrt(squares[item])
                - radiusError * (radii[item] + sketch[sketch.length - 1])
                - UNDERFLOW_ERROR;
        bounds[next++] = bound > 0 && Double.isFinite(bound) ? slices.scale * bound : 0;
      }
    }
    return bounds;
  }

  private float[] computeMaxSquares(float[][] chunk, float[] sketch, boolean isQuadratic) {
    float[] maxima = new float[chunk[0].length];
    float[] squares = new float[maxima.length];
    float[] sums = new float[maxima.length];
    for (int frame = 0, value = 0; frame < slices.frameCount; frame++) {
      Arrays.fill(squares, 0);
      for (int axis = 0; axis < slices.dimension; axis++) {
        for (int block = 0; block < slices.blockCount; block++, value++) {
          if (isQuadratic) {
            addSquares(squares, chunk[value], sketch[value]);
          } else {
            addMagnitudes(sums, chunk[value], sketch[value]);
          }
        }
        addSquares(squares, sums, 0);
        Arrays.fill(sums, 0);
      }
      for (int item = 0; item < maxima.length; item++) {
        maxima[item] = Math.max(maxima[item], squares[item]);
      }
    }
    return maxima;
  }

  private static void addSquares(float[] sums, float[] values, float centre) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += (values[i] - centre) * (values[i] - centre);
    }
  }

  private static void addMagnitudes(float[] sums, float[] values, float centre) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += Math.abs(values[i] - centre);
    }
  }
}
