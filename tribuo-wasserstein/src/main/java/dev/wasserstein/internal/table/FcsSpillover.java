package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/** The compensation that an FCS file's spillover matrix S defines: events as rows, times S⁻¹. */
final class FcsSpillover {
  private static final int MAX_CHANNELS = 512;
  private static final double MAX_CONDITION = 1e12;

  private final List<Integer> channels = new ArrayList<>();
  private final DMatrixRMaj inverse;

  /** {@code shortNames} holds each channel's {@code $PnN}. */
  FcsSpillover(FcsKeywords keywords, List<String> shortNames) {
    String[] fields =
        Stream.of("$SPILLOVER", "SPILL", "$SPILL", "SPILLOVER")
            .flatMap(keyword -> keywords.find(keyword).stream())
            .findFirst()
            .orElseThrow(() ->
                createIllegalArgument(
                    "compensate is set, but the file has no $SPILLOVER or SPILL keyword"))
            .split(",", -1);
    long size = FcsKeywords.parseInteger("the size of $SPILLOVER", fields[0]);
    require(
        size > 0 && size <= MAX_CHANNELS && fields.length == 1 + size + size * size,
        "$SPILLOVER has size %d and %d fields; it needs n <= %d, n names and n * n numbers",
        size,
        fields.length,
        MAX_CHANNELS);
    int n = (int) size;
    for (int i = 1; i <= n; i++) {
      int channel = shortNames.indexOf(fields[i].strip());
      require(
          channel >= 0 && !channels.contains(channel),
          "$SPILLOVER names '%s', which is a duplicate or no channel's $PnN",
          ColumnNames.abbreviate(fields[i]));
      channels.add(channel);
    }
    DMatrixRMaj matrix = new DMatrixRMaj(n, n);
    for (int i = 0; i < n * n; i++) {
      matrix.set(i, FcsKeywords.parseNumber("$SPILLOVER", fields[1 + n + i]));
    }
    inverse = new DMatrixRMaj(n, n);
    require(
        CommonOps_DDRM.invert(matrix, inverse)
            && NormOps_DDRM.fastNormF(matrix) * NormOps_DDRM.fastNormF(inverse) < MAX_CONDITION,
        "the matrix of $SPILLOVER is singular");
  }

  /** Returns the weight of each measured channel in a compensated one. */
  Map<Integer, Double> getWeights(int channel) {
    int column = channels.indexOf(channel);
    Map<Integer, Double> weights = new TreeMap<>(Map.of(channel, 1.0));
    if (column >= 0) {
      IntStream.range(0, channels.size())
          .forEach(row -> weights.put(channels.get(row), inverse.get(row, column)));
    }
    return weights;
  }
}
