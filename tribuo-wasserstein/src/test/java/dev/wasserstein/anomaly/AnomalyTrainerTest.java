package dev.wasserstein.anomaly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.tribuo.Model;
import org.tribuo.MutableDataset;
import org.tribuo.anomaly.AnomalyFactory;
import org.tribuo.anomaly.Event;
import org.tribuo.anomaly.evaluation.AnomalyEvaluator;

class AnomalyTrainerTest {
  private static final Grid LINE = Grid.of(30);
  private static final MeasureSpace SPACE = MeasureSpace.histograms(LINE);
  private final SplittableRandom random = new SplittableRandom(1);

  private Measure drawBump(double centre) {
    return Measure.on(
        LINE,
        IntStream.range(0, 30)
            .mapToDouble(
                bin -> Math.exp(-Math.pow(bin - centre, 2) / 18) * random.nextDouble(0.8, 1.2))
            .toArray());
  }

  private List<Measure> drawOrdinary(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> drawBump((i % 2 == 0 ? 10 : 18) + random.nextDouble(2)))
        .toList();
  }

  @Test
  void aGapBetweenClustersIsAnomalousEvenIfMarkedExamplesLieThere() {
    MutableDataset<Event> data =
        MutableDataset.createDeepCopy(SPACE.anomalyDataset(drawOrdinary(1000)));
    IntStream.range(0, 100)
        .forEach(_ -> data.add(SPACE.example(drawBump(15), AnomalyFactory.ANOMALOUS_EVENT)));

    Model<Event> model =
        Model.deserialize(
                AnomalyTrainer.builder(SPACE).falseAlarms(0.1).build().train(data).serialize())
            .castModel(Event.class);

    assertThat(
            model
                .predict(SPACE.example(drawBump(15), AnomalyFactory.UNKNOWN_EVENT))
                .getOutput()
                .getType())
        .isEqualTo(Event.EventType.ANOMALOUS);
    assertThat(
            new AnomalyEvaluator()
                .evaluate(model, SPACE.anomalyDataset(drawOrdinary(1000)))
                .getFalsePositives())
        .isBetween(50L, 150L);
  }

  @Test
  void aHistogramSpreadWiderThanAnyInTrainingIsAnomalous() {
    Grid line = Grid.of(200);
    MeasureSpace space = MeasureSpace.histograms(line);
    List<Measure> spiky =
        Stream.generate(() ->
                Measure.on(
                    line,
                    IntStream.range(0, 200)
                        .mapToDouble(bin -> bin >= 20 && random.nextInt(4) == 0 ? 1 : 0)
                        .toArray()))
            .limit(500)
            .toList();
    AnomalyModel model = new AnomalyTrainer(space).train(space.anomalyDataset(spiky));
    assertThat(model.evaluate(Measure.on(line, Vectors.fill(200, 1)))).isGreaterThan(1);
  }
}
