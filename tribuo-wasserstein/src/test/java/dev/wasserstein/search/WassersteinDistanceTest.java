package dev.wasserstein.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Wasserstein;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.ImmutableFeatureMap;
import org.tribuo.Model;
import org.tribuo.MutableFeatureMap;
import org.tribuo.classification.Label;
import org.tribuo.classification.ensemble.VotingCombiner;
import org.tribuo.clustering.ClusterID;
import org.tribuo.clustering.ClusteringFactory;
import org.tribuo.clustering.hdbscan.HdbscanModel;
import org.tribuo.clustering.hdbscan.HdbscanTrainer;
import org.tribuo.common.nearest.KNNModel;
import org.tribuo.common.nearest.KNNTrainer;
import org.tribuo.datasource.ListDataSource;
import org.tribuo.math.la.DenseVector;
import org.tribuo.math.la.SGDVector;
import org.tribuo.provenance.SimpleDataSourceProvenance;

class WassersteinDistanceTest {
  private static final MeasureSpace SPACE = Blobs.HISTOGRAMS.space;
  private static final WassersteinQueryFactory FACTORY =
      new WassersteinQueryFactory(new WassersteinDistance(SPACE, 2));

  private static List<Model<?>> reload(Model<?> model) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(model);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return List.of(model, Model.deserialize(model.serialize()), (Model<?>) in.readObject());
    }
  }

  @Test
  void nearestNeighbourModelTrainsSavesAndLoads() throws IOException, ClassNotFoundException {
    List<Measure> items = Blobs.HISTOGRAMS.draw(30, 0.6, 1);
    Dataset<Label> data =
        SPACE.classificationDataset(
            items, IntStream.range(0, 30).mapToObj(Integer::toString).toList());
    List<Measure> queries = Blobs.HISTOGRAMS.draw(6, 0.6, 2);
    List<String> expected =
        queries.stream()
            .map(query ->
                ""
                    + Sorting.argsort(
                        30, i -> Wasserstein.order(2).solve(items.get(i), query).distance())[0])
            .toList();
    Dataset<Label> test = SPACE.classificationDataset(queries, expected);
    for (Model<?> model :
        reload(
            new KNNTrainer<>(1, 1, new VotingCombiner(), KNNModel.Backend.THREADPOOL, FACTORY)
                .train(data))) {
      Model<Label> classifier = model.castModel(Label.class);
      assertThat(
              classifier.predict(test).stream()
                  .map(prediction -> prediction.getOutput().getLabel()))
          .isEqualTo(expected);
      assertThat(classifier.predict(test.getExample(0)).getOutput().getLabel())
          .isEqualTo(expected.getFirst());
    }
  }

  @Test
  void hdbscanFindsTheThreeClusters() throws IOException, ClassNotFoundException {
    ClusteringFactory outputs = new ClusteringFactory();
    List<Example<ClusterID>> examples =
        Blobs.HISTOGRAMS.draw(30, 0.1, 3).stream()
            .map(measure -> SPACE.example(measure, outputs.getUnknownOutput()))
            .toList();
    Dataset<ClusterID> data =
        SPACE.dataset(
            new ListDataSource<>(
                examples, outputs, new SimpleDataSourceProvenance("blobs", outputs)));
    for (Model<?> model : reload(new HdbscanTrainer(6, 3, FACTORY).train(data))) {
      List<Integer> labels = ((HdbscanModel) model).getClusterLabels();
      assertThat(labels.subList(0, 3)).doesNotHaveDuplicates();
      assertThat(labels)
          .isEqualTo(IntStream.range(0, 30).mapToObj(i -> labels.get(i % 3)).toList());
      assertThat(model.castModel(ClusterID.class).predict(examples.get(4)).getOutput().getID())
          .isEqualTo(labels.get(4));
    }
  }

  @Test
  void provenanceRebuildsTheFactory() {
    assertThat(Protos.instantiate(FACTORY.getProvenance(), WassersteinQueryFactory.class))
        .isEqualTo(FACTORY);
  }

  @Test
  void featureIdsFollowTheSpellingOfTheNames() {
    MeasureSpace space = MeasureSpace.histograms(Grid.of(3), List.of("F2", "F1", "F10"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new WassersteinDistance(space, 1))
        .withMessageContaining("'F1' and 'F10'");
    for (String suffix : List.of("", "@value")) {
      MutableFeatureMap features = new MutableFeatureMap();
      space.columnNames().forEach(name -> features.add(name + suffix, 1));
      ImmutableFeatureMap ids = new ImmutableFeatureMap(features);
      DenseVector first = new DenseVector(3);
      DenseVector last = new DenseVector(3);
      first.set(ids.getID("F2" + suffix), 5);
      last.set(ids.getID("F10" + suffix), 1);
      assertThat(new WassersteinDistance(space, 1, features).computeDistance(first, last))
          .isEqualTo(2);
    }
  }

  @Test
  void rejectsShortVectorsAndClouds() {
    SGDVector[] vectors = {new DenseVector(36, 1), new DenseVector(35, 1)};
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FACTORY.createNeighboursQuery(vectors))
        .withMessageContaining("vector 1: a vector of size 35 does not cover");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new WassersteinDistance(Blobs.CLOUDS.space, 2))
        .withMessageContaining("embedDataset");
  }
}
