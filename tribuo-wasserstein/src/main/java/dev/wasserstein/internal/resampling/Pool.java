package dev.wasserstein.internal.resampling;

import dev.wasserstein.internal.compute.Gemm;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.sobolev.AtomPartition;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * The observations of two samples together. An observation is a point or a whole measure, and a
 * resample is a weight for each observation.
 */
public sealed interface Pool {
  /** Returns the number of observations. */
  int size();

  /** Returns a mixture of all observations, which gives mass to every atom that is in use. */
  Measure atoms();

  /** Returns the sets of atoms whose masses always change together. */
  AtomPartition groups();

  /** Turns rows of weights for the observations into rows of weights for the groups. */
  DMatrixRMaj groupWeights(DMatrixRMaj weights);

  /** Returns the mixture of the observations with the given weights. */
  default Measure mix(double[] weights) {
    DMatrixRMaj row = groupWeights(DMatrixRMaj.wrap(1, weights.length, weights));
    return Measure.on(atoms().support(), groups().spread(row.data));
  }

  /** Returns the pool in which each atom is an observation. */
  static Pool ofPoints(Measure atoms) {
    return new Clouds(atoms, AtomPartition.singletons(atoms.size()));
  }

  /** Returns the pool in which each measure is an observation. */
  static Pool ofMeasures(List<Measure> measures, long seed) {
    Measure first = measures.get(0);
    if (measures.stream().allMatch(mu -> mu.support().equals(first.support()))) {
      double[] total = new double[first.size()];
      measures.forEach(mu -> Arrays.setAll(total, i -> total[i] + mu.mass(i)));
      return new Histograms(
          Measure.on(first.support(), total), AtomPartition.singletons(total.length), measures);
    }
    // One rule thins every cloud, whichever sample it is in, so a permutation test keeps its level.
    int most = Math.max(Clouds.MIN_DRAWS, Clouds.POOLED_ATOMS / measures.size());
    SplittableRandom random = new SplittableRandom(seed).split();
    List<Measure> clouds =
        measures.stream().map(mu -> thinned(mu.occupied(), most, random)).toList();
    return new Clouds(Measures.pooled(clouds), AtomPartition.byMeasure(clouds));
  }

  private static Measure thinned(Measure mu, int draws, SplittableRandom random) {
    return mu.size() <= draws
        ? mu
        : Measure.on(mu.support(), Split.drawn(draws, Measures.cumulative(mu), random)).occupied();
  }

  /** Observations with atoms of their own: each observation is one group. */
  record Clouds(Measure atoms, AtomPartition groups) implements Pool {
    /** The kernel takes time quadratic in this number. */
    private static final int POOLED_ATOMS = 20_000;

    private static final int MIN_DRAWS = 16;

    @Override
    public int size() {
      return groups.size();
    }

    @Override
    public DMatrixRMaj groupWeights(DMatrixRMaj weights) {
      return weights;
    }
  }

  /** Observations on one support: each bin is one group, however many observations there are. */
  record Histograms(Measure atoms, AtomPartition groups, List<Measure> observations)
      implements Pool {
    private static final int ROWS_AT_ONCE = 256;

    @Override
    public int size() {
      return observations.size();
    }

    @Override
    public DMatrixRMaj groupWeights(DMatrixRMaj weights) {
      DMatrixRMaj masses = new DMatrixRMaj(weights.numRows, atoms.size());
      for (int from = 0; from < size(); from += ROWS_AT_ONCE) {
        int to = Math.min(from + ROWS_AT_ONCE, size());
        double[][] rows =
            observations.subList(from, to).stream().map(Measure::masses).toArray(double[][]::new);
        DMatrixRMaj part = CommonOps_DDRM.extract(weights, 0, weights.numRows, from, to);
        Gemm.NN.accumulate(part, new DMatrixRMaj(rows), masses);
      }
      return masses;
    }
  }
}
