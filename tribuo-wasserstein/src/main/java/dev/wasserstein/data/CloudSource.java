package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.require;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.table.ColumnRequest;
import dev.wasserstein.internal.table.ColumnSelector;
import dev.wasserstein.internal.table.Table;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.AxisTransform;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.tribuo.Example;
import org.tribuo.Trainer;
import org.tribuo.regression.Regressor;

/** What the sources of point clouds share: one row or event is one atom. */
public abstract sealed class CloudSource extends FileSource
    permits PointCsvSource, CloudFolderSource, FcsSource {
  /** The metadata key of a cloud's number of rows, before any cap, as text. */
  public static final String ATOM_COUNT = "wasserstein.atoms";

  @Config(description = "The column of each coordinate.")
  private List<String> coordinates = List.of();

  @Config(description = "A regular expression for the coordinates' columns, in place of names.")
  private String coordinatePattern = "";

  @Config(description = "The column of each point's mass. The default is a mass of 1.")
  private String mass = "";

  @Config(description = "The most atoms to keep of one cloud. The default is all.")
  private int maxAtoms = Integer.MAX_VALUE;

  @Config(description = "The seed of the choice of atoms.")
  private long seed = Trainer.DEFAULT_SEED;

  CloudSource() {}

  @Override
  final void checkOptions() {
    require(
        space().support().isEmpty(), "a file of points needs a space of clouds, not %s", space());
    Checks.atLeast("maxAtoms", maxAtoms, 1);
    createSelector();
  }

  final ColumnSelector createSelector() {
    return createSelector(coordinates, coordinatePattern);
  }

  final ColumnRequest addAtomColumns(ColumnRequest request, ColumnSelector selector) {
    return request.withMeasure(selector, mass);
  }

  /** Gathers the atoms of one cloud. */
  final class Collector {
    private final List<AxisTransform> transforms = space().axisTransforms();
    private final double[] point = new double[space().dimension()];
    private final AtomSample atoms;

    /** The cloud's name seeds its sample, which so does not depend on the other clouds. */
    Collector(String name, AtomicLong heldBytes) {
      atoms =
          new AtomSample(
              point.length, maxAtoms, MeasureCodec.mix(seed, name.hashCode()), heldBytes);
    }

    void add(Table.Row row) {
      for (int axis = 0; axis < point.length; axis++) {
        point[axis] = row.getNumber(axis, "");
        try {
          checkCoordinate(axis, point[axis]);
        } catch (IllegalArgumentException e) {
          throw row.rejectNumber(axis, String.valueOf(e.getMessage()));
        }
      }
      atoms.add(point, mass.isEmpty() ? 1 : row.getMass(point.length, ""));
    }

    /** Takes the coordinates, followed by the mass if there is a column of masses. */
    void add(double[] values) {
      for (int axis = 0; axis < point.length; axis++) {
        checkCoordinate(axis, values[axis]);
      }
      atoms.add(values, mass.isEmpty() ? 1 : Checks.atLeast("the mass", values[point.length], 0));
    }

    private void checkCoordinate(int axis, double value) {
      if (!transforms.isEmpty()) {
        transforms.get(axis).check(value);
      }
    }

    Example<Regressor> createExample(
        SampleReader samples, SampleReader.Sample sample, String location) {
      Example<Regressor> example = samples.createExample(sample, () -> location, atoms::measure);
      example.setMetadataValue(ATOM_COUNT, Long.toString(atoms.count()));
      return example;
    }
  }

  /**
   * Collects the options of a source of clouds in tables.
   *
   * @param <S> the source
   */
  public static final class Builder<S extends CloudSource> extends CloudOptions<S, Builder<S>> {
    Builder(Supplier<S> defaults, Path path, MeasureSpace space) {
      super(defaults, path, space);
    }
  }

  /**
   * Collects the options that all sources of clouds have.
   *
   * @param <S> the source
   * @param <B> this builder's own type
   */
  public abstract static class CloudOptions<S extends CloudSource, B extends CloudOptions<S, B>>
      extends Options<S, B> {
    CloudOptions(Supplier<S> defaults, Path path, MeasureSpace space) {
      super(defaults, path, space);
    }

    /** Names the column of each coordinate, in the order of the axes. */
    public B coordinates(List<String> columns) {
      List<String> names = List.copyOf(columns);
      return set((CloudSource source) -> source.coordinates = names);
    }

    /**
     * Chooses the coordinates by a regular expression for the whole name. The axes are in the order
     * of the numbers in the names, and then of the names, whatever the order in the file.
     */
    public B coordinatePattern(String pattern) {
      return set((CloudSource source) -> source.coordinatePattern = pattern);
    }

    /** Names the column of each point's mass. The default is a mass of 1. */
    public B mass(String column) {
      return set((CloudSource source) -> source.mass = column);
    }

    /**
     * Keeps a random sample of at most this many atoms of each cloud. The cloud's total mass stays
     * the true one, and its true number of atoms stands under {@link #ATOM_COUNT}.
     */
    public B maxAtoms(int count) {
      return set((CloudSource source) -> source.maxAtoms = count);
    }

    /** Sets the seed of the choice of atoms. */
    public B seed(long seed) {
      return set((CloudSource source) -> source.seed = seed);
    }
  }
}
