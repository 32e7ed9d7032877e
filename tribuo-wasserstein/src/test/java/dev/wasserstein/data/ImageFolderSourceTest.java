package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.measure.Grid;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tribuo.Example;

class ImageFolderSourceTest {
  private static final MeasureSpace GREY = MeasureSpace.histograms(Grid.of(2, 3));
  private static final double[] LEVELS = {0, 10, 50, 128, 200, 255};

  @TempDir Path folder;

  private void write(String name, BufferedImage image) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    assertThat(
            ImageIO.write(
                image, name.substring(name.indexOf('.') + 1), folder.resolve(name).toFile()))
        .isTrue();
  }

  private static BufferedImage grey(int type, double unit) {
    BufferedImage image = new BufferedImage(3, 2, type);
    for (int band = 0; band < image.getRaster().getNumBands(); band++) {
      image
          .getRaster()
          .setSamples(0, 0, 3, 2, band, DoubleStream.of(LEVELS).map(v -> v * unit).toArray());
    }
    return image;
  }

  private static IndexColorModel palette() {
    int[] colours = DoubleStream.of(LEVELS).mapToInt(level -> (int) level * 0x010101).toArray();
    return new IndexColorModel(8, colours.length, colours, 0, false, -1, DataBuffer.TYPE_BYTE);
  }

  private static double[] masses(FileSource source) {
    return source.space().measure(source.iterator().next()).givenMasses();
  }

  @Test
  void everyLosslessFormGivesTheStoredLevels() throws IOException {
    for (String extension : List.of("png", "bmp", "tiff")) {
      write("grey/" + extension + "." + extension, grey(BufferedImage.TYPE_BYTE_GRAY, 1));
    }
    BufferedImage palette = new BufferedImage(3, 2, BufferedImage.TYPE_BYTE_INDEXED, palette());
    palette.getRaster().setSamples(0, 0, 3, 2, 0, new int[] {0, 1, 2, 3, 4, 5});
    write("palette.png", palette);
    write("deep.png", grey(BufferedImage.TYPE_USHORT_GRAY, 257));
    write("colour.PNG", grey(BufferedImage.TYPE_INT_RGB, 1));
    FileSource source = ImageFolderSource.builder(folder, GREY).build();
    assertThat(Fixtures.rebuilt(source.getProvenance(), ImageFolderSource.class, folder))
        .allSatisfy(example -> assertThat(GREY.measure(example).givenMasses()).isEqualTo(LEVELS))
        .extracting(example -> example.getMetadata().get(Example.NAME))
        .containsExactly("colour", "deep", "grey/bmp", "grey/png", "grey/tiff", "palette");
  }

  @Test
  void coloursAreTheLastAxisAndTransparencyHasNoMass() throws IOException {
    BufferedImage image = new BufferedImage(2, 1, BufferedImage.TYPE_INT_ARGB);
    image.setRGB(0, 0, 0xff0a141e);
    image.setRGB(1, 0, 0x00808080);
    write("a.png", image);
    ImageFolderSource.Builder colour =
        ImageFolderSource.builder(folder, MeasureSpace.histograms(Grid.of(1, 2, 3)));
    assertThat(masses(colour.build())).containsExactly(10, 20, 30, 0, 0, 0);
    assertThat(masses(colour.invert().build())).containsExactly(245, 235, 225, 0, 0, 0);
    assertThat(
            masses(
                ImageFolderSource.builder(folder, MeasureSpace.histograms(Grid.of(1, 2))).build()))
        .containsExactly(new double[] {2.99 + 11.74 + 3.42, 0}, within(1e-12));
  }

  @Test
  void takesTargetsByFileName() throws IOException {
    write("a.png", grey(BufferedImage.TYPE_BYTE_GRAY, 1));
    write("b.png", grey(BufferedImage.TYPE_BYTE_GRAY, 1));
    Path targets = Files.writeString(folder.resolve("t.csv"), "file,y\nb,2\na.png,1\n");
    assertThat(
            ImageFolderSource.builder(folder, GREY)
                .targetFile(targets)
                .id("file")
                .targets("y")
                .build())
        .extracting(example -> example.getOutput().getValues()[0])
        .containsExactly(1.0, 2.0);
  }

  @Test
  void namesTheFileThatDoesNotFit() throws IOException {
    ImageFolderSource.Builder source = ImageFolderSource.builder(folder, GREY);
    assertRejected(source.build()::dataset, "holds no file");
    write("a.png", new BufferedImage(2, 3, BufferedImage.TYPE_BYTE_GRAY));
    assertRejected(source.build()::dataset, "a.png", "3 high and 2 wide");
    write("a.png", new BufferedImage(3, 2, BufferedImage.TYPE_BYTE_GRAY));
    assertRejected(source.build()::dataset, "a.png", "total mass is zero");
    Files.writeString(folder.resolve("a.png"), "text");
    assertRejected(source.build()::dataset, "a.png", "not an image");
    assertRejected(ImageFolderSource.builder(folder, MeasureSpace.pointClouds(2))::build, "grid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.jpg", "a.png", "a.bmp", "a.tif"})
  void refusesAFileThatIsCutOff(String name) throws IOException {
    BufferedImage noise = new BufferedImage(64, 64, BufferedImage.TYPE_BYTE_GRAY);
    noise
        .getRaster()
        .setSamples(0, 0, 64, 64, 0, new SplittableRandom(1).ints(4096, 0, 256).toArray());
    write(name, noise);
    ImageFolderSource.Builder source =
        ImageFolderSource.builder(folder, MeasureSpace.histograms(Grid.of(64, 64)));
    assertThat(source.build()).hasSize(1);
    byte[] bytes = Files.readAllBytes(folder.resolve(name));
    Files.write(folder.resolve(name), Arrays.copyOf(bytes, bytes.length * 3 / 4));
    assertRejected(source.build()::dataset, name, "damaged");
  }
}
