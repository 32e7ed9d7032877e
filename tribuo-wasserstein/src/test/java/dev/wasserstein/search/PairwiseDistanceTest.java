package dev.wasserstein.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.internal.util.Sorting;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import dev.wasserstein.transport.Wasserstein;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.classification.Label;
import org.tribuo.classification.ensemble.VotingCombiner;
import org.tribuo.common.nearest.KNNModel;
import org.tribuo.common.nearest.KNNTrainer;
import org.tribuo.math.distance.L2Distance;
import org.tribuo.math.neighbour.bruteforce.NeighboursBruteForceFactory;

class PairwiseDistanceTest {
  private static final Map<String, PairwiseDistanceModel> MODELS = new ConcurrentHashMap<>();

  @TempDir Path directory;

  static Stream<Arguments> listCases() {
    return Stream.of(Blobs.values())
        .flatMap(blobs -> Stream.of(Arguments.of(blobs, false), Arguments.of(blobs, true)));
  }

  private static PairwiseDistanceModel getModel(Blobs blobs, boolean isEuclidean) {
    return MODELS.computeIfAbsent(
        blobs + " " + isEuclidean,
        _ ->
            PairwiseDistanceTrainer.builder(blobs.space, 2)
                .euclidean(isEuclidean)
                .pairCount(1_000)
                .width(32)
                .epochs(20)
                .build()
                .train(blobs.draw(300, 0.7, 1)));
  }

  @ParameterizedTest
  @MethodSource("listCases")
  void estimatesUnseenPairsAsReported(Blobs blobs, boolean isEuclidean) {
    PairwiseDistanceModel model = getModel(blobs, isEuclidean);
    List<Measure> first = blobs.draw(200, 0.7, 2);
    List<Measure> second = blobs.draw(200, 0.7, 3).reversed();
    double[] estimates = model.estimateDistances(first, second);
    double error =
        IntStream.range(0, 200)
            .mapToDouble(i ->
                Math.abs(
                    estimates[i]
                            / Wasserstein.order(2).solve(first.get(i), second.get(i)).distance()
                        - 1))
            .average()
            .orElseThrow();
    assertThat(error)
        .isLessThan(0.06)
        .isBetween(model.heldOutError() / 3, model.heldOutError() * 3);
  }

  @ParameterizedTest
  @MethodSource("listCases")
  void isSymmetricAndAgreesAcrossBatchesAndFiles(Blobs blobs, boolean isEuclidean)
      throws IOException {
    PairwiseDistanceModel model = getModel(blobs, isEuclidean);
    model.save(directory.resolve("model"));
    PairwiseDistanceModel loaded = PairwiseDistanceModel.load(directory.resolve("model"));
    assertThat(loaded.getTrainerProvenance()).isEqualTo(model.getTrainerProvenance());
    List<Measure> measures = blobs.draw(140, 0.7, 4);
    double[][] square = model.estimateDistanceMatrix(measures);
    double[][] rectangle = model.estimateDistanceMatrix(measures.subList(0, 135), measures);
    for (int row = 0; row < 135; row += 19) {
      assertThat(model.estimateDistance(measures.get(row), measures.get(row))).isZero();
      for (int column = 0; column < 140; column += 19) {
        double distance = model.estimateDistance(measures.get(row), measures.get(column));
        assertThat(loaded.estimateDistance(measures.get(column), measures.get(row)))
            .isEqualTo(distance);
        assertThat(new double[] {square[row][column], rectangle[row][column]})
            .containsExactly(new double[] {distance, distance}, within(1e-4));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("listCases")
  void derivativesMatchFiniteDifferences(Blobs blobs, boolean isEuclidean) {
    PairwiseDistanceModel model = getModel(blobs, isEuclidean);
    Measure mu = blobs.draw(2, 0.7, 5).getFirst();
    Measure nu = blobs.draw(2, 0.7, 5).getLast();
    int atom = Sorting.argsort(mu.size(), i -> -mu.mass(i))[0];
    double step = 0.01;
    DoubleUnaryOperator reweighted =
        change -> {
          double[] masses = MathArrays.scale(1 - change, mu.masses());
          masses[atom] += change;
          return model.estimateDistance(Measure.on(mu.support(), masses), nu);
        };
    assertThat(model.computeFirstVariation(mu, nu)[atom])
        .isCloseTo(
            (reweighted.applyAsDouble(step) - reweighted.applyAsDouble(-step)) / (2 * step),
            within(2e-3));
    if (blobs == Blobs.CLOUDS) {
      DoubleUnaryOperator moved =
          change -> {
            double[] coordinates = mu.support().coordinates();
            coordinates[2 * atom] += change;
            return model.estimateDistance(mu.movedTo(Support.of(coordinates, 2)), nu);
          };
      assertThat(mu.mass(atom) * model.computeGradient(mu, nu)[atom][0])
          .isCloseTo(
              (moved.applyAsDouble(step) - moved.applyAsDouble(-step)) / (2 * step), within(2e-3));
    } else {
      // The distance falls as mu moves towards nu, which lies further along axis 0.
      assertThat(model.computeGradient(mu, nu)[atom][0]).isNegative();
    }
  }

  @Test
  void cloudsReachTribuoThroughTheEuclideanEmbedding() {
    PairwiseDistanceModel model = getModel(Blobs.CLOUDS, true);
    List<Measure> clouds = Blobs.CLOUDS.draw(30, 0.2, 6);
    double[][] embeddings = model.embed(clouds);
    assertThat(MathArrays.distance(embeddings[0], embeddings[1]))
        .isCloseTo(model.estimateDistance(clouds.get(0), clouds.get(1)), within(1e-4));
    Dataset<Label> data =
        model.embedDataset(
            Blobs.CLOUDS.space.classificationDataset(
                clouds, IntStream.range(0, 30).mapToObj(i -> "centre " + i % 3).toList()));
    Model<Label> classifier =
        new KNNTrainer<>(
                3,
                1,
                new VotingCombiner(),
                KNNModel.Backend.THREADPOOL,
                new NeighboursBruteForceFactory(new L2Distance(), 1))
            .train(data);
    Example<Label> unseen =
        Blobs.CLOUDS.space.example(Blobs.CLOUDS.draw(2, 0.2, 7).getLast(), new Label("unknown"));
    assertThat(classifier.predict(model.embedExample(unseen)).getOutput().getLabel())
        .isEqualTo("centre 1");
    assertThatThrownBy(() -> getModel(Blobs.CLOUDS, false).embed(clouds))
        .isInstanceOf(IllegalStateException.class);
  }

  @ParameterizedTest
  @EnumSource
  void dependsOnTheSeedAloneAndAcceptsDuplicates(Blobs blobs) {
    PairwiseDistanceTrainer trainer =
        PairwiseDistanceTrainer.builder(blobs.space, 1.5)
            .width(8)
            .epochs(2)
            .pairCount(300)
            .seed(7)
            .build();
    PairwiseDistanceTrainer rebuilt =
        Protos.instantiate(trainer.getProvenance(), PairwiseDistanceTrainer.class);
    List<Measure> measures =
        Stream.concat(blobs.draw(20, 0.7, 8).stream(), blobs.draw(20, 0.7, 8).stream()).toList();
    assertThat(Threads.limit(1, () -> trainer.train(measures)).estimateDistanceMatrix(measures))
        .isDeepEqualTo(
            Threads.limit(3, () -> rebuilt.train(measures)).estimateDistanceMatrix(measures));
  }

  @Test
  void rejectsBadInput() throws IOException {
    MeasureSpace space = Blobs.HISTOGRAMS.space;
    List<Measure> few = Blobs.HISTOGRAMS.draw(5, 0.7, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new PairwiseDistanceTrainer(space, 2).train(few))
        .withMessageContaining("at least 20 distinct");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new PairwiseDistanceTrainer(space.withTotalMass(), 2))
        .withMessageContaining("covariates");
    assertThatIllegalArgumentException()
        .isThrownBy(() ->
            PairwiseDistanceTrainer.builder(space, 2)
                .pairCount(Integer.MAX_VALUE)
                .build()
                .train(Blobs.HISTOGRAMS.draw(30, 1, 1)))
        .withMessageContaining("pairCount");
    PairwiseDistanceModel model = getModel(Blobs.HISTOGRAMS, false);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.estimateDistanceMatrix(few, Blobs.CLOUDS.draw(1, 1, 1)))
        .withMessageContaining("column 0: the measure is on another support");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.estimateDistanceMatrix(Collections.nCopies(20_000, few.getFirst())))
        .withMessageContaining("exceed the limit");
    Path file = Files.writeString(directory.resolve("model"), "text");
    assertThatThrownBy(() -> PairwiseDistanceModel.load(file))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("signature");
  }
}
