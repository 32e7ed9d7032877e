package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The requested channels of an FCS 3.0 or 3.1 file in list mode, as scale values. */
public final class FcsFile {
  private static final int MAX_PARAMETERS = 10_000;
  private static final int BUFFER_BYTES = 1 << 18;

  private final Path file;
  private final ByteOrder order;
  private final long dataStart;
  private final long eventCount;
  private final int eventBytes;
  private final List<String> measureNames;

  /** The channels that are decoded, and the weight of each in each requested value. */
  private final FcsParameter[] parameters;

  private final int[][] terms;
  private final double[][] weights;

  /** Reads the keywords, and finds the request's measure and mass among the channels. */
  public FcsFile(Path file, ColumnRequest request, boolean compensates) {
    this.file = file;
    try (FileChannel channel = FileChannel.open(file)) {
      FcsKeywords keywords = new FcsKeywords(channel);
      char type = checkFormat(keywords);
      order = parseByteOrder(keywords.get("$BYTEORD"));
      int[] offsets = computeOffsets(keywords, type);
      eventBytes = offsets[offsets.length - 1];
      dataStart = keywords.getDataStart();
      eventCount = countEvents(keywords, eventBytes, channel.size());

      List<String> shortNames =
          IntStream.range(1, offsets.length).mapToObj(n -> keywords.get("$P" + n + "N")).toList();
      List<String> names = listNames(keywords, shortNames, request.createMatcher());
      int[] measure = request.measure().select(names);
      measureNames = IntStream.of(measure).mapToObj(names::get).toList();
      int[] selected =
          IntStream.concat(
                  IntStream.of(measure),
                  IntStream.of(ColumnNames.findIndices(names, request.listNamed())))
              .map(i -> i % shortNames.size())
              .toArray();
      require(
          IntStream.of(selected).distinct().count() == selected.length,
          "a channel is selected twice among %s",
          ColumnNames.abbreviate(measureNames));

      FcsSpillover spillover = compensates ? new FcsSpillover(keywords, shortNames) : null;
      List<Map<Integer, Double>> sums =
          IntStream.of(selected)
              .mapToObj(i -> spillover == null ? Map.of(i, 1.0) : spillover.getWeights(i))
              .toList();
      List<Integer> decoded =
          sums.stream().flatMap(sum -> sum.keySet().stream()).distinct().toList();
      parameters =
          decoded.stream()
              .map(i -> FcsParameter.of(keywords, type, i + 1, offsets[i]))
              .toArray(FcsParameter[]::new);
      terms =
          sums.stream()
              .map(sum -> sum.keySet().stream().mapToInt(decoded::indexOf).toArray())
              .toArray(int[][]::new);
      weights =
          sums.stream()
              .map(sum -> sum.values().stream().mapToDouble(Double::doubleValue).toArray())
              .toArray(double[][]::new);
    } catch (IllegalArgumentException e) {
      throw Checks.at(file.toString(), e);
    } catch (IOException e) {
      Parallel.checkInterrupted();
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  /** Returns each $PnN and then each $PnS, blank where the same channel would match twice. */
  private static List<String> listNames(
      FcsKeywords keywords, List<String> shortNames, Predicate<String> isRequested) {
    List<String> names = new ArrayList<>(shortNames);
    for (int i = 0; i < shortNames.size(); i++) {
      String label = keywords.find("$P" + (i + 1) + "S").orElse("");
      names.add(isRequested.test(shortNames.get(i)) ? "" : label);
    }
    return names;
  }

  private static char checkFormat(FcsKeywords keywords) {
    require(
        keywords.get("$MODE").equalsIgnoreCase("L"),
        "$MODE is '%s', but only list mode (L) is supported",
        ColumnNames.abbreviate(keywords.get("$MODE")));
    require(
        keywords.getInteger("$NEXTDATA", 0) == 0,
        "$NEXTDATA shows several data sets; export one data set for each file");
    String type = keywords.get("$DATATYPE").toUpperCase(Locale.ROOT);
    require(
        type.matches("[IFD]"),
        "$DATATYPE is '%s', but only I, F and D are supported",
        ColumnNames.abbreviate(type));
    return type.charAt(0);
  }

  private static ByteOrder parseByteOrder(String text) {
    return switch (text.replace(" ", "")) {
      case "1,2,3,4", "1,2" -> ByteOrder.LITTLE_ENDIAN;
      case "4,3,2,1", "2,1" -> ByteOrder.BIG_ENDIAN;
      default ->
          throw createIllegalArgument(
              "$BYTEORD is '%s', but only 1,2,3,4 and 4,3,2,1 are supported",
              ColumnNames.abbreviate(text));
    };
  }

  private static int[] computeOffsets(FcsKeywords keywords, char type) {
    long count = keywords.getInteger("$PAR");
    require(
        count > 0 && count <= MAX_PARAMETERS,
        "$PAR is %d, but must be from 1 to %d",
        count,
        MAX_PARAMETERS);
    int[] offsets = new int[(int) count + 1];
    for (int n = 1; n < offsets.length; n++) {
      offsets[n] = offsets[n - 1] + FcsParameter.countBytes(keywords, type, n);
    }
    return offsets;
  }

  /** Many writers give the end offset as exclusive, so one extra byte is accepted. */
  private static long countEvents(FcsKeywords keywords, int eventBytes, long fileSize) {
    long count = keywords.getInteger("$TOT");
    require(count > 0, "$TOT is 0: the file has no events");
    require(
        count <= (fileSize - keywords.getDataStart()) / eventBytes,
        "the file is truncated: $TOT is %d events of %d bytes, but the file has %d bytes",
        count,
        eventBytes,
        fileSize);
    long excess = keywords.getDataLength() - count * eventBytes;
    require(
        excess == 0 || excess == 1,
        "the DATA segment has %d bytes, but $TOT is %d events of %d bytes",
        keywords.getDataLength(),
        count,
        eventBytes);
    return count;
  }

  /** Returns the names of the coordinates' channels, in the order of the space. */
  public List<String> listMeasureNames() {
    return measureNames;
  }

  /** Visits each event's coordinates, followed by its mass if requested, in a reused array. */
  public void forEachEvent(Consumer<double[]> action) {
    int blockSize = BUFFER_BYTES / eventBytes;
    ByteBuffer data =
        ByteBuffer.allocate((int) Math.min(blockSize, eventCount) * eventBytes).order(order);
    double[] decoded = new double[parameters.length];
    double[] values = new double[terms.length];
    long event = 0;
    try (FileChannel channel = FileChannel.open(file)) {
      for (; event < eventCount; event++) {
        int index = (int) (event % blockSize);
        if (index == 0) {
          Parallel.checkInterrupted();
          data.clear().limit((int) Math.min(blockSize, eventCount - event) * eventBytes);
          FcsKeywords.readFully(channel, data, dataStart + event * eventBytes);
        }
        for (int i = 0; i < decoded.length; i++) {
          decoded[i] = parameters[i].read(data, index * eventBytes);
        }
        combine(decoded, values);
        action.accept(values);
      }
    } catch (IllegalArgumentException e) {
      throw Checks.at(file + ", event " + (event + 1), e);
    } catch (IOException e) {
      Parallel.checkInterrupted();
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  private void combine(double[] decoded, double[] values) {
    for (int i = 0; i < values.length; i++) {
      double sum = 0;
      for (int k = 0; k < terms[i].length; k++) {
        sum += weights[i][k] * decoded[terms[i][k]];
      }
      if (!Double.isFinite(sum)) {
        throw createIllegalArgument(
            "the channel '%s' is not finite: %s",
            i < measureNames.size() ? ColumnNames.abbreviate(measureNames.get(i)) : "mass", sum);
      }
      values[i] = sum;
    }
  }
}
