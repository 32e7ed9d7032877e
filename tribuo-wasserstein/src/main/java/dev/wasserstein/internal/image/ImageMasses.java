package dev.wasserstein.internal.image;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/** Converts an image file to masses on a grid. */
public final class ImageMasses {
  private static final double WHITE = DecodedImage.WHITE;

  private ImageMasses() {}

  /**
   * Returns brightness, or with {@code inverts} darkness, times opacity.
   *
   * @param whiteLevel the stored sample that is white, or zero for the pixel format's maximum
   */
  public static Measure read(Path file, Grid grid, boolean inverts, double whiteLevel) {
    DecodedImage image = DecodedImage.read(file, grid.length(0), grid.length(1));
    double gain = whiteLevel > 0 ? image.getFullScale() / whiteLevel : 1;
    boolean isGrey = grid.dimension() == 2;
    double[] masses = new double[grid.size()];
    double[] rgba = new double[4];
    double maxLevel = 0;
    int next = 0;
    for (int row = 0; row < grid.length(0); row++) {
      for (int column = 0; column < grid.length(1); column++) {
        image.readPixel(row, column, rgba);
        for (int channel = 0; channel < (isGrey ? 1 : 3); channel++) {
          double level = gain * (isGrey ? computeLuma(rgba) : rgba[channel]);
          maxLevel = Math.max(maxLevel, level);
          masses[next++] = (inverts ? Math.max(0, WHITE - level) : level) * (rgba[3] / WHITE);
        }
      }
    }
    if (inverts) {
      double maxSample = maxLevel / gain / WHITE * image.getFullScale();
      require(
          maxLevel <= WHITE * (1 + 1e-9),
          "the largest sample, %.6g, is above white; set whiteLevel to at least that",
          maxSample);
      // Cameras store 10, 12 or 14 bits in 16, which leaves the top two bits unused.
      require(
          whiteLevel > 0 || image.getFullScale() <= 256 || maxLevel > WHITE / 4,
          "the white level is ambiguous: the largest sample is %.0f of a possible %.0f; set whiteLevel, such as 4095 for 12-bit data",
          maxSample,
          image.getFullScale());
    }
    return Measure.on(grid, masses);
  }

  /** The weights of ITU-R BT.601, arranged so that a grey level comes back exactly. */
  private static double computeLuma(double[] rgba) {
    return rgba[1] + 0.299 * (rgba[0] - rgba[1]) + 0.114 * (rgba[2] - rgba[1]);
  }

  /** Returns the grid of an image's height and width as stored. */
  public static Grid readGrid(Path file) throws IOException {
    try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      require(readers.hasNext(), "%s is not a readable image", file);
      ImageReader reader = readers.next();
      reader.setInput(in);
      return Grid.of(reader.getHeight(0), reader.getWidth(0));
    }
  }
}
