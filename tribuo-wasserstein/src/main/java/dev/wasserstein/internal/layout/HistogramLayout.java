package dev.wasserstein.internal.layout;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.InputBlock;
import dev.wasserstein.measure.AxisTransform;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.tribuo.Example;
import org.tribuo.Feature;
import org.tribuo.FeatureMap;
import org.tribuo.Output;
import org.tribuo.impl.ArrayExample;

/** A histogram as one feature for each bin that has mass. */
public final class HistogramLayout implements Layout {
  private static final int MAX_BINS = 1 << 20;

  /** Totals between this and its reciprocal lose nothing that matters as floats. */
  private static final double MAX_FLOAT_TOTAL = 1e15;

  private final Support raw;
  private final Support support;
  private final Covariates covariates;
  private final Columns plain;
  private final Columns suffixed;

  /** Empty where features have names of their own; otherwise see {@link ShapeCheck}. */
  private final Map<String, Object> metadata;

  /** With no {@code columns}, features are named by index as Tribuo's IDX source names them. */
  HistogramLayout(
      Support support,
      List<String> columns,
      List<AxisTransform> transforms,
      Covariates covariates) {
    checkSize(support);
    List<String> names = columns.isEmpty() ? indexNames(support.size()) : List.copyOf(columns);
    require(
        names.size() == support.size(),
        "there are %d column names for %d bins",
        names.size(),
        support.size());
    this.raw = support;
    this.support = transforms.isEmpty() ? support : AxisTransform.apply(transforms, support);
    this.covariates = covariates;
    this.plain = new Columns(names);
    this.suffixed = columns.isEmpty() ? plain : new Columns(Columns.appendSuffix(names));
    this.metadata =
        columns.isEmpty() ? Map.of(ShapeCheck.KEY, ShapeCheck.formatShape(support)) : Map.of();
  }

  @Override
  public Covariates covariates() {
    return covariates;
  }

  @Override
  public void checkSource(Provenance provenance) {
    ShapeCheck.checkSource(raw, provenance);
  }

  public static void checkSize(Support support) {
    require(support.size() <= MAX_BINS, "%d bins exceed the limit of %d", support.size(), MAX_BINS);
  }

  private static List<String> indexNames(int count) {
    int width = Integer.toString(count).length();
    return IntStream.range(0, count)
        .mapToObj(Integer::toString)
        .map(digits -> "0".repeat(width - digits.length()) + digits)
        .toList();
  }

  public Support support() {
    return support;
  }

  @Override
  public Measure restoreRaw(Measure measure) {
    return measure.movedTo(raw);
  }

  @Override
  public Measure readRaw(Example<?> example) {
    return read(example).movedTo(raw);
  }

  @Override
  public Measure transform(Measure measure) {
    return measure.movedTo(support);
  }

  @Override
  public Measure read(Example<?> example) {
    Columns columns = selectColumns(example);
    double[] masses = new double[support.size()];
    for (Feature feature : example) {
      int bin = columns.findBin(feature.getName());
      double mass = feature.getValue();
      if (bin < 0) {
        if (covariates.contains(feature.getName())) {
          continue;
        }
        throw createIllegalArgument(
            "feature '%s' is not on the support, whose names run from '%s' to '%s'",
            feature.getName(), plain.names().get(0), plain.names().get(masses.length - 1));
      }
      if (mass < 0 || !Double.isFinite(mass)) {
        String cause = Double.isFinite(mass) ? "negative mass" : "mass is not finite";
        throw createIllegalArgument("%s: %s at feature '%s'", cause, mass, feature.getName());
      }
      masses[bin] += mass;
    }
    if (lacksColumn(columns, example)) {
      for (String name : columns.names()) {
        require(
            example.lookup(name) != null,
            "feature '%s' is missing: its cell is blank or not a number",
            name);
      }
    }
    return Measure.on(support, masses);
  }

  /**
   * Adds a histogram to a block without building a {@link Measure}. For anything unusual it adds
   * nothing and returns false.
   */
  boolean tryAdd(ArrayExample<?> example, InputBlock block) {
    Columns columns = selectColumns(example);
    String[] names = FeatureArrays.getNames(example);
    double[] masses = FeatureArrays.getValues(example);
    int size = example.size();
    int next = block.startRow(size);
    boolean sparse = block.isSparse();
    float[] values = block.getValues();
    int[] bins = block.workspace().sparse.columns;
    double total = 0;
    if (!sparse && columns.matchesInOrder(names, size)) {
      Matrices.narrow(masses, size, 1, values, next);
      total = sumNonNegative(masses, size);
    } else {
      for (int i = 0; i < size; i++) {
        int bin = columns.findBin(names[i]);
        if (bin < 0 || masses[i] < 0) {
          if (covariates.contains(names[i])) {
            continue;
          }
          return false;
        }
        if (sparse) {
          bins[next] = bin;
          values[next++] = (float) masses[i];
        } else {
          values[next + bin] += (float) masses[i];
        }
        total += masses[i];
      }
    }
    boolean isOrdinary =
        total > 1 / MAX_FLOAT_TOTAL && total < MAX_FLOAT_TOTAL && !lacksColumn(columns, example);
    if (isOrdinary) {
      block.endRow(next, total);
    }
    return isOrdinary;
  }

  @Override
  public int countBins() {
    return raw.size();
  }

  @Override
  public double logTotalMass(Example<?> example) {
    Columns columns = selectColumns(example);
    double total = lacksColumn(columns, example) ? Double.NaN : 0;
    for (Feature feature : example) {
      if (columns.findBin(feature.getName()) >= 0 && feature.getValue() >= 0) {
        total += feature.getValue();
      } else if (!covariates.contains(feature.getName())) {
        total = Double.NaN;
      }
    }
    return total > 0 && Double.isFinite(total)
        ? StrictMath.log(total)
        : read(example).logTotalMass();
  }

  private Columns selectColumns(Example<?> example) {
    if (!metadata.isEmpty()
        && example.getMetadataValue(ShapeCheck.KEY).orElse(null) instanceof String shape) {
      ShapeCheck.requireCompatible(shape, (String) metadata.getOrDefault(ShapeCheck.KEY, shape));
    }
    if (suffixed == plain || example.size() == 0) {
      return plain;
    }
    String first = example.iterator().next().getName();
    return plain.findBin(first) < 0 && first.endsWith(Columns.CSV_SUFFIX) ? suffixed : plain;
  }

  /** The CSV source keeps zeros but drops a cell that it cannot read, which would lose mass. */
  private boolean lacksColumn(Columns columns, Example<?> example) {
    return columns != plain && example.size() < support.size() + covariates.names().size();
  }

  @Override
  public <T extends Output<T>> Example<T> write(Measure measure, T output) {
    double[] masses = measure.givenMasses();
    String[] names = new String[masses.length];
    double[] values = new double[masses.length];
    int count = 0;
    for (int bin : plain.sortedBins()) {
      if (masses[bin] > 0) {
        names[count] = plain.names().get(bin);
        values[count++] = masses[bin];
      }
    }
    return new ArrayExample<>(
        output, Arrays.copyOf(names, count), Arrays.copyOf(values, count), metadata);
  }

  @Override
  public void check(Measure measure) {
    if (!measure.support().equals(support) && !measure.support().equals(raw)) {
      throw createIllegalArgument(
          "the measure is on another support (%s) than the space (%s)", measure.support(), support);
    }
  }

  @Override
  public List<String> listMeasureFeatures(FeatureMap seen) {
    boolean seenSuffixed = suffixed.names().stream().anyMatch(name -> seen.get(name) != null);
    return seenSuffixed ? suffixed.names() : plain.names();
  }

  /** Returns the sum, or NaN if a value is negative. Two sums keep the adders busy. */
  private static double sumNonNegative(double[] values, int count) {
    double even = count % 2 == 1 ? values[count - 1] : 0;
    double odd = 0;
    boolean hasNegative = even < 0;
    for (int i = 0; i + 1 < count; i += 2) {
      even += values[i];
      odd += values[i + 1];
      if (values[i] < 0 || values[i + 1] < 0) {
        hasNegative = true;
      }
    }
    return hasNegative ? Double.NaN : even + odd;
  }
}
