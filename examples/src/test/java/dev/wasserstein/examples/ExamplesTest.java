package dev.wasserstein.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example at a small size. */
class ExamplesTest {
  private static final int IMAGES = 150;

  private final PrintStream console = System.out;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  @TempDir Path folder;

  @BeforeEach
  void capture() {
    System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
  }

  @AfterEach
  void restore() {
    System.setOut(console);
  }

  private String output() {
    return printed.toString(StandardCharsets.UTF_8);
  }

  /** Returns the number that follows a text in the output. */
  private double readNumber(String prefix) {
    Matcher matcher =
        Pattern.compile(Pattern.quote(prefix) + " *(-?\\d+([.,]\\d+)?)").matcher(output());
    assertThat(matcher.find()).as(output()).isTrue();
    return Double.parseDouble(matcher.group(1).replace(',', '.'));
  }

  @Test
  void demo() throws IOException {
    Demo.main(
        new String[] {
          first("fashion-images-idx3-ubyte.gz", 16, 784),
          first("fashion-labels-idx1-ubyte.gz", 8, 1)
        });
    assertThat(readNumber("ONNX Runtime: mean relative error")).isBetween(0.1, 10.0);
    assertThat(readNumber("cross-validation: R²")).isGreaterThan(0.8);
    assertThat(Path.of("target/demo/report.html"))
        .content()
        .contains("Model of distance", "random forest");
    assertThat(Path.of("target/demo/gradients.png")).isNotEmptyFile();
  }

  private String first(String name, int header, int bytesEach) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of("data", name)))) {
      byte[] bytes =
          ByteBuffer.wrap(in.readNBytes(header + IMAGES * bytesEach)).putInt(4, IMAGES).array();
      return Files.write(folder.resolve(name.replace(".gz", "")), bytes).toString();
    }
  }

  @Test
  void nearestImage() {
    NearestImage.main(new String[0]);
    assertThat(output())
        .containsSubsequence("name=ring", "novelty 0", "name=bar", "novelty 0", "name=dot");
  }

  @Test
  void searchImages() throws IOException {
    Path picture = folder.resolve("search.png");
    SearchImages.main(
        new String[] {
          first("fashion-images-idx3-ubyte.gz", 16, 784),
          first("fashion-labels-idx1-ubyte.gz", 8, 1),
          picture.toString()
        });
    assertThat(output()).containsPattern("\\d+ solves among 146 images; nearest: Neighbour");
    assertThat(picture).isNotEmptyFile();
  }

  @Test
  void labHistograms() throws IOException {
    LabHistograms.main(new String[] {folder.toString()});
    // The simulated noise has a deviation of 0.5.
    assertThat(readNumber("closed form: RMSE")).isBetween(0.4, 0.7);
    assertThat(readNumber(": strength")).isBetween(20.0, 60.0);
  }

  @Test
  void largeClouds() throws IOException {
    LargeClouds.main(new String[] {"20", "300", folder.resolve("cells").toString()});
    assertThat(readNumber("true response of 20 is given")).isBetween(15.0, 25.0);
  }

  @Test
  void fitGaussianMixture() {
    FitGaussianMixture.main(new String[0]);
    // The first component has the weight 0.3.
    assertThat(readNumber("fit")).isBetween(0.26, 0.34);
    assertThat(readNumber("distance")).isLessThan(0.1);
  }
}
