package dev.wasserstein.cli;

import static j2html.TagCreator.img;

import j2html.tags.DomContent;
import java.awt.Color;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.DoubleSummaryStatistics;
import javax.imageio.ImageIO;
import org.hipparchus.util.MathArrays;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.XYSeries.XYSeriesRenderStyle;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Charts as images that an HTML page holds inline. */
final class Charts {
  private Charts() {}

  /** Draws points, with the line y = slope·x. */
  static DomContent drawScatter(
      String xTitle, double[] x, String yTitle, double[] y, double slope) {
    XYChart chart =
        new XYChartBuilder().width(480).height(400).xAxisTitle(xTitle).yAxisTitle(yTitle).build();
    chart.getStyler().setMarkerSize(5).setLegendVisible(false).setChartBackgroundColor(Color.WHITE);
    chart.addSeries("examples", x, y).setXYSeriesRenderStyle(XYSeriesRenderStyle.Scatter);
    DoubleSummaryStatistics range = Arrays.stream(x).summaryStatistics();
    double[] ends = {range.getMin(), range.getMax()};
    chart
        .addSeries("no error", ends, MathArrays.scale(slope, ends))
        .setMarker(SeriesMarkers.NONE)
        .setLineColor(Color.GRAY);
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    try {
      ImageIO.write(BitmapEncoder.getBufferedImage(chart), "png", png);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return img()
        .withSrc("data:image/png;base64," + Base64.getEncoder().encodeToString(png.toByteArray()))
        .withAlt(yTitle + " against " + xTitle);
  }
}
