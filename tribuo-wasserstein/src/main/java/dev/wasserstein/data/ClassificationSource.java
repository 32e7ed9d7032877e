package dev.wasserstein.data;

import com.oracle.labs.mlrg.olcut.config.Config;
import java.util.Iterator;
import java.util.stream.StreamSupport;
import org.tribuo.ConfigurableDataSource;
import org.tribuo.Example;
import org.tribuo.OutputFactory;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.impl.ArrayExample;
import org.tribuo.regression.Regressor;

/**
 * The examples of a {@link FileSource}, with their classes as outputs. The file source's {@code
 * classColumn} or {@code classFromDirectory} option gives the classes; with neither, each output is
 * Tribuo's unknown label, as for prediction.
 *
 * <pre>{@code
 * Dataset<Label> data =
 *     HistogramCsvSource.builder(file, space).classColumn("soil").build().classificationDataset();
 * }</pre>
 */
public final class ClassificationSource implements ConfigurableDataSource<Label> {
  @Config(mandatory = true, description = "The file source that reads the measures and classes.")
  private FileSource source;

  /** For OLCUT, which sets the fields. */
  @SuppressWarnings("NullAway.Init")
  private ClassificationSource() {}

  ClassificationSource(FileSource source) {
    this.source = source;
  }

  @Override
  public Iterator<Example<Label>> iterator() {
    return StreamSupport.stream(source.spliterator(), false)
        .map(ClassificationSource::relabel)
        .iterator();
  }

  private static Example<Label> relabel(Example<Regressor> original) {
    Label label =
        original
            .getMetadataValue(FileSource.CLASS_KEY)
            .map(name -> new Label(name.toString()))
            .orElse(LabelFactory.UNKNOWN_LABEL);
    Example<Label> example = new ArrayExample<>(label, original, original.getWeight());
    original.getMetadata().forEach(example::setMetadataValue);
    return example;
  }

  @Override
  public OutputFactory<Label> getOutputFactory() {
    return new LabelFactory();
  }

  @Override
  public FileSourceProvenance getProvenance() {
    return new FileSourceProvenance(this, source.getContentHash(), "");
  }

  @Override
  public String toString() {
    return "classes of " + source;
  }
}
