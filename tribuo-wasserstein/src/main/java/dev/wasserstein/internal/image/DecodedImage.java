package dev.wasserstein.internal.image;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.table.ColumnNames;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/** An image as it is displayed, with red, green, blue and opacity from 0 to 255. */
record DecodedImage(BufferedImage image, ImageTags tags) {
  static final double WHITE = 255;

  /** Checks the size before it decodes the pixels. */
  static DecodedImage read(Path file, int height, int width) {
    try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      require(readers.hasNext(), "it is not an image that Java can read");
      ImageReader reader = readers.next();
      try {
        reader.setInput(in);
        return decode(reader, ImageTags.read(file, reader), height, width);
      } finally {
        reader.dispose();
      }
    } catch (java.io.FileNotFoundException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    } catch (IOException | IndexOutOfBoundsException | NegativeArraySizeException e) {
      throw new IllegalArgumentException(
          "the image is damaged, or its pixel format is not supported: "
              + ColumnNames.abbreviate(String.valueOf(e.getMessage())),
          e);
    }
  }

  private static DecodedImage decode(ImageReader reader, ImageTags tags, int height, int width)
      throws IOException {
    int actualHeight = tags.swapsAxes() ? reader.getWidth(0) : reader.getHeight(0);
    int actualWidth = tags.swapsAxes() ? reader.getHeight(0) : reader.getWidth(0);
    require(
        actualHeight == height && actualWidth == width,
        "the image is %d high and %d wide, but the grid is %d high and %d wide",
        actualHeight,
        actualWidth,
        height,
        width);
    require(
        !tags.isHalfFloat(),
        "the pixel format of 16-bit or 24-bit floats is not supported; save 32-bit floats or integers");
    List<String> warnings = new ArrayList<>();
    reader.addIIOReadWarningListener((_, warning) -> warnings.add(warning));
    BufferedImage image = reader.read(0);
    // The JPEG decoder fills what is missing with grey, and only warns.
    require(
        warnings.stream()
            .noneMatch(warning -> warning.matches("(?is).*(truncated|corrupt|premature).*")),
        "the image is damaged: %s",
        warnings);
    // The further images of a camera's JPEG (MPO) are previews or depth maps.
    require(
        reader.getFormatName().equalsIgnoreCase("jpeg") || reader.getNumImages(true) == 1,
        "the file holds several images");
    int type = image.getColorModel().getColorSpace().getType();
    require(
        type == ColorSpace.TYPE_GRAY || type == ColorSpace.TYPE_RGB || type == ColorSpace.TYPE_CMYK,
        "the pixel format with %d channels is not grey, RGB or CMYK",
        image.getRaster().getNumBands());
    require(
        tags.extraSample() != 0 || image.getColorModel().hasAlpha(),
        "the pixel format with an unspecified extra channel is not supported");
    return new DecodedImage(image, tags);
  }

  /** Returns the largest sample that the pixel format can hold, or 1 for floats. */
  double getFullScale() {
    return image.getColorModel() instanceof ComponentColorModel ? getFullScale(0) : WHITE;
  }

  private double getFullScale(int band) {
    ColorModel model = image.getColorModel();
    return model.getTransferType() >= DataBuffer.TYPE_FLOAT
        ? 1
        : Math.scalb(1.0, model.getComponentSize(band)) - 1;
  }

  /** Reads stored samples, because {@code getRGB} puts grey through a gamma curve. */
  void readPixel(int row, int column, double[] rgba) {
    int x = tags.swapsAxes() ? row : column;
    int y = tags.swapsAxes() ? column : row;
    x = tags.reversesX() ? image.getWidth() - 1 - x : x;
    y = tags.reversesY() ? image.getHeight() - 1 - y : y;
    ColorModel model = image.getColorModel();
    if (model instanceof ComponentColorModel) {
      int type = model.getColorSpace().getType();
      rgba[3] =
          model.hasAlpha() && tags.extraSample() != 0
              ? readSample(x, y, model.getNumColorComponents())
              : WHITE;
      for (int channel = 0; channel < 3; channel++) {
        double level = readSample(x, y, type == ColorSpace.TYPE_GRAY ? 0 : channel);
        if (tags.extraSample() == 1) {
          level = rgba[3] == 0 ? 0 : Math.min(WHITE, level * WHITE / rgba[3]);
        }
        rgba[channel] =
            type == ColorSpace.TYPE_CMYK
                ? (WHITE - level) * (WHITE - readSample(x, y, 3)) / WHITE
                : level;
      }
    } else {
      int argb = image.getRGB(x, y);
      rgba[0] = (argb >> 16) & 0xff;
      rgba[1] = (argb >> 8) & 0xff;
      rgba[2] = argb & 0xff;
      rgba[3] = tags.extraSample() == 0 ? WHITE : argb >>> 24;
    }
    if (tags.transparentGrey() >= 0) {
      rgba[3] = rgba[0] == tags.transparentGrey() ? 0 : WHITE;
    }
  }

  private double readSample(int x, int y, int band) {
    return image.getRaster().getSampleDouble(x, y, band) * WHITE / getFullScale(band);
  }
}
