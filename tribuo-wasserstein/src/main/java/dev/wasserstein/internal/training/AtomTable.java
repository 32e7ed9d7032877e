package dev.wasserstein.internal.training;

import dev.wasserstein.internal.compute.SparseMatrix;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.cylinder.PointIndex;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;

/**
 * The training measures' atoms, prepared once so that a step neither copies nor hashes a measure.
 * Small clouds refer to one table of distinct points. A large one keeps its cumulative masses, from
 * which each step draws a fresh sample. Immutable.
 */
public final class AtomTable {
  /** A larger cloud enters each step through a sample of this many atoms. */
  static final int MAX_ATOMS_PER_STEP = 256;

  private final InputSet inputs;
  private final Scaler scaler;
  private final FMatrixRMaj points = new FMatrixRMaj(0, 0);

  /** By row and atom: its row in {@code points}. Empty for a large cloud and for a histogram. */
  private final int[][] pointRows;

  private final Lazy<List<double[]>> cumulativeMasses;

  /** Prepares clouds; for histograms, the scaler plays no part. */
  public AtomTable(InputSet inputs, Scaler scaler) {
    this.inputs = inputs;
    this.scaler = scaler;
    this.pointRows = new int[inputs.size()][0];
    PointIndex index = new PointIndex(points, scaler.dimension());
    for (int row = 0; row < inputs.size() && inputs.layout().countBins() == 0; row++) {
      Parallel.checkInterrupted();
      Support support = inputs.getMeasure(row).support();
      if (support.size() <= MAX_ATOMS_PER_STEP) {
        pointRows[row] =
            IntStream.range(0, support.size())
                .map(atom -> index.findOrAppend(scaler, support, atom))
                .toArray();
      }
    }
    this.cumulativeMasses =
        new Lazy<>(
            () -> Parallel.map(inputs.size(), row -> Measures.cumulative(inputs.getMeasure(row))));
  }

  /**
   * Returns true if all clouds together have few distinct points, as compounds have few elements.
   */
  boolean hasFewPoints() {
    return points.numRows <= MAX_ATOMS_PER_STEP
        && Stream.of(pointRows).allMatch(atoms -> atoms.length > 0);
  }

  /** Draws atoms of one row's measure by their masses. */
  int[] drawAtoms(int row, int count, SplittableRandom random) {
    return DerivativeSample.drawPoints(cumulativeMasses.get().get(row), count, random);
  }

  /**
   * The measures of one step as sparse masses on a common list of points or bins. Not thread-safe.
   */
  final class SparseBatch {
    final SparseMatrix masses = new SparseMatrix();

    /** For clouds, the standardized point of each column. */
    final FMatrixRMaj batchPoints = new FMatrixRMaj(0, 0);

    /** For each entry of the masses, its index in its measure. */
    int[] atoms = {};

    /** For each row of the table of points, its column plus one, or zero. */
    private final int[] columns = new int[points.numRows];

    void load(int[] rows, SplittableRandom random) {
      masses.clear();
      PointIndex index = new PointIndex(batchPoints, scaler.dimension());
      for (int row : rows) {
        Measure measure = inputs.getMeasure(row);
        boolean sampled = inputs.layout().countBins() == 0 && measure.size() > MAX_ATOMS_PER_STEP;
        int[] chosen =
            sampled ? drawAtoms(row, MAX_ATOMS_PER_STEP, random) : Vectors.range(measure.size());
        int entry = masses.startRow(chosen.length);
        atoms =
            atoms.length < masses.values.length
                ? Arrays.copyOf(atoms, masses.values.length)
                : atoms;
        for (int atom : chosen) {
          masses.values[entry] = sampled ? 1f / MAX_ATOMS_PER_STEP : (float) measure.mass(atom);
          if (masses.values[entry] > 0) {
            atoms[entry] = atom;
            masses.columns[entry++] =
                sampled
                    ? index.append(scaler, measure.support(), atom)
                    : pointRows[row].length == 0 ? atom : findColumn(pointRows[row][atom], index);
          }
        }
        masses.endRow(entry);
      }
      for (int row : rows) {
        for (int point : pointRows[row]) {
          columns[point] = 0;
        }
      }
    }

    private int findColumn(int point, PointIndex index) {
      if (columns[point] == 0) {
        columns[point] = 1 + index.append(points, point);
      }
      return columns[point] - 1;
    }
  }
}
