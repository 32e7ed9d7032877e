package dev.wasserstein.data;

import com.oracle.labs.mlrg.olcut.provenance.ObjectProvenance;
import dev.wasserstein.internal.codec.RecordFile;
import dev.wasserstein.internal.codec.SpaceCodec;
import dev.wasserstein.internal.protos.DatasetHeaderProto;
import dev.wasserstein.internal.protos.SavedExampleProto;
import dev.wasserstein.internal.util.AtomicFile;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Protos;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.MutableDataset;
import org.tribuo.provenance.DataProvenance;
import org.tribuo.provenance.DatasetProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * A data set with its space, as saved in a file. Features, outputs, weights, clouds, gradient
 * labels and provenance come back to the last bit; other metadata comes back as text.
 *
 * <pre>{@code
 * new DatasetFile(space, labelled).save(path);
 * Dataset<Regressor> again = DatasetFile.load(path).dataset();
 * }</pre>
 *
 * @param space how the examples are read as measures
 * @param dataset the examples
 */
public record DatasetFile(MeasureSpace space, Dataset<Regressor> dataset) {
  private static final byte[] SIGNATURE = RecordFile.signature("data set 1");

  /** Writes the file. An existing one is replaced only once the new one is whole. */
  public void save(Path file) throws IOException {
    List<String> features = List.copyOf(new TreeSet<>(dataset.getFeatureMap().keySet()));
    Map<String, Integer> positions = new HashMap<>();
    features.forEach(name -> positions.put(name, positions.size()));
    AtomicFile.write(
        file,
        out -> {
          out.write(SIGNATURE);
          out.write(RecordFile.frame(header(features)));
          int index = 0;
          for (Example<Regressor> example : dataset.getData()) {
            Parallel.checkInterrupted();
            Datasets.check(space, example, index++);
            out.write(RecordFile.frame(ExampleCodec.toProto(example, positions)));
          }
        });
  }

  private DatasetHeaderProto header(List<String> features) {
    // A loaded data set describes itself, but not a view or a transform that lies behind it.
    DatasetProvenance whole = dataset.getProvenance();
    boolean plain =
        dataset instanceof MutableDataset
            && whole.getTransformationProvenance().getList().isEmpty();
    return DatasetHeaderProto.newBuilder()
        .setSpace(SpaceCodec.write(space))
        .setProvenance(Protos.bytes(plain ? whole.getSourceProvenance() : whole))
        .addAllFeatures(features)
        .setSize(dataset.size())
        .build();
  }

  /**
   * Reads a file of {@link #save}.
   *
   * @throws IOException naming the file, if it is cut off, altered, or not such a file
   */
  public static DatasetFile load(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      RecordFile records = new RecordFile(in);
      if (!records.startsWith(SIGNATURE)) {
        throw new IOException(file + " is not a saved data set that this release reads");
      }
      DatasetHeaderProto header = DatasetHeaderProto.parseFrom(next(records, file, "its header"));
      List<String> features = List.copyOf(header.getFeaturesList());
      List<Example<Regressor>> examples = new ArrayList<>();
      while (examples.size() < header.getSize()) {
        byte[] record = next(records, file, "example " + examples.size());
        examples.add(ExampleCodec.example(SavedExampleProto.parseFrom(record), features));
      }
      ObjectProvenance provenance = Protos.provenance(header.getProvenance());
      MeasureSpace space = SpaceCodec.read(header.getSpace());
      return new DatasetFile(
          space,
          Datasets.of(space, examples, (DataProvenance) provenance, new RegressionFactory()));
    }
  }

  private static byte[] next(RecordFile records, Path file, String place) throws IOException {
    return records
        .next()
        .orElseThrow(() -> new IOException(file + " is cut off or altered at " + place));
  }
}
