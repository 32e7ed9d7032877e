package dev.wasserstein.internal.layout;

import dev.wasserstein.internal.cylinder.Expression;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts the inputs of one call into blocks, by their sizes alone. */
final class BlockPartition {
  /** Enough rows to amortize the packing of the weights; more would leave the cache. */
  private static final int ROWS = 256;

  /** The most entries of a block's masses, and of all nodes' values together. */
  private static final int MAX_ENTRIES = 1 << 22;

  private static final int MAX_ATOMS = 1 << 12;

  private BlockPartition() {}

  /** Returns the first index of each block, and then the number of inputs. */
  static int[] findStarts(InputSource inputs, List<Expression> expressions) {
    long nodeWidths =
        expressions.stream()
            .flatMap(root -> root.listNodes().stream())
            .mapToLong(Expression::width)
            .sum();
    int functionCount =
        expressions.stream()
            .flatMap(root -> root.listNetworks().stream())
            .mapToInt(network -> network.functions().count())
            .max()
            .orElse(0);
    long entriesPerRow =
        Math.max(inputs.layout().countBins(), Math.max(functionCount / 4, 2 * nodeWidths));
    int maxRows = Math.clamp(MAX_ENTRIES / entriesPerRow, 1, ROWS);
    boolean clouds = inputs.layout().countBins() == 0;
    IntStream.Builder starts = IntStream.builder().add(0);
    long atomCount = 0;
    for (int index = 0, rowCount = 0; index < inputs.size(); index++) {
      atomCount += clouds ? inputs.read(index, inputs::countAtoms) : 0;
      if (++rowCount == maxRows || atomCount >= MAX_ATOMS || index == inputs.size() - 1) {
        starts.add(index + 1);
        rowCount = 0;
        atomCount = 0;
      }
    }
    return starts.build().toArray();
  }
}
