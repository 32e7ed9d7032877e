package dev.wasserstein.data;

import static dev.wasserstein.Rejections.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.tribuo.Example;
import org.tribuo.regression.Regressor;

class GroupsTest {
  private static final MeasureSpace SPACE = MeasureSpace.pointClouds(2);

  @Property(tries = 50, seed = "1")
  void groupsAreTheChainsOfCopiesAndSharedNames(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Measure> measures = Fixtures.clouds(2, 60, seed);
    int[] measure = random.ints(30, 0, 60).toArray();
    int[] name = random.ints(30, -20, 15).toArray();
    List<Example<Regressor>> examples = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      examples.add(SPACE.example(measures.get(measure[i])));
      if (name[i] >= 0) {
        examples.get(i).setMetadataValue(Groups.KEY, i % 2 == 0 ? name[i] : "" + name[i]);
      }
    }
    Groups groups = Groups.of(SPACE, examples);
    int[] folds = groups.folds(3, seed);
    for (int first = 0; first < 30; first++) {
      List<Integer> chain = new ArrayList<>(List.of(first));
      for (int next = 0; next < chain.size(); next++) {
        int i = chain.get(next);
        IntStream.range(0, 30)
            .filter(j -> measure[i] == measure[j] || name[i] >= 0 && name[i] == name[j])
            .filter(j -> !chain.contains(j))
            .forEach(chain::add);
      }
      for (int second = 0; second < 30; second++) {
        assertThat(groups.together(first, second)).isEqualTo(chain.contains(second));
      }
      assertThat(chain).extracting(i -> folds[i]).containsOnly(folds[first]);
    }
    assertThat(folds).containsOnly(0, 1, 2).isEqualTo(groups.folds(3, seed));
  }

  @Test
  void oneMeasureUnderOtherCovariatesIsNoCopy() {
    MeasureSpace space = SPACE.withCovariates(List.of("dose"));
    Measure measure = Fixtures.clouds(2, 1, 1).get(0);
    Groups groups =
        Groups.of(
            space,
            DoubleStream.of(1, 2, 1)
                .mapToObj(dose -> space.example(measure, new double[] {dose}, Fixtures.UNKNOWN))
                .toList());
    assertThat(groups.count()).isEqualTo(2);
    assertThat(groups.together(0, 2)).isTrue();
  }

  @Test
  void refusesMoreFoldsThanGroups() {
    Example<Regressor> example = SPACE.example(Fixtures.clouds(2, 1, 1).get(0));
    Groups groups = Groups.of(SPACE, List.of(example, example.copy()));
    assertThat(groups.count()).isOne();
    assertRejected(() -> groups.folds(2, 1), "2 folds", "there are 1");
  }
}
