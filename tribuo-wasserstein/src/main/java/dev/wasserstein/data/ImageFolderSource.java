package dev.wasserstein.data;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import com.oracle.labs.mlrg.olcut.config.Config;
import dev.wasserstein.internal.image.ImageMasses;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Grid;
import java.nio.file.Path;
import java.util.List;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

/**
 * A folder of PNG, JPEG, BMP or TIFF images, as histograms on a grid of height × width (grey) or
 * height × width × 3 (red, green, blue). Mass is brightness from 0 to 255, times opacity. An image
 * of another size is refused. Ids and order are those of {@link CloudFolderSource}.
 */
public final class ImageFolderSource extends FileSource {
  private static final List<String> EXTENSIONS =
      List.of("png", "jpg", "jpeg", "bmp", "tif", "tiff");

  @Config(description = "True if mass is darkness, as for ink on paper, in place of brightness.")
  private boolean invert;

  @Config(description = "The stored sample that is white. Zero means the pixel format's maximum.")
  private double whiteLevel;

  private ImageFolderSource() {}

  /** Starts a source for a folder of images that fit the space's grid. */
  public static Builder builder(Path folder, MeasureSpace space) {
    return new Builder(folder, space);
  }

  @Override
  void checkOptions() {
    grid();
    Checks.atLeast("whiteLevel", whiteLevel, 0);
  }

  private Grid grid() {
    if (space().rawSupport().orElse(null) instanceof Grid grid
        && (grid.dimension() == 2 || (grid.dimension() == 3 && grid.length(2) == 3))) {
      return grid;
    }
    throw createIllegalArgument(
        "images need a grid of height x width or height x width x 3, not %s", space());
  }

  @Override
  ReadResult read(SampleReader samples) {
    Grid grid = grid();
    SampleDirectory directory = listDirectory(samples, EXTENSIONS, _ -> false);
    List<Example<Regressor>> examples =
        readDirectory(
            directory,
            (file, sample) ->
                samples.createExample(
                    sample,
                    file::toString,
                    () -> ImageMasses.read(file, grid, invert, whiteLevel)));
    return new ReadResult(examples, 0, directory.getSkippedFiles(), List.of());
  }

  /** Collects the options. */
  public static final class Builder extends Options<ImageFolderSource, Builder> {
    private Builder(Path folder, MeasureSpace space) {
      super(ImageFolderSource::new, folder, space);
    }

    /** Sets the stored sample that is white, such as 4095 for 12-bit data in a 16-bit file. */
    public Builder whiteLevel(double level) {
      return set(source -> source.whiteLevel = level);
    }

    /** Takes darkness as mass, as for ink on paper. */
    public Builder invert() {
      return set(source -> source.invert = true);
    }
  }
}
