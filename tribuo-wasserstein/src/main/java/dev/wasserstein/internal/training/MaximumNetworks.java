package dev.wasserstein.internal.training;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.data.GradientLabel;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Table;
import dev.wasserstein.internal.nn.Activation;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Maximum;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Support;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.FMatrixRMaj;

/**
 * The parts of the paper's networks (Section 6.2.1), with {@code count} functions for each output.
 */
public record MaximumNetworks(TrainingSet data, int count) {
  private static final int MAX_TREE_WIDTH = 2048;

  /** max(a, b) = relu(a − b) + relu(b) − relu(−b): the three units' weights on a and b. */
  private static final float[][] SPLIT = {{1, 0, 0}, {-1, 1, -1}};

  private static final float[] JOIN = {1, 1, -1};

  private int outputs() {
    return data.targets().width();
  }

  private Support support() {
    return data.inputs().space().support().orElseThrow();
  }

  public Table random(SplittableRandom random) {
    return new Table(support(), Matrices.normal(support().size(), outputs() * count, 0.1, random));
  }

  /** Returns the tangents at random training examples, in standard units. */
  public Table potentials(int[] rows, SplittableRandom random) {
    int[] chosen = Sampling.subset(rows, count, random);
    List<Link> links = data.fitStandardLinks();
    FMatrixRMaj values = new FMatrixRMaj(support().size(), outputs() * count);
    for (int column = 0; column < values.numCols; column++) {
      int row = chosen[column % count % chosen.length];
      Link link = links.get(column / count);
      GradientLabel label = data.targets().findGradientLabel(row, column / count);
      if (label == null) {
        throw createIllegalArgument("example %d: it carries no potential to start from", row);
      }
      double[] variation = label.firstVariation();
      for (int bin = 0; bin < variation.length; bin++) {
        values.set(bin, column, (float) link.standardize(label.value() + variation[bin]));
      }
    }
    return new Table(support(), values);
  }

  public Network maximum() {
    return new Network(outputs() * count, List.of(new Maximum(outputs(), 0)));
  }

  /** Returns ReLU layers that each halve the values by taking the larger of each pair. */
  public Network tree() {
    Checks.require(
        count > 1 && Integer.bitCount(count) == 1 && outputs() * count <= MAX_TREE_WIDTH,
        "a ReLU tree needs a power of two of test functions, at most %d over all outputs, but has %d for each",
        MAX_TREE_WIDTH,
        count);
    Network network = new Network(outputs() * count, List.of());
    float[] join = {1};
    for (int values = outputs() * count; values > outputs(); values /= 2) {
      FMatrixRMaj weights = new FMatrixRMaj(values * join.length, values / 2 * JOIN.length);
      for (int input = 0; input < weights.numRows; input++) {
        int value = input / join.length;
        for (int unit = 0; unit < JOIN.length; unit++) {
          weights.set(
              input,
              value / 2 * JOIN.length + unit,
              join[input % join.length] * SPLIT[value % 2][unit]);
        }
      }
      network = network.append(Dense.of(weights), Activation.RELU);
      join = JOIN;
    }
    FMatrixRMaj last = new FMatrixRMaj(network.countOutputs(), outputs());
    for (int input = 0; input < last.numRows; input++) {
      last.set(input, input / JOIN.length, JOIN[input % JOIN.length]);
    }
    return network.append(Dense.of(last));
  }
}
