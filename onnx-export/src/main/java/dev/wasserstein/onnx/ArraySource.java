package dev.wasserstein.onnx;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.measure.Measure;
import java.util.stream.IntStream;

/**
 * Histograms as arrays in support order. {@link #getRow} leaves the values to the graph's own
 * checks.
 */
@SuppressWarnings("ArrayRecordComponent")
record ArraySource(MeasureSpace space, Layout layout, float[][] histograms) implements InputSource {
  @Override
  public int size() {
    return histograms.length;
  }

  @Override
  public String kind() {
    return "row";
  }

  float[] getRow(int index) {
    if (histograms[index].length != layout.countBins()) {
      throw createIllegalArgument(
          "%d masses for %d bins", histograms[index].length, layout.countBins());
    }
    return histograms[index];
  }

  @Override
  public Measure readMeasure(int index) {
    float[] row = getRow(index);
    return Measure.on(
        space.support().orElseThrow(),
        IntStream.range(0, row.length).mapToDouble(bin -> row[bin]).toArray());
  }

  @Override
  public Measure readRawMeasure(int index) {
    return layout.restoreRaw(readMeasure(index));
  }

  @Override
  public double[] readCovariates(int index) {
    return space.covariates(readMeasure(index));
  }

  @Override
  public int countOccupied(int index) {
    return layout.countBins();
  }
}
