package dev.wasserstein.internal.search;

import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.wasserstein.ProgressListener;
import dev.wasserstein.internal.codec.MeasureCodec;
import dev.wasserstein.internal.codec.RecordFile;
import dev.wasserstein.internal.protos.IndexHeaderProto;
import dev.wasserstein.internal.protos.IndexItemProto;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The saved form of an index: its items alone, from which the sketches are rebuilt. */
public final class IndexFile {
  private static final byte[] SIGNATURE = RecordFile.signature("index 1");

  private IndexFile() {}

  /** Replaces the file atomically. */
  public static void write(ItemSet items, Path file) throws IOException {
    AtomicFile.write(
        file,
        out -> {
          out.write(SIGNATURE);
          out.write(
              RecordFile.frame(
                  IndexHeaderProto.newBuilder()
                      .setOrder(items.order())
                      .setItemCount(items.size())
                      .setSupport(MeasureCodec.toProto(items.support))
                      .build()));
          for (int index = 0; index < items.size(); index++) {
            Parallel.checkInterrupted();
            SparseMeasure item = items.get(index);
            IndexItemProto.Builder proto =
                IndexItemProto.newBuilder().addAllMasses(Protos.repeated(item.givenMasses));
            IntStream.of(item.indices).forEach(proto::addIndices);
            if (!item.support.equals(items.support)) {
              proto.setSupport(MeasureCodec.toProto(item.support));
            }
            out.write(RecordFile.frame(proto.build()));
          }
        });
  }

  /** Reads the result of {@link #write}. */
  public static ItemSet read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      RecordFile records = new RecordFile(in);
      require(records.startsWith(SIGNATURE), "it lacks the signature of index format 1");
      IndexHeaderProto header = IndexHeaderProto.parseFrom(records.readNext());
      ItemSet empty =
          ItemSet.createEmpty(header.getOrder(), MeasureCodec.support(header.getSupport()));
      List<SparseMeasure> items = new ArrayList<>();
      while (items.size() < header.getItemCount()) {
        items.add(
            empty.convert(
                readMeasure(IndexItemProto.parseFrom(records.readNext()), empty.support)));
      }
      return empty.append(items, ProgressListener.NONE);
    } catch (IllegalArgumentException | InvalidProtocolBufferException e) {
      throw new IOException(file + " is not a readable WassersteinIndex: " + e.getMessage(), e);
    }
  }

  private static Measure readMeasure(IndexItemProto proto, Support shared) {
    Support support = proto.hasSupport() ? MeasureCodec.support(proto.getSupport()) : shared;
    int[] indices = proto.getIndicesList().stream().mapToInt(Integer::intValue).toArray();
    require(
        indices.length == proto.getMassesCount()
            && IntStream.of(indices).allMatch(index -> index >= 0 && index < support.size()),
        "an item's indices do not fit its support");
    double[] masses = new double[support.size()];
    Vectors.scatter(Protos.array(proto.getMassesList()), indices, masses);
    return Measure.on(support, masses);
  }
}
