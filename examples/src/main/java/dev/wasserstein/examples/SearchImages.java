package dev.wasserstein.examples;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.search.Neighbour;
import dev.wasserstein.search.SearchResult;
import dev.wasserstein.search.WassersteinIndex;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.tribuo.datasource.IDXDataSource;
import org.tribuo.regression.RegressionFactory;

/**
 * Finds the exact nearest images of a few queries, and draws each query in red beside its results.
 * {@code SearchImages [IMAGES LABELS OUTPUT]} takes IDX files of 28×28 images, and the PNG file to
 * write.
 */
public final class SearchImages {
  private static final Path HOME = Path.of(System.getProperty("examples.home", "."));
  private static final Grid GRID = Grid.of(28, 28);
  private static final int QUERY_COUNT = 4;
  private static final int NEIGHBOUR_COUNT = 5;

  private SearchImages() {}

  /** Runs the example. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 0 && arguments.length != 3) {
      throw new IllegalArgumentException("expected no arguments, or IMAGES LABELS OUTPUT");
    }
    List<Path> files =
        arguments.length == 3
            ? Stream.of(arguments).map(Path::of).toList()
            : Stream.of(
                    "data/fashion-images-idx3-ubyte.gz",
                    "data/fashion-labels-idx1-ubyte.gz",
                    "target/search.png")
                .map(HOME::resolve)
                .toList();
    MeasureSpace space = MeasureSpace.histograms(GRID);
    List<Measure> images = new ArrayList<>();
    new IDXDataSource<>(files.get(0), files.get(1), new RegressionFactory())
        .forEach(example -> images.add(space.measure(example)));

    WassersteinIndex index = WassersteinIndex.build(images.subList(QUERY_COUNT, images.size()), 2);
    List<BufferedImage> rows = new ArrayList<>();
    for (Measure query : images.subList(0, QUERY_COUNT)) {
      SearchResult result = index.search(query, NEIGHBOUR_COUNT, Integer.MAX_VALUE);
      System.out.printf(
          "%d solves among %d images; nearest: %s%n",
          result.solveCount(), index.size(), result.neighbours().getFirst());
      List<BufferedImage> row = new ArrayList<>(List.of(Pictures.function(GRID, query.masses())));
      for (Neighbour neighbour : result.neighbours()) {
        // Negative values are drawn in blue.
        row.add(
            Pictures.function(
                GRID,
                Arrays.stream(index.getItem(neighbour.index()).masses())
                    .map(mass -> -mass)
                    .toArray()));
      }
      rows.add(Pictures.row(row));
    }
    ImageIO.write(stackRows(rows), "png", files.get(2).toFile());
    System.out.println("wrote " + files.get(2));
  }

  private static BufferedImage stackRows(List<BufferedImage> rows) {
    int height = rows.getFirst().getHeight();
    BufferedImage image =
        new BufferedImage(
            rows.getFirst().getWidth(), rows.size() * height, BufferedImage.TYPE_INT_ARGB);
    for (int i = 0; i < rows.size(); i++) {
      image.getRaster().setRect(0, i * height, rows.get(i).getRaster());
    }
    return image;
  }
}
