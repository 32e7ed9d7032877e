package dev.wasserstein.regression;

import static dev.wasserstein.regression.Problem.predictions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.wasserstein.Threads;
import dev.wasserstein.internal.cylinder.Median;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.junit.jupiter.api.Test;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.ensemble.EnsembleModel;
import org.tribuo.regression.Regressor;

class EnsembleTest {
  private final Dataset<Regressor> data = Problem.GRID.costs(60, 1, 2);

  private Model<Regressor> train() {
    return new EnsembleTrainer(Kind.NETWORK.on(Problem.GRID), 4).train(data);
  }

  @Test
  void predictsTheMedianOfDifferentMembers() {
    EnsembleModel<Regressor> ensemble = (EnsembleModel<Regressor>) train();
    List<double[]> members =
        ensemble.getModels().stream().map(member -> predictions(member, data)).toList();
    double[] combined =
        predictions(Model.deserialize(ensemble.serialize()).castModel(Regressor.class), data);
    for (int i = 0; i < combined.length; i++) {
      int row = i;
      double[] sorted = members.stream().mapToDouble(values -> values[row]).sorted().toArray();
      assertThat(Arrays.stream(sorted).distinct()).hasSize(4);
      assertThat(combined[i]).isCloseTo((sorted[1] + sorted[2]) / 2, within(1e-4));
    }
  }

  @Test
  void isTheSameOnAnyNumberOfThreads() {
    assertThat(predictions(Threads.limit(4, this::train), data))
        .isEqualTo(predictions(Threads.limit(1, this::train), data));
  }

  @Test
  void theMedianHonoursWeightsAndTies() {
    assertThat(
            Median.of(new double[] {1, 3, 1})
                .evaluate(List.of(DMatrixRMaj.wrap(1, 3, new double[] {5, 1, 9})))
                .data)
        .containsExactly(1);
    assertThat(
            Median.of(new double[] {1, 1, 1, 1})
                .evaluate(List.of(DMatrixRMaj.wrap(1, 4, new double[] {0, 7, 0, 0})))
                .data)
        .containsExactly(0);
  }
}
