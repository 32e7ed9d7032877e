package dev.wasserstein.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.oracle.labs.mlrg.olcut.util.Pair;
import dev.wasserstein.Threads;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.impl.ArrayExample;
import org.tribuo.regression.Regressor;

class CylinderModelTest {
  private static final Problem GRID = Problem.GRID;

  @ParameterizedTest
  @CsvSource({
    "30,1,not on the support",
    "07,-1,negative mass",
    "07,Infinity,not finite",
    "07,0,total mass is zero"
  })
  void badInputIsRefusedWithCauseAndPlace(String feature, double value, String cause) {
    CylinderModel model = Kind.POTENTIAL.on(GRID).train(GRID.costs(10, 1, 2));
    Example<Regressor> bad =
        new ArrayExample<>(new Regressor("DIM-0", 0), new String[] {feature}, new double[] {value});
    List<Example<Regressor>> batch = List.of(GRID.data(1, 2).getExample(0), bad);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.predict(bad))
        .withMessageContaining(cause);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.predict(batch))
        .withMessageStartingWith("example 1")
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @EnumSource
  void sixteenThreadsGetTheAnswersOfOne(Problem problem) {
    CylinderModel model = Kind.NETWORK.on(problem).train(problem.costs(40, 1, 2));
    Dataset<Regressor> test = problem.data(200, 2);
    Supplier<String> answers =
        () ->
            Arrays.toString(Problem.predictions(model, test))
                + test.getData().stream().map(e -> model.predict(e).getOutput()).toList();
    assertThat(Threads.limit(16, () -> Parallel.map(32, i -> answers.get())))
        .isEqualTo(Collections.nCopies(32, Threads.limit(1, answers)));
  }

  @Test
  void explanationsFindTheBinsThatMatter() {
    List<Measure> measures = GRID.measures(300, 1);
    Dataset<Regressor> data =
        GRID.space.dataset(
            measures, measures.stream().mapToDouble(m -> m.mass(14) - 3 * m.mass(9)).toArray());
    CylinderModel model = TikhonovTrainer.builder(GRID.space).ridgeFunctions(0).build().train(data);
    assertThat(model.getTopFeatures(2).get("DIM-0"))
        .extracting(Pair::getA)
        .containsExactly("09", "14");
    double meanMass = measures.stream().mapToDouble(m -> m.mass(9)).average().orElseThrow();
    Pair<String, Double> first =
        model.getExcuse(data.getExample(0)).orElseThrow().getScores().get("DIM-0").getFirst();
    double slope = -3 - (measures.getFirst().mass(14) - 3 * measures.getFirst().mass(9));
    assertThat(first.getA()).isEqualTo("09");
    assertThat(first.getB())
        .isCloseTo(slope * (measures.getFirst().mass(9) - meanMass), withinPercentage(2));
  }
}
