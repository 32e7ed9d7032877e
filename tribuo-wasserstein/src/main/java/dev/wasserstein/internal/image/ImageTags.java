package dev.wasserstein.internal.image;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import dev.wasserstein.internal.table.ColumnNames;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageReader;
import javax.imageio.metadata.IIOMetadataNode;
import org.jspecify.annotations.Nullable;

/**
 * The metadata that ImageIO does not apply, or applies wrongly.
 *
 * @param orientation the EXIF orientation, from 1 to 8
 * @param extraSample TIFF's first ExtraSamples value: 0 unspecified, 1 premultiplied alpha, 2
 *     alpha; or -1
 * @param isHalfFloat true for TIFF samples that are floats of fewer than 32 bits
 * @param transparentGrey the transparent level, from 0 to 255, of a grey PNG of under 8 bits; or -1
 */
record ImageTags(int orientation, int extraSample, boolean isHalfFloat, int transparentGrey) {
  private static final int EXTRA_SAMPLES = 338;

  static ImageTags read(Path file, ImageReader reader) throws IOException {
    com.drew.metadata.Directory tags;
    try {
      tags =
          ImageMetadataReader.readMetadata(file.toFile())
              .getFirstDirectoryOfType(ExifIFD0Directory.class);
    } catch (ImageProcessingException e) {
      throw new IllegalArgumentException(
          "the image is damaged: " + ColumnNames.abbreviate(String.valueOf(e.getMessage())), e);
    }
    int orientation = getFirstValue(tags, ExifIFD0Directory.TAG_ORIENTATION);
    return new ImageTags(
        orientation >= 1 && orientation <= 8 ? orientation : 1,
        getFirstValue(tags, EXTRA_SAMPLES),
        getFirstValue(tags, ExifIFD0Directory.TAG_SAMPLE_FORMAT) == 3
            && getFirstValue(tags, ExifIFD0Directory.TAG_BITS_PER_SAMPLE) < 32,
        findTransparentGrey(reader));
  }

  private static int getFirstValue(com.drew.metadata.@Nullable Directory tags, int tag) {
    int[] values = tags == null ? null : tags.getIntArray(tag);
    return values == null || values.length == 0 ? -1 : values[0];
  }

  /**
   * ImageIO scales such samples to 8 bits, but compares them with the unscaled transparent level.
   */
  private static int findTransparentGrey(ImageReader reader) throws IOException {
    if (!reader.getFormatName().equalsIgnoreCase("png")) {
      return -1;
    }
    IIOMetadataNode tree =
        (IIOMetadataNode) reader.getImageMetadata(0).getAsTree("javax_imageio_png_1.0");
    int bits =
        Integer.parseInt(
            ((IIOMetadataNode) tree.getElementsByTagName("IHDR").item(0)).getAttribute("bitDepth"));
    return bits < 8
            && tree.getElementsByTagName("tRNS_Grayscale").item(0) instanceof IIOMetadataNode node
        ? Integer.parseInt(node.getAttribute("gray")) * 255 / ((1 << bits) - 1)
        : -1;
  }

  boolean swapsAxes() {
    return orientation >= 5;
  }

  /** Returns true if the stored image's x runs against the displayed axis that it maps to. */
  boolean reversesX() {
    return orientation == 2 || orientation == 3 || orientation >= 7;
  }

  boolean reversesY() {
    return orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  }
}
