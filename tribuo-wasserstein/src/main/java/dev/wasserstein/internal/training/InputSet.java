package dev.wasserstein.internal.training;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.Groups;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.cylinder.TestFunctions;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.util.FoldAssignment;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Measure;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.tribuo.Dataset;
import org.tribuo.Example;

/**
 * The checked inputs of a data set, addressed by row: measures, covariates, weights and groups. It
 * knows nothing of their outputs. Immutable.
 */
public final class InputSet {
  /** About that of the leading integrals, beside which covariates enter a head. */
  private static final double COVARIATE_DEVIATION = 2.5;

  /** Totals that were normalized in single precision still differ by this much. */
  private static final double TOTAL_ROUNDING = 1e-6;

  /** Dense copies of more sparse examples than this would multiply the memory. */
  private static final long MAX_CACHED_MASSES = 1 << 24;

  private static final int BLOCK_ROWS = 256;

  private final MeasureSpace space;
  private final Layout layout;
  private final List<? extends Example<?>> examples;
  private final IntFunction<Measure> measures;
  private final List<double[]> covariates;
  private final Groups groups;
  private final int[] rows;
  private final double meanWeight;
  private final Scaler covariateScaler;

  /**
   * Reads a data set in the order of {@link Dataset#getExample}, which shuffling does not change.
   */
  public static InputSet of(MeasureSpace space, Dataset<?> dataset) {
    Layout layout = Layout.of(space);
    layout.checkSource(dataset.getProvenance());
    List<? extends Example<?>> examples = List.copyOf(dataset.getData());
    require(!examples.isEmpty(), "the data set is empty");
    for (int row = 0; row < examples.size(); row++) {
      float weight = examples.get(row).getWeight();
      if (weight < 0 || !Float.isFinite(weight)) {
        throw createIllegalArgument(
            "example %d: its weight is negative or not finite: %s", row, weight);
      }
    }
    Groups groups = Groups.of(space, examples);
    IntFunction<Measure> read = row -> layout.read(examples.get(row));
    boolean caches =
        layout.countBins() > 0
            ? (long) layout.countBins() * examples.size() <= MAX_CACHED_MASSES
            : space.axisTransforms().isEmpty();
    return new InputSet(
        space,
        layout,
        examples,
        caches ? Parallel.map(examples.size(), read)::get : read,
        examples.stream().map(space::covariates).toList(),
        groups,
        IntStream.range(0, examples.size())
            .filter(row -> examples.get(row).getWeight() > 0)
            .toArray());
  }

  private InputSet(
      MeasureSpace space,
      Layout layout,
      List<? extends Example<?>> examples,
      IntFunction<Measure> measures,
      List<double[]> covariates,
      Groups groups,
      int[] rows) {
    this.space = space;
    this.layout = layout;
    this.examples = examples;
    this.measures = measures;
    this.covariates = covariates;
    this.groups = groups;
    this.rows = rows;
    this.meanWeight =
        IntStream.of(rows)
            .mapToDouble(row -> examples.get(row).getWeight())
            .average()
            .orElseThrow(() -> createIllegalArgument("every example has weight zero"));
    this.covariateScaler = fitCovariateScaler(true);
  }

  /** Returns these inputs with only some of their rows in use. Row numbers stay the same. */
  public InputSet selectRows(int[] selected) {
    return new InputSet(space, layout, examples, measures, covariates, groups, selected);
  }

  /**
   * Returns the covariates' scaler.
   *
   * @param ignoresConstants true to give a constant covariate the scale Double.MAX_VALUE, so that
   *     it standardizes to 0
   */
  public Scaler fitCovariateScaler(boolean ignoresConstants) {
    double[] centre = new double[space.covariateCount()];
    double[] scale = new double[centre.length];
    for (int k = 0; k < centre.length; k++) {
      int index = k;
      Moments moments = Moments.of(rows, this::getWeight, row -> covariates.get(row)[index]);
      boolean constant =
          moments.deviation() <= (k == space.covariateNames().size() ? TOTAL_ROUNDING : 0);
      centre[k] = moments.mean();
      scale[k] =
          !constant
              ? moments.deviation() / COVARIATE_DEVIATION
              : ignoresConstants ? Double.MAX_VALUE : 1e-3 * Math.max(1, Math.abs(moments.mean()));
    }
    return Scaler.of(centre, scale);
  }

  public MeasureSpace space() {
    return space;
  }

  public Layout layout() {
    return layout;
  }

  /** Returns the number of examples, which bounds the row numbers. */
  public int size() {
    return examples.size();
  }

  /** Returns the rows in use, all of positive weight. Do not modify. */
  public int[] rows() {
    return rows;
  }

  public Scaler covariateScaler() {
    return covariateScaler;
  }

  /** Returns a number that the rows of one group share. */
  public int getGroup(int row) {
    return groups.findFirstExample(row);
  }

  /** Returns the number of groups among the rows in use. */
  public int countGroups() {
    return (int) IntStream.of(rows).map(this::getGroup).distinct().count();
  }

  public Measure getMeasure(int row) {
    return measures.apply(row);
  }

  public List<Measure> getMeasures(int[] selected) {
    return IntStream.of(selected).mapToObj(measures).toList();
  }

  public Input getInput(int row) {
    return new Input(getMeasure(row), covariates.get(row));
  }

  /** Returns the example's weight, scaled so that the mean is one. */
  public double getWeight(int row) {
    return examples.get(row).getWeight() / meanWeight;
  }

  /** Returns the inputs of a head, given the integrals of some rows. */
  public FMatrixRMaj appendCovariates(FMatrixRMaj integrals, int[] selected) {
    return covariateScaler.appendCovariates(integrals, i -> covariates.get(selected[i]));
  }

  /** Returns an expression's values at some rows, computed on all cores. */
  public DMatrixRMaj evaluate(Expression expression, int[] selected) {
    DMatrixRMaj values = new DMatrixRMaj(selected.length, expression.width());
    InputSource source =
        new InputSource.OfExamples(
            space, layout, IntStream.of(selected).mapToObj(examples::get).toList(), "example");
    source.forEachBlock(
        List.of(expression),
        (from, results) -> CommonOps_DDRM.insert(results.getFirst(), values, from, 0));
    return values;
  }

  /** Returns the integrals of test functions at some rows, computed on all cores. */
  public FMatrixRMaj integrate(TestFunctions functions, int[] selected) {
    FMatrixRMaj integrals = new FMatrixRMaj(selected.length, functions.count());
    Parallel.forBlocks(
        selected.length,
        BLOCK_ROWS,
        (from, to) ->
            Matrices.copyRows(
                functions.integrate(getMeasures(Arrays.copyOfRange(selected, from, to))),
                integrals,
                from));
    return integrals;
  }

  /**
   * Splits whole groups into at most {@code foldCount} parts, and returns each part against the
   * rest.
   */
  public List<DataSplit> split(
      int foldCount, IntUnaryOperator stratumOfRow, SplittableRandom random) {
    int count = Math.min(foldCount, countGroups());
    require(
        count >= 2,
        "training needs at least two distinct measures or groups of positive weight, to hold one out");
    int[] folds =
        FoldAssignment.assign(
            IntStream.of(rows).map(this::getGroup).toArray(),
            i -> stratumOfRow.applyAsInt(rows[i]),
            count,
            random.nextLong());
    IntFunction<DataSplit> createSplit =
        fold ->
            new DataSplit(
                IntStream.range(0, rows.length)
                    .filter(i -> folds[i] != fold)
                    .map(i -> rows[i])
                    .toArray(),
                IntStream.range(0, rows.length)
                    .filter(i -> folds[i] == fold)
                    .map(i -> rows[i])
                    .toArray());
    // A view, because most callers take one of many folds.
    return new AbstractList<>() {
      @Override
      public DataSplit get(int fold) {
        return createSplit.apply(Objects.checkIndex(fold, count));
      }

      @Override
      public int size() {
        return count;
      }
    };
  }

  /** Holds out a given number of random groups. */
  public DataSplit holdOutGroups(int count, SplittableRandom random) {
    Set<Integer> heldOut =
        IntStream.of(
                Sampling.subset(
                    IntStream.of(rows).map(this::getGroup).distinct().toArray(), count, random))
            .boxed()
            .collect(Collectors.toSet());
    return new DataSplit(
        IntStream.of(rows).filter(row -> !heldOut.contains(getGroup(row))).toArray(),
        IntStream.of(rows).filter(row -> heldOut.contains(getGroup(row))).toArray());
  }
}
