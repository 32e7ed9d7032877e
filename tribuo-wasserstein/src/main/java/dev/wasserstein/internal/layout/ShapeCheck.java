package dev.wasserstein.internal.layout;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import com.oracle.labs.mlrg.olcut.provenance.primitives.FileProvenance;
import com.oracle.labs.mlrg.olcut.util.IOUtil;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Support;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.tribuo.datasource.IDXDataSource;
import org.tribuo.evaluation.TrainTestSplitter;
import org.tribuo.provenance.DatasetProvenance;

/**
 * Rejects histograms that were written for another grid. Features that are named by index fit any
 * grid with at least as many bins, so the names alone cannot show the mismatch.
 */
public final class ShapeCheck {
  /** The metadata key of the shape, such as {@code 28x28}, for which an example was written. */
  static final String KEY = "wasserstein.shape";

  private ShapeCheck() {}

  /** Returns a grid's axis lengths other than 1, or the size of any other support. */
  static String formatShape(Support support) {
    return formatShape(support instanceof Grid grid ? grid.shape() : new int[] {support.size()});
  }

  private static String formatShape(int[] shape) {
    return IntStream.of(shape)
        .filter(length -> length > 1)
        .mapToObj(Integer::toString)
        .collect(Collectors.joining("x"));
  }

  /** Requires equal shapes, or equal sizes if either shape is a flat list of bins. */
  static void requireCompatible(String actual, String expected) {
    if (!actual.equals(expected)
        && ((actual.contains("x") && expected.contains("x"))
            || countBins(actual) != countBins(expected))) {
      throw createIllegalArgument(
          "the histogram has shape %s, but the space has shape %s", actual, expected);
    }
  }

  private static long countBins(String shape) {
    return Pattern.compile("\\d+")
        .matcher(shape)
        .results()
        .mapToLong(match -> Long.parseLong(match.group()))
        .reduce(1, Math::multiplyExact);
  }

  /**
   * Checks the header of the IDX file behind a data set, if there is one: Tribuo drops its shape.
   */
  public static void checkSource(Support support, Provenance provenance) {
    if (provenance instanceof DatasetProvenance dataset) {
      checkSource(support, dataset.getSourceProvenance());
    } else if (provenance instanceof TrainTestSplitter.SplitDataSourceProvenance split) {
      split.forEach(field -> checkSource(support, field.getB()));
    } else if (provenance instanceof IDXDataSource.IDXDataSourceProvenance source
        && source.getConfiguredParameters().get("featuresPath") instanceof FileProvenance file
        && file.getValue().isFile()) {
      try (DataInputStream in =
          new DataInputStream(IOUtil.getInputStreamForLocation(file.getValue().getPath()))) {
        int[] shape = new int[in.readInt() & 0xff];
        for (int axis = 0; axis < shape.length; axis++) {
          shape[axis] = in.readInt();
        }
        requireCompatible(
            formatShape(Arrays.copyOfRange(shape, 1, shape.length)), formatShape(support));
      } catch (IllegalArgumentException e) {
        throw Checks.at(file.getValue().toString(), e);
      } catch (IOException e) {
        throw new UncheckedIOException("cannot read " + file.getValue(), e);
      }
    }
  }
}
