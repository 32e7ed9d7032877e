package dev.wasserstein.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.internal.basis.CloudFunctions;
import dev.wasserstein.internal.basis.HistogramBasis;
import dev.wasserstein.internal.basis.Subspace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.PointNetwork;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.ParameterSet;
import dev.wasserstein.internal.nn.Ratio;
import dev.wasserstein.internal.training.AdversarialObjective;
import dev.wasserstein.internal.training.AtomTable;
import dev.wasserstein.internal.training.BasisEncoder;
import dev.wasserstein.internal.training.Encoder;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.training.Learner;
import dev.wasserstein.internal.training.MaximumNetworks;
import dev.wasserstein.internal.training.PointEncoder;
import dev.wasserstein.internal.training.RegressionLoss;
import dev.wasserstein.internal.training.SupervisedObjective;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.NormOps_FDRM;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tribuo.Dataset;
import org.tribuo.regression.Regressor;

/** The objectives' derivatives by every parameter, against finite differences. */
class ObjectiveGradientTest {
  private static final int[] ROWS = IntStream.range(0, 24).toArray();
  private static final float STEP = 1.5e-3f;

  private final SplittableRandom random = new SplittableRandom(1);

  enum Functions {
    BASIS,
    TABLE,
    POINTS,
    SMOOTHED_POINTS,
    LARGE_CLOUDS
  }

  @ParameterizedTest
  @CsvSource({
    "BASIS,SQUARED",
    "BASIS,RELATIVE",
    "TABLE,SQUARED",
    "POINTS,SQUARED",
    "POINTS,ABSOLUTE",
    "SMOOTHED_POINTS,SQUARED",
    "LARGE_CLOUDS,SQUARED"
  })
  void valuesGradientLabelsAndEnergy(Functions functions, RegressionLoss.Kind loss) {
    TrainingSet data = data(functions);
    Learner learner = learner(data, functions, 2);
    SupervisedObjective objective =
        new SupervisedObjective(
            data,
            learner,
            new RegressionLoss(data, loss, false),
            new SupervisedObjective.Weights(0.7, 0.3, true));
    DoubleSupplier value =
        () ->
            Arrays.stream(objective.differentiate(learner.partitionBatch(ROWS, 5), ROWS.length))
                .sum();
    value.getAsDouble();
    compare(learner, learner.partitionBatch(ROWS, 5), value);
  }

  @ParameterizedTest
  @CsvSource({"BASIS,true", "BASIS,false", "POINTS,true"})
  void bothPlayersOfTheGame(Functions functions, boolean sobolev) {
    TrainingSet data = data(functions);
    Learner solution = learner(data, functions, 2);
    Learner adversary = learner(data, functions, 3);
    AdversarialObjective game =
        new AdversarialObjective(
            data,
            solution,
            adversary,
            new AdversarialObjective.Rules(sobolev, false, sobolev ? 0.3 : 0, 1, 1, 0));
    compare(
        solution,
        game.new Round(ROWS, 5).differentiate(false),
        () -> game.new Round(ROWS, 5).residual());
    compare(
        adversary,
        game.new Round(ROWS, 5).differentiate(true),
        () -> -game.new Round(ROWS, 5).residual());
  }

  private static TrainingSet data(Functions functions) {
    Problem problem =
        functions == Functions.BASIS
            ? Problem.GRID
            : functions == Functions.TABLE ? Problem.BINS : Problem.CLOUDS;
    List<Measure> references = problem.measures(2, 9);
    DistanceTarget target =
        DistanceTarget.costs(Map.of("a", references.get(0), "b", references.get(1)), 2);
    List<Measure> measures =
        functions == Functions.LARGE_CLOUDS
            ? Problem.createLargeClouds(ROWS.length, 300, 1)
            : problem.measures(ROWS.length, 1);
    Dataset<Regressor> labelled = target.label(problem.space, measures);
    InputSet inputs = InputSet.of(problem.space, labelled);
    return new TrainingSet(inputs, new NetworkTrainer(problem.space).readTargets(labelled, inputs));
  }

  private Learner learner(TrainingSet data, Functions functions, int outputs) {
    Encoder encoder =
        switch (functions) {
          case BASIS ->
              new BasisEncoder(
                  data, HistogramBasis.fit(data, new Subspace.Cut(5, 0, 0.5), 0, random), random);
          case TABLE ->
              new PointEncoder(
                  data,
                  new AtomTable(data.inputs(), Scaler.NONE),
                  new MaximumNetworks(data, 3).potentials(ROWS, random));
          case POINTS, SMOOTHED_POINTS, LARGE_CLOUDS -> {
            Scaler scaler = CloudFunctions.fitScaler(data.inputs());
            yield new PointEncoder(
                data,
                new AtomTable(data.inputs(), scaler),
                CloudFunctions.createGated(
                    scaler, 6, 4, true, functions == Functions.SMOOTHED_POINTS ? 0.5 : 0, random));
          }
        };
    Network start = Network.identity(encoder.functions().count());
    Network hidden =
        (encoder.functions() instanceof PointNetwork ? start.append(new Ratio(4)) : start)
            .appendHidden(new int[] {7, 6}, random);
    return new Learner(
        data.inputs(), encoder, hidden.append(Dense.createRandom(6, outputs, 1, random)));
  }

  /** Moves each parameter along its gradient and along a random direction. */
  private void compare(Learner learner, List<Learner.Shard> shards, DoubleSupplier value) {
    List<FMatrixRMaj> gradients =
        IntStream.range(0, learner.parameters().parameters().size())
            .mapToObj(i ->
                ParameterSet.sumGradients(shards.stream().map(Learner.Shard::gradients).toList(), i)
                    .copy())
            .toList();
    for (int i = 0; i < gradients.size(); i++) {
      FMatrixRMaj gradient = gradients.get(i);
      float[] parameter = learner.parameters().parameters().get(i).values().data;
      float[] start = parameter.clone();
      for (FMatrixRMaj direction :
          List.of(
              gradient.copy(), Matrices.normal(gradient.numRows, gradient.numCols, 1, random))) {
        NormOps_FDRM.normalizeF(direction);
        Matrices.addScaled(parameter, STEP, direction.data, parameter.length);
        double above = value.getAsDouble();
        Matrices.addScaled(parameter, -2 * STEP, direction.data, parameter.length);
        double slope = (above - value.getAsDouble()) / (2 * STEP);
        System.arraycopy(start, 0, parameter, 0, start.length);
        assertThat(Arrays.stream(Matrices.rowProducts(gradient, direction)).sum())
            .as("parameter %d", i)
            .isCloseTo(slope, within(3e-4 + 0.01 * NormOps_FDRM.normF(gradient)));
      }
    }
  }
}
