package dev.wasserstein.data;

import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.FoldAssignment;
import dev.wasserstein.internal.util.Parallel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.tribuo.Example;

/**
 * The examples that a split must keep together: copies of one input, as bagging makes them,
 * replicates with the same id ({@link Example#NAME}), and examples with the same {@link #KEY} in
 * their metadata, such as repeats from one patient. Every split inside the trainers goes through
 * this class. Immutable.
 */
public final class Groups {
  /** The metadata key of an example's group. Values are compared as text. */
  public static final String KEY = "wasserstein.group";

  /** For each example, the index of the first example in its group. */
  private final int[] leaders;

  private Groups(int[] leaders) {
    this.leaders = leaders;
  }

  /** Groups the examples, and checks that each is a measure of the space. */
  public static Groups of(MeasureSpace space, List<? extends Example<?>> examples) {
    List<Long> fingerprints =
        Parallel.map(
            examples.size(),
            i -> Checks.at("example", i, () -> MeasureCodec.fingerprint(space, examples.get(i))));
    return of(examples, fingerprints::get);
  }

  /** Groups the examples by their ids and group names alone. */
  static Groups ofMetadata(List<? extends Example<?>> examples) {
    return of(examples, index -> index);
  }

  private static Groups of(List<? extends Example<?>> examples, IntFunction<Object> contentKey) {
    int[] leaders = IntStream.range(0, examples.size()).toArray();
    Map<Object, Integer> firstSeen = new HashMap<>();
    for (int i = 0; i < leaders.length; i++) {
      int index = i;
      join(leaders, index, firstSeen.computeIfAbsent(contentKey.apply(i), _ -> index));
      for (String key : List.of(KEY, Example.NAME)) {
        examples
            .get(i)
            .getMetadataValue(key)
            .ifPresent(value ->
                join(
                    leaders,
                    index,
                    firstSeen.computeIfAbsent(List.of(key, value.toString()), _ -> index)));
      }
    }
    Arrays.setAll(leaders, i -> leaders[leaders[i]]);
    return new Groups(leaders);
  }

  private static void join(int[] leaders, int first, int second) {
    int one = root(leaders, first);
    int other = root(leaders, second);
    leaders[Math.max(one, other)] = Math.min(one, other);
  }

  private static int root(int[] leaders, int index) {
    int root = index;
    while (leaders[root] != root) {
      leaders[root] = leaders[leaders[root]];
      root = leaders[root];
    }
    return root;
  }

  /** Returns the number of groups. */
  public int count() {
    return firstExamples().length;
  }

  /** Returns the index of the first example in the group of the example at {@code index}. */
  public int findFirstExample(int index) {
    return leaders[index];
  }

  /** Returns true if the examples at the two indices must stay together. */
  public boolean together(int first, int second) {
    return leaders[first] == leaders[second];
  }

  /**
   * Deals whole groups at random into folds with equally many groups, up to one.
   *
   * @return each example's fold, from zero
   * @throws IllegalArgumentException if there are fewer groups than folds
   */
  public int[] folds(int folds, long seed) {
    return FoldAssignment.assign(leaders, _ -> 0, folds, seed);
  }

  private int[] firstExamples() {
    return IntStream.range(0, leaders.length).filter(i -> leaders[i] == i).toArray();
  }
}
