package dev.wasserstein.internal.kernel;

import dev.wasserstein.internal.basis.HistogramBasis;
import dev.wasserstein.internal.basis.Subspace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.CylinderNetwork;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.cylinder.Table;
import dev.wasserstein.internal.cylinder.Unary;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Support;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_FDRM;

/** The families of features of a histogram, among which a kernel's is chosen. */
final class HistogramFeatures {
  /** With more bins than this, a sample's masses are not held in memory. */
  static final int MAX_DENSE_BINS = 4096;

  private static final int MAX_CUT_POINTS = 256;
  private static final int MAX_COMPONENTS = 32;
  private static final Subspace.Cut SMOOTH_INTEGRALS = new Subspace.Cut(96, 0, 1);

  /** Added under each root, as a share of an even mass, so that slopes are finite at zero. */
  private static final double ROOT_OFFSET = 1e-3;

  private HistogramFeatures() {}

  /**
   * Returns the families at some rows.
   *
   * @param isDoublePrecision true to leave out features that are computed in single precision
   */
  static List<Features> list(
      TrainingSet data, int[] rows, boolean isDoublePrecision, SplittableRandom random) {
    Support support = data.inputs().space().support().orElseThrow();
    List<Features> families = new ArrayList<>();
    if (support.size() > MAX_DENSE_BINS
        || support.dimension() > 1
        || data.targets().hasGradientLabels()) {
      families.add(integrateSmoothFunctions(data, rows, isDoublePrecision, random));
    }
    if (support.size() > MAX_DENSE_BINS) {
      return families;
    }
    Features masses = readMasses(data.inputs(), rows);
    families.add(masses.standardize());
    families.add(takeRoots(masses));
    addComponents(families, masses);
    if (support.dimension() == 1) {
      Features cumulative = accumulate(masses, support);
      double offset = ROOT_OFFSET / support.size();
      families.add(cumulative);
      families.add(
          cumulative
              .map(below ->
                  below
                      .apply(Binary.ADD, offset)
                      .apply(Unary.SQRT)
                      .apply(
                          Binary.SUBTRACT,
                          below
                              .apply(Binary.MULTIPLY, -1)
                              .apply(Binary.ADD, 1 + offset)
                              .apply(Unary.SQRT)))
              .rename("cumulative masses with stretched tails")
              .standardize());
      Features shape =
          masses.map(HistogramFeatures::removeBaseline).rename("standard normal variate");
      families.add(shape.standardize());
      addComponents(families, shape);
    }
    return families;
  }

  static Features readMasses(InputSet inputs, int[] rows) {
    return Features.evaluate(
        "masses", Expression.of(new Leaf.Masses(inputs.layout().countBins())), inputs, rows);
  }

  /** Returns the features whose Euclidean distance is the Hellinger distance. */
  static Features takeRoots(Features masses) {
    return masses
        .map(each -> each.apply(Binary.ADD, ROOT_OFFSET / masses.width()).apply(Unary.SQRT))
        .rename("roots of masses");
  }

  static Features integrateSmoothFunctions(
      TrainingSet data, int[] rows, boolean isDoublePrecision, SplittableRandom random) {
    InputSet inputs = data.inputs();
    Table table = HistogramBasis.fit(data, SMOOTH_INTEGRALS, 0, random).table();
    int width = table.count() + inputs.space().covariateCount();
    FMatrixRMaj selection = CommonOps_FDRM.identity(width, table.count());
    Expression integrals =
        isDoublePrecision
            ? Expression.of(new Leaf.Masses(table.countBins()))
                .multiply(Matrices.widen(table.values()))
            : new CylinderNetwork(
                    table,
                    inputs.covariateScaler(),
                    Network.identity(width)
                        .append(new Dense(selection, new FMatrixRMaj(1, table.count()))))
                .toExpression();
    return Features.evaluate("smooth integrals", integrals, inputs, rows);
  }

  private static void addComponents(List<Features> families, Features source) {
    Features components = source.project(MAX_COMPONENTS);
    for (int count = 8; count <= 16 && count < 2 * components.width(); count *= 2) {
      families.add(
          components
              .truncate(count)
              .standardize()
              .rename(count + " whitened components of " + source.name()));
    }
    families.add(components.halfWhiten().rename("half-whitened components of " + source.name()));
  }

  /** Returns the distribution function at evenly spaced bins. */
  private static Features accumulate(Features masses, Support line) {
    int[] order = Sorting.argsort(line.size(), bin -> line.coordinate(bin, 0));
    int count = Math.clamp(line.size() - 1, 1, MAX_CUT_POINTS);
    DMatrixRMaj steps = new DMatrixRMaj(line.size(), count);
    for (int cut = 0; cut < count; cut++) {
      for (int rank = 0; rank < (cut + 1) * line.size() / (count + 1); rank++) {
        steps.set(order[rank], cut, 1);
      }
    }
    return masses.map(each -> each.multiply(steps)).rename("cumulative masses");
  }

  /** Subtracts a spectrum's mean and divides by its deviation (Barnes, Dhanoa and Lister, 1989). */
  private static Expression removeBaseline(Expression masses) {
    Expression offsets = masses.apply(Binary.MULTIPLY, masses.width()).apply(Binary.SUBTRACT, 1);
    return offsets.apply(
        Binary.DIVIDE,
        offsets
            .apply(Unary.SQUARE)
            .sumColumns(1.0 / masses.width())
            .apply(Binary.ADD, 1e-8)
            .apply(Unary.SQRT));
  }
}
