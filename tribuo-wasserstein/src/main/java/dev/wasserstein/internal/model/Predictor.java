package dev.wasserstein.internal.model;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Evaluator;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.internal.cylinder.InputBlock;
import dev.wasserstein.internal.cylinder.Linearization;
import dev.wasserstein.internal.cylinder.Median;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.layout.Layout;
import dev.wasserstein.internal.layout.SourceColumns;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.model.MeasureModel;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.hipparchus.util.MathArrays;
import org.tribuo.Model;
import org.tribuo.classification.ensemble.FullyWeightedVotingCombiner;
import org.tribuo.ensemble.WeightedEnsembleModel;
import org.tribuo.protos.core.WeightedEnsembleModelProto;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.regression.ensemble.AveragingCombiner;

/** A model as named tensors of one space: the form that export, Spark and the command line take. */
public record Predictor(
    MeasureSpace space,
    Layout layout,
    List<String> outputNames,
    SequencedMap<String, Expression> tensors,
    SourceColumns columns)
    implements TensorRunner {
  /** Creates a predictor that accepts examples from any file columns. */
  public Predictor(
      MeasureSpace space,
      Layout layout,
      List<String> outputNames,
      SequencedMap<String, Expression> tensors) {
    this(space, layout, outputNames, tensors, SourceColumns.NONE);
  }

  /** Returns this predictor, restricted to the file columns that a model's provenance records. */
  public Predictor withColumnsOf(ModelProvenance provenance) {
    return new Predictor(
        space, layout, outputNames, tensors, SourceColumns.find(provenance.getDatasetProvenance()));
  }

  /**
   * Returns the predictor of one of our models, or of a Tribuo ensemble of them.
   *
   * @throws IllegalArgumentException for any other model
   */
  public static Predictor of(Model<?> model) {
    if (model instanceof MeasureModel<?> own) {
      return own.predictor();
    }
    require(
        model instanceof WeightedEnsembleModel,
        "a %s cannot be exported; only cylinder models and their ensembles can",
        model.getClass().getName());
    WeightedEnsembleModel<?> ensemble = (WeightedEnsembleModel<?>) model;
    // An ensemble shows its weights and its combiner nowhere else.
    WeightedEnsembleModelProto saved =
        Protos.unpack(ensemble.serialize().getSerializedData(), WeightedEnsembleModelProto.class);
    double[] weights =
        MathArrays.normalizeArray(
            saved.getWeightsList().stream().mapToDouble(Float::doubleValue).toArray(), 1);
    String combiner = saved.getCombiner().getClassName();
    boolean isMedian = combiner.equals("dev.wasserstein.regression.MedianCombiner");
    require(
        isMedian
            || List.of(
                    AveragingCombiner.class.getName(), FullyWeightedVotingCombiner.class.getName())
                .contains(combiner),
        "an ensemble with a %s cannot be exported; use a combiner that averages",
        combiner);
    return combine(ensemble.getModels().stream().map(Predictor::of).toList(), weights, isMedian);
  }

  /** Returns the weighted median or mean of the members' outputs. */
  public static Predictor combine(List<Predictor> members, double[] weights, boolean isMedian) {
    Predictor first = members.getFirst();
    require(
        members.stream()
            .allMatch(member ->
                member.space.equals(first.space) && member.outputNames.equals(first.outputNames)),
        "the models in it have different spaces or outputs");
    List<Expression> outputs = members.stream().map(Predictor::output).toList();
    return first.withOutput(
        isMedian
            ? Expression.concat(outputs).apply(Median.of(weights))
            : Expression.sum(outputs, weights));
  }

  /** Returns the expression of the predictions. */
  public Expression output() {
    return tensors.firstEntry().getValue();
  }

  /** Returns the predictor of another expression alone. */
  public Predictor withOutput(Expression output) {
    return new Predictor(space, layout, outputNames, new LinkedHashMap<>(), columns)
        .withTensor(GraphFormat.OUTPUT, output);
  }

  /** Returns this predictor with one more tensor. */
  public Predictor withTensor(String name, Expression expression) {
    SequencedMap<String, Expression> more = new LinkedHashMap<>(tensors);
    more.put(name, expression);
    return new Predictor(
        space, layout, outputNames, Collections.unmodifiableSequencedMap(more), columns);
  }

  /** Returns one output to first order at an input. */
  public Linearization linearize(Input input, int column) {
    double[] unit = new double[outputNames.size()];
    unit[column] = 1;
    return new Linearization(output(), input, layout.countBins(), unit);
  }

  @Override
  public List<String> listTensorNames() {
    return List.copyOf(tensors.keySet());
  }

  @Override
  public void run(InputSource inputs, List<String> names, Sink sink) {
    inputs.forEachBlock(
        names.stream().map(tensors::get).toList(),
        (from, values) -> {
          for (int row = 0; row < values.getFirst().numRows; row++) {
            double[][] rows = new double[values.size()][];
            for (int tensor = 0; tensor < rows.length; tensor++) {
              rows[tensor] = Matrices.getRow(values.get(tensor), row);
            }
            sink.accept(from + row, rows);
          }
        });
  }

  @Override
  public double[] computeOutput(InputSource input) {
    try (InputBlock block = input.readBlock(0, 1)) {
      return new Evaluator(block).evaluate(output()).data;
    }
  }
}
