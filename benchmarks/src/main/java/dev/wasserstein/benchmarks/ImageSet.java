package dev.wasserstein.benchmarks;

import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A benchmark's images and reference, in the folder layout that docs/benchmarks.md describes. */
record ImageSet(String name, Path trainImages, Path testImages, Path costs, Measure reference) {

  static ImageSet mnist(Path data) {
    Path folder = data.resolve("mnist");
    double[] masses = column(folder.resolve("reference.csv"), "mass");
    return new ImageSet(
        "MNIST",
        folder.resolve("train-images-idx3-ubyte.gz"),
        folder.resolve("t10k-images-idx3-ubyte.gz"),
        folder.resolve("t10k-costs.csv"),
        Measure.on(Grid.of(28, 28), masses));
  }

  static ImageSet cifar10(Path data) {
    Path folder = data.resolve("cifar10");
    return new ImageSet(
        "CIFAR-10",
        folder.resolve("train-images-idx4-ubyte.gz"),
        folder.resolve("test-images-idx4-ubyte.gz"),
        folder.resolve("test-costs.csv"),
        read(folder.resolve("reference-idx4-ubyte.gz"), 1).get(0));
  }

  /** Returns the first training images, at most {@code limit} of them. */
  List<Measure> train(int limit) {
    return read(trainImages, limit);
  }

  /** Returns the first test images, at most {@code limit} of them. */
  List<Measure> test(int limit) {
    return read(testImages, limit);
  }

  /** Returns POT's costs for the first test images, as many as the file has at this order. */
  double[] testCosts(int order) {
    return column(costs, "cost_p" + order);
  }

  /** Returns the rows of a CSV file with a header. */
  static List<CSVRecord> rows(Path file) {
    CSVFormat format = CSVFormat.DEFAULT.builder().setHeader().get();
    try (CSVParser parser = format.parse(Files.newBufferedReader(file))) {
      return parser.getRecords();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double[] column(Path file, String name) {
    return rows(file).stream()
        .map(row -> row.get(name))
        .takeWhile(cell -> !cell.isEmpty())
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  /** Reads bytes in IDX format. Tribuo's source needs a label file and hides the images' shape. */
  static List<Measure> read(Path file, int limit) {
    try (InputStream bytes = Files.newInputStream(file);
        DataInputStream in = new DataInputStream(new GZIPInputStream(bytes))) {
      int[] shape = new int[(in.readInt() & 0xff) - 1];
      int count = Math.min(limit, in.readInt());
      for (int axis = 0; axis < shape.length; axis++) {
        shape[axis] = in.readInt();
      }
      Grid grid = Grid.of(shape);
      List<Measure> images = new ArrayList<>();
      byte[] pixels = new byte[grid.size()];
      double[] masses = new double[grid.size()];
      while (images.size() < count) {
        in.readFully(pixels);
        for (int i = 0; i < pixels.length; i++) {
          masses[i] = Byte.toUnsignedInt(pixels[i]);
        }
        images.add(Measure.on(grid, masses));
      }
      return images;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the first labels of an IDX file. */
  static int[] readDigits(Path file, int limit) {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      in.skipNBytes(2 * Integer.BYTES);
      byte[] digits = in.readNBytes(limit);
      return IntStream.range(0, digits.length).map(i -> digits[i]).toArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
