package dev.wasserstein.internal.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.PointNetwork;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.nn.Activation;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.training.AtomTable;
import dev.wasserstein.internal.training.Encoder;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.PointEncoder;
import dev.wasserstein.internal.training.Targets;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.FMatrixRMaj;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairObjectiveTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void gradientMatchesFiniteDifferences(boolean isEuclidean) {
    SplittableRandom random = new SplittableRandom(1);
    MeasureSpace space = MeasureSpace.pointClouds(2);
    List<Measure> clouds =
        Stream.generate(() ->
                Measure.on(
                    Support.of(random.doubles(6, -2, 2).toArray(), 2), random.doubles(3).toArray()))
            .limit(8)
            .toList();
    InputSet inputs = InputSet.of(space, space.dataset(clouds, new double[8]));
    Scaler scaler = Scaler.of(new double[2], new double[] {1, 1});
    Encoder encoder =
        new PointEncoder(
            new TrainingSet(inputs, Targets.NONE),
            new AtomTable(inputs, scaler),
            new PointNetwork(scaler, Network.identity(2).appendHidden(new int[] {4}, random)));
    PairHead head =
        new PairHead(
            isEuclidean
                ? Network.identity(0)
                : Network.identity(2).append(Activation.SILU, Dense.createRandom(2, 3, 2, random)),
            3);
    Network embedding =
        Network.identity(4)
            .appendHidden(new int[] {5}, random)
            .append(Dense.createRandom(5, head.countInputs(), 1, random));
    List<PairObjective.Sample> samples =
        IntStream.range(0, 4)
            .mapToObj(i ->
                new PairObjective.Sample(
                    new PairSampler.RowPair(i, i + 4, false),
                    20,
                    Matrices.normal(1, 3, 1, random).data,
                    Matrices.normal(1, 3, 1, random).data))
            .toList();
    PairObjective objective = new PairObjective(samples, encoder, embedding, head, 1);
    DoubleSupplier loss = () -> Arrays.stream(objective.differentiate(Vectors.range(4), 0)).sum();
    objective.differentiate(Vectors.range(4), 0);
    List<FMatrixRMaj> gradients =
        objective.getGradients(0).stream().map(FMatrixRMaj::copy).toList();
    float step = 0.004f;
    for (int parameter = 0; parameter < gradients.size(); parameter++) {
      float[] values = objective.parameters().parameters().get(parameter).values().data;
      for (int i = 0; i < values.length; i++) {
        float original = values[i];
        values[i] = original + step;
        double above = loss.getAsDouble();
        values[i] = original - step;
        double below = loss.getAsDouble();
        values[i] = original;
        assertThat((double) gradients.get(parameter).data[i])
            .isCloseTo((above - below) / (2 * step), within(1e-3));
      }
    }
  }
}
