package dev.wasserstein.search;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.util.Pair;
import dev.wasserstein.Threads;
import dev.wasserstein.internal.protos.WassersteinDistanceProto;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.io.Serial;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.tribuo.math.distance.Distance;
import org.tribuo.math.la.SGDVector;
import org.tribuo.math.neighbour.NeighboursQuery;
import org.tribuo.math.neighbour.NeighboursQueryFactory;
import org.tribuo.math.protos.NeighbourFactoryProto;

/**
 * Answers the neighbour queries of Tribuo's k-NN and HDBSCAN exactly, with a {@link
 * WassersteinIndex}. Immutable and thread-safe.
 *
 * <pre>{@code
 * new HdbscanTrainer(5, 5, new WassersteinQueryFactory(new WassersteinDistance(space, 2)));
 * }</pre>
 */
public final class WassersteinQueryFactory implements NeighboursQueryFactory {
  @Serial private static final long serialVersionUID = 1L;
  private static final int VERSION = 0;

  @Config(mandatory = true, description = "The distance between histograms.")
  private WassersteinDistance distance;

  @Config(description = "The number of threads for a batch of queries; 0 means one for each core.")
  private int threadCount;

  /** For OLCUT, which sets the fields and then calls {@link #postConfig}. */
  @SuppressWarnings("NullAway.Init")
  private WassersteinQueryFactory() {}

  /** Creates a factory whose batches of queries run on all cores. */
  public WassersteinQueryFactory(WassersteinDistance distance) {
    this(distance, 0);
  }

  /**
   * Creates a factory whose batches of queries run on {@code threadCount} threads; 0 means one for
   * each core.
   */
  public WassersteinQueryFactory(WassersteinDistance distance, int threadCount) {
    this.distance = Objects.requireNonNull(distance);
    this.threadCount = threadCount;
    postConfig();
  }

  @Override
  public void postConfig() {
    Checks.atLeast("threadCount", threadCount, 0);
  }

  @Override
  public NeighboursQuery createNeighboursQuery(SGDVector[] data) {
    return new IndexQuery(
        Threads.limit(
            getNumThreads(), () -> WassersteinIndex.build(viewAsMeasures(data), distance.order())),
        data.clone());
  }

  /** Converts on demand, so that sparse vectors are never all dense at once. */
  private List<Measure> viewAsMeasures(SGDVector[] vectors) {
    return new AbstractList<>() {
      @Override
      public int size() {
        return vectors.length;
      }

      @Override
      public Measure get(int index) {
        return Checks.at("vector", index, () -> distance.toMeasure(vectors[index]));
      }
    };
  }

  @Override
  public Distance getDistance() {
    return distance;
  }

  @Override
  public int getNumThreads() {
    return threadCount > 0 ? threadCount : Threads.limit();
  }

  @Override
  public NeighbourFactoryProto serialize() {
    return NeighbourFactoryProto.newBuilder()
        .setVersion(VERSION)
        .setClassName(getClass().getName())
        .setSerializedData(
            Any.pack(distance.toProto().toBuilder().setThreadCount(threadCount).build()))
        .build();
  }

  /** Reads the saved form; Tribuo calls this. */
  public static WassersteinQueryFactory deserializeFromProto(
      int version, String className, Any message) throws InvalidProtocolBufferException {
    return new WassersteinQueryFactory(
        WassersteinDistance.deserializeFromProto(version, className, message),
        message.unpack(WassersteinDistanceProto.class).getThreadCount());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WassersteinQueryFactory that
        && distance.equals(that.distance)
        && threadCount == that.threadCount;
  }

  @Override
  public int hashCode() {
    return 31 * distance.hashCode() + threadCount;
  }

  private final class IndexQuery implements NeighboursQuery {
    private final WassersteinIndex index;
    private final SGDVector[] data;

    IndexQuery(WassersteinIndex index, SGDVector[] data) {
      this.index = index;
      this.data = data;
    }

    @Override
    public List<Pair<Integer, Double>> query(SGDVector point, int k) {
      return index.search(distance.toMeasure(point), k).stream()
          .map(neighbour -> new Pair<>(neighbour.index(), neighbour.distance()))
          .toList();
    }

    @Override
    public List<List<Pair<Integer, Double>>> query(SGDVector[] points, int k) {
      return Threads.limit(
          getNumThreads(),
          () ->
              Parallel.map(points.length, i -> Checks.at("vector", i, () -> query(points[i], k))));
    }

    /** As in Tribuo's own queries, each point is among its own neighbours. */
    @Override
    public List<List<Pair<Integer, Double>>> queryAll(int k) {
      return query(data, k);
    }
  }
}
