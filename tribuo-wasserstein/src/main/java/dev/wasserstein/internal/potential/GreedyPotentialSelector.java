package dev.wasserstein.internal.potential;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.cylinder.TestFunctions;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Progress;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Measure;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * Chooses potentials one by one, each to raise the bound the most on a sample of measures, relative
 * to their costs. That objective is submodular, so each choice needs only a few fresh candidates
 * (Mirzasoleiman et al., arXiv 1409.7938), and no table of all pairs is kept.
 */
public final class GreedyPotentialSelector {
  private static final int CANDIDATES_PER_CHOICE = 64;
  private static final int CANDIDATES_PER_ROUND = 512;

  /**
   * Multiplications for the whole choice, a few seconds' worth, which sets the number of evaluation
   * measures.
   */
  private static final double WORK = 8e11;

  private static final int MEASURES_PER_BLOCK = 256;

  private final Potentials potentials;
  private final int output;
  private final int count;
  private final int[] evaluationRows;
  private final List<Measure> evaluationMeasures;
  private final float[] weights;

  /** Each measure's best bound so far, times its weight. */
  private final float[] bounds;

  public GreedyPotentialSelector(
      TrainingSet data, Potentials potentials, int output, int count, SplittableRandom random) {
    double affordable = WORK / poolSize(count) / potentials.workPerIntegral();
    int[] rows = Sampling.subset(data.rows(), (long) Math.clamp(affordable, 256, 1 << 14), random);
    this.potentials = potentials;
    this.output = output;
    this.count = count;
    this.evaluationRows = rows;
    this.evaluationMeasures = data.inputs().getMeasures(rows);
    this.weights = new float[rows.length];
    this.bounds = new float[rows.length];
    for (int measure = 0; measure < rows.length; measure++) {
      weights[measure] =
          (float)
              (data.inputs().getWeight(rows[measure])
                  / Math.max(1e-3, potentials.scaledCost(rows[measure], output)));
    }
  }

  public static long poolSize(int count) {
    return (long) CANDIDATES_PER_CHOICE * count;
  }

  /** A potential's weighted bound at each measure, and at least what choosing it would gain. */
  private static final class Candidate {
    final int row;
    final float[] scores;
    double gain = Double.POSITIVE_INFINITY;

    Candidate(int row, int evaluationMeasures) {
      this.row = row;
      this.scores = new float[evaluationMeasures];
    }
  }

  /** Returns the chosen rows of the pool, in the order of their choice. */
  public int[] from(int[] pool, ProgressListener listener) {
    Deque<Integer> waiting = new ArrayDeque<>(IntStream.of(pool).boxed().toList());
    PriorityQueue<Candidate> held =
        new PriorityQueue<>(Comparator.comparingDouble(candidate -> -candidate.gain));
    // A small pool is seen about four times; more rounds would change little.
    int perChoice = (int) Math.min(CANDIDATES_PER_CHOICE, 4L * pool.length / count);
    Progress progress = new Progress(listener, "choosing potentials", count);
    int[] chosen = new int[count];
    for (int done = 0; done < count; ) {
      int fresh = Math.min(CANDIDATES_PER_ROUND, waiting.size());
      held.addAll(scored(IntStream.generate(waiting::remove).limit(fresh).toArray()));
      int end =
          Math.min(
              count, done + Math.max(1, Math.min(CANDIDATES_PER_ROUND, held.size()) / perChoice));
      for (; done < end; done++) {
        Candidate best = removeBest(held);
        chosen[done] = best.row;
        for (int measure = 0; measure < bounds.length; measure++) {
          bounds[measure] = Math.max(bounds[measure], best.scores[measure]);
        }
        progress.step();
      }
      // The runners-up stay for the next round, which costs no integrals.
      List<Candidate> ranked = Stream.generate(held::remove).limit(held.size()).toList();
      ranked.stream().limit(CANDIDATES_PER_ROUND).forEach(held::add);
      ranked.stream().skip(CANDIDATES_PER_ROUND).forEach(candidate -> waiting.add(candidate.row));
    }
    return chosen;
  }

  private List<Candidate> scored(int[] rows) {
    if (rows.length == 0) {
      return List.of();
    }
    TestFunctions functions = potentials.functions(output, rows);
    List<Candidate> candidates =
        IntStream.of(rows).mapToObj(row -> new Candidate(row, evaluationMeasures.size())).toList();
    Parallel.forBlocks(
        evaluationMeasures.size(),
        MEASURES_PER_BLOCK,
        (from, to) -> {
          FMatrixRMaj integrals = functions.integrate(evaluationMeasures.subList(from, to));
          for (int index = 0; index < rows.length; index++) {
            float[] scores = candidates.get(index).scores;
            for (int measure = from; measure < to; measure++) {
              // A potential is exact at its own measure, which says nothing of new ones.
              scores[measure] =
                  evaluationRows[measure] == rows[index]
                      ? 0
                      : weights[measure] * integrals.unsafe_get(measure - from, index);
            }
          }
        });
    return candidates;
  }

  /** Gains only fall, so an old gain bounds the new one, and most are never recomputed. */
  private Candidate removeBest(PriorityQueue<Candidate> held) {
    while (true) {
      Candidate top = held.remove();
      top.gain = gain(top.scores);
      if (held.isEmpty() || top.gain >= held.element().gain) {
        return top;
      }
      held.add(top);
    }
  }

  private double gain(float[] scores) {
    double gain = 0;
    for (int measure = 0; measure < bounds.length; measure++) {
      if (scores[measure] > bounds[measure]) {
        gain += scores[measure] - bounds[measure];
      }
    }
    return gain;
  }
}
