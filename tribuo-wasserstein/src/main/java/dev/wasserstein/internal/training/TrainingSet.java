package dev.wasserstein.internal.training;

import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.internal.util.Vectors;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Inputs with their targets. Every statistic comes from the rows in use. */
public record TrainingSet(InputSet inputs, Targets targets) {
  /** Returns the rows in use. Do not modify. */
  public int[] rows() {
    return inputs.rows();
  }

  /** Returns this set with only some of its rows in use. */
  public TrainingSet selectRows(int[] rows) {
    return new TrainingSet(inputs.selectRows(rows), targets);
  }

  /** Returns {@link InputSet#split}, stratified if the targets are classes. */
  public List<DataSplit> split(int foldCount, SplittableRandom random) {
    return inputs.split(foldCount, targets::findStratum, random);
  }

  /** Returns one output's targets. */
  public DoubleStream streamTargets(int output) {
    return IntStream.of(rows()).mapToDouble(row -> targets.get(row, output));
  }

  /**
   * Returns, for each output, the link under which its targets have mean zero and deviation one.
   */
  public List<Link> fitStandardLinks() {
    return IntStream.range(0, targets.width())
        .mapToObj(output -> Moments.of(rows(), inputs::getWeight, row -> targets.get(row, output)))
        .map(moments -> Link.affine(moments.mean(), moments.scale()))
        .toList();
  }

  /**
   * Returns the standard links, bounded so that no input pushes a prediction further outside the
   * targets' range than that range is long, or below zero if no target is. A linear model is meant
   * to extrapolate, and distances have no upper bound.
   */
  public List<Link> fitBoundedLinks(boolean linear) {
    List<Link> links = fitStandardLinks();
    boolean distances = targets.hasGradientLabels();
    return IntStream.range(0, links.size())
        .mapToObj(output -> {
          DoubleSummaryStatistics range = streamTargets(output).summaryStatistics();
          double margin = linear ? Double.POSITIVE_INFINITY : range.getMax() - range.getMin();
          double floor =
              range.getMin() >= 0 && (!linear || distances || isCensoredAtZero(output))
                  ? 0
                  : Double.NEGATIVE_INFINITY;
          return distances
              ? links.get(output).clamp(floor, Double.POSITIVE_INFINITY)
              : links
                  .get(output)
                  .clamp(Math.max(floor, range.getMin() - margin), range.getMax() + margin);
        })
        .toList();
  }

  /** Returns true if many targets are exactly zero and none is negative. */
  boolean isCensoredAtZero(int output) {
    return streamTargets(output).filter(y -> y == 0).count() > 1 + rows().length / 50
        && streamTargets(output).allMatch(y -> y >= 0);
  }

  /** Returns the rows in a random order in which every prefix has its share of each class. */
  public int[] shuffleRows(SplittableRandom random) {
    int[] rows = Sampling.shuffled(rows(), random);
    int[] strata = IntStream.of(rows).map(targets::findStratum).toArray();
    int[] sizes = new int[Math.max(1, targets.width())];
    int[] ranks = IntStream.of(strata).map(stratum -> sizes[stratum]++).toArray();
    return Vectors.select(
        rows, Sorting.argsort(rows.length, i -> (double) ranks[i] / sizes[strata[i]]));
  }
}
