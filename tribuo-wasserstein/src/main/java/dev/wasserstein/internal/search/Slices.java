package dev.wasserstein.internal.search;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.geometry.Points;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Ranking;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;

/**
 * Orthonormal frames of directions, and a measure's sketch along them: the mean of each of a few
 * quantile blocks of each projection. By Jensen's inequality two sketches bound the distance
 * between the projections from below, and by Minkowski's inequality the squares of these bounds
 * over one frame add up to at most W<sub>p</sub>². Immutable.
 */
final class Slices {
  private static final int MAX_ROTATED_DIMENSION = 4;
  private static final int FRAME_COUNT = 4;
  private static final int MAX_BLOCKS = 16;
  private static final int TARGET_SKETCH_WIDTH = 256;

  final int frameCount;
  final int dimension;
  final int blockCount;

  /** The unit of length of the sketches, which keeps them within the range of floats. */
  final double scale;

  private final double[] centre;
  private final Support shared;
  private final Lazy<List<Projection>> sharedProjections;

  /** Points along one direction: their positions, their ascending order, and each one's rank. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Projection(double[] positions, int[] order, int[] ranks) {}

  /** Centres the frames on a support, whose points are then sorted once for all measures on it. */
  Slices(Support shared) {
    this.shared = shared;
    this.dimension = shared.dimension();
    this.frameCount = dimension > 1 && dimension <= MAX_ROTATED_DIMENSION ? FRAME_COUNT : 1;
    this.blockCount = Math.clamp(TARGET_SKETCH_WIDTH / (frameCount * dimension), 1, MAX_BLOCKS);
    this.centre = shared.point(shared.size() / 2);
    double radius =
        IntStream.range(0, shared.size())
            .mapToDouble(i -> Measures.distance(shared.point(i), centre))
            .max()
            .orElseThrow();
    this.scale = radius > 0 && Double.isFinite(radius) ? radius : 1;
    this.sharedProjections = new Lazy<>(() -> project(Points.of(shared)));
  }

  /**
   * Returns the number of values in a sketch. The last is the largest absolute position of an atom.
   */
  int countValues() {
    return frameCount * dimension * blockCount + 1;
  }

  /**
   * Takes ownership of the points. Each frame is the previous one after a rotation of each pair of
   * adjacent axes.
   */
  private List<Projection> project(Points points) {
    double[][] axes = points.axes;
    for (int axis = 0; axis < dimension; axis++) {
      for (int i = 0; i < points.size(); i++) {
        axes[axis][i] = (axes[axis][i] - centre[axis]) / scale;
      }
    }
    double cosine = Math.cos(Math.PI / 2 / frameCount);
    double sine = Math.sin(Math.PI / 2 / frameCount);
    List<Projection> projections = new ArrayList<>();
    for (int frame = 0; frame < frameCount; frame++) {
      for (int axis = 1; axis < dimension && frame > 0; axis++) {
        double[] first = axes[axis - 1];
        double[] second = axes[axis];
        axes[axis - 1] = MathArrays.scale(cosine, first);
        axes[axis] = MathArrays.scale(cosine, second);
        Vectors.addScaled(axes[axis - 1], sine, second);
        Vectors.addScaled(axes[axis], -sine, first);
      }
      for (double[] positions : axes) {
        projections.add(sortPositions(positions));
      }
    }
    return projections;
  }

  /**
   * Sorts by single-precision keys, which moves a quantile by less than the sketch's own rounding.
   */
  private static Projection sortPositions(double[] positions) {
    long[] entries = new long[positions.length];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = Ranking.entry(positions[i], i);
    }
    Arrays.sort(entries);
    int[] order = new int[entries.length];
    int[] ranks = new int[entries.length];
    for (int rank = 0; rank < entries.length; rank++) {
      order[rank] = Ranking.index(entries[rank]);
      ranks[order[rank]] = rank;
    }
    return new Projection(positions, order, ranks);
  }

  @SuppressWarnings("ReferenceEquality")
  float[] computeSketch(SparseMeasure measure) {
    boolean isShared = measure.support == shared;
    List<Projection> projections = isShared ? sharedProjections.get() : project(measure.toPoints());
    int[] points = isShared ? measure.indices : Vectors.range(measure.size());
    double[] masses = new double[projections.getFirst().order.length];
    Vectors.scatter(measure.computeMasses(), points, masses);
    float[] sketch = new float[countValues()];
    long[] occupiedRanks = new long[Math.ceilDiv(masses.length, Long.SIZE)];
    for (int direction = 0; direction < projections.size(); direction++) {
      Projection projection = projections.get(direction);
      Arrays.fill(occupiedRanks, 0);
      for (int point : points) {
        occupiedRanks[projection.ranks[point] >>> 6] |= 1L << projection.ranks[point];
      }
      writeBlockMeans(projection, occupiedRanks, masses, sketch, direction * blockCount);
    }
    return sketch;
  }

  private void writeBlockMeans(
      Projection projection, long[] occupiedRanks, double[] masses, float[] sketch, int offset) {
    int block = 0;
    double capacity = 1;
    double sum = 0;
    double radius = 0;
    for (int word = 0; word < occupiedRanks.length; word++) {
      for (long bits = occupiedRanks[word]; bits != 0; bits &= bits - 1) {
        int point = projection.order[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
        double position = projection.positions[point];
        double mass = masses[point] * blockCount;
        while (mass > capacity && block < blockCount - 1) {
          sketch[offset + block++] = (float) (sum + capacity * position);
          mass -= capacity;
          capacity = 1;
          sum = 0;
        }
        sum += mass * position;
        capacity -= mass;
        radius = Math.max(radius, Math.abs(position));
      }
    }
    sketch[offset + block] = (float) sum;
    sketch[sketch.length - 1] = Math.max(sketch[sketch.length - 1], (float) radius);
  }
}
