package dev.wasserstein.cli;

import dev.wasserstein.ProgressListener;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.FileSource;
import dev.wasserstein.internal.model.TensorRunner;
import dev.wasserstein.internal.util.Protos;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Model;
import org.tribuo.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A model's scores on labelled data. */
@Command(
    name = "evaluate",
    sortOptions = false,
    description = "Scores a model on data that has the targets or classes.",
    footer = {"", "Example:", "  evaluate --model model --data test.csv"})
@SuppressWarnings("NullAway.Init")
final class EvaluateCommand extends Subcommand {
  @Mixin ModelOptions options;

  @Override
  void run(ProgressListener listener) throws IOException {
    options.useModel((model, runner) -> {
      FileSource source = options.openData(model, true);
      Optional<DistanceTarget> target =
          Protos.findConfigured(model.getProvenance().getDatasetProvenance(), DistanceTarget.class);
      Dataset<?> data =
          model.generatesProbabilities()
              ? source.classificationDataset()
              : target.isPresent()
                  ? target.get().withListener(listener).label(runner.space(), source)
                  : source.dataset();
      writeTable(null, Assessment.SCORE_COLUMNS, score(model, runner, data));
    });
  }

  @SuppressWarnings("unchecked")
  private static <T extends Output<T>> List<List<Object>> score(
      Model<T> model, TensorRunner runner, Dataset<?> data) {
    List<Example<T>> examples = ((Dataset<T>) data).getData();
    return Scores.list(
        "model", model, model.predict(examples), Scores.findCovered(runner, examples));
  }
}
