package dev.wasserstein.internal.model;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.tribuo.Example;
import org.tribuo.Output;
import org.tribuo.OutputInfo;
import org.tribuo.Prediction;
import org.tribuo.anomaly.AnomalyInfo;
import org.tribuo.anomaly.Event;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelInfo;
import org.tribuo.regression.RegressionInfo;
import org.tribuo.regression.Regressor;

/** Turns a model's output vector into a Tribuo prediction. */
public sealed interface OutputCodec<T extends Output<T>> {
  /** The name of the one output of a novelty or anomaly score. */
  String NOVELTY = "novelty";

  /** Returns the codec of an output domain. */
  @SuppressWarnings("unchecked")
  static <T extends Output<T>> OutputCodec<T> of(OutputInfo<T> outputs) {
    Set<T> domain = outputs.getDomain();
    return (OutputCodec<T>)
        switch (outputs) {
          case RegressionInfo _ ->
              new Regression(
                  domain.stream()
                      .map(output -> ((Regressor) output).getNames()[0])
                      .sorted()
                      .toList());
          case LabelInfo _ ->
              new Classification(
                  domain.stream().map(output -> ((Label) output).getLabel()).sorted().toList());
          case AnomalyInfo _ -> new Anomaly(List.of(NOVELTY));
          default ->
              throw createIllegalArgument(
                  "outputs of a %s are not supported", outputs.getClass().getName());
        };
  }

  /** Returns the name of each entry of the vector, in text order. */
  List<String> names();

  Prediction<T> decode(Example<T> example, double[] values);

  /** Returns the vector of a prediction. */
  double[] encode(Prediction<T> prediction);

  /** The values of named outputs. */
  record Regression(List<String> names) implements OutputCodec<Regressor> {
    @Override
    public Prediction<Regressor> decode(Example<Regressor> example, double[] values) {
      Regressor output =
          values.length == 1
              ? new Regressor(names.getFirst(), values[0])
              : new Regressor(names.toArray(String[]::new), values);
      return new Prediction<>(output, example.size(), example);
    }

    @Override
    public double[] encode(Prediction<Regressor> prediction) {
      return prediction.getOutput().getValues();
    }
  }

  /** The probabilities of classes. */
  record Classification(List<String> names) implements OutputCodec<Label> {
    @Override
    public Prediction<Label> decode(Example<Label> example, double[] values) {
      Map<String, Label> scores = new LinkedHashMap<>();
      IntStream.range(0, values.length)
          .forEach(i -> scores.put(names.get(i), new Label(names.get(i), values[i])));
      return new Prediction<>(
          Collections.max(scores.values(), Comparator.comparingDouble(Label::getScore)),
          scores,
          example.size(),
          example,
          true);
    }

    @Override
    public double[] encode(Prediction<Label> prediction) {
      return names.stream()
          .map(prediction.getOutputScores()::get)
          .mapToDouble(Label::getScore)
          .toArray();
    }
  }

  /** A score that is above 1 for an anomaly. */
  record Anomaly(List<String> names) implements OutputCodec<Event> {
    @Override
    public Prediction<Event> decode(Example<Event> example, double[] values) {
      return new Prediction<>(
          new Event(
              values[0] <= 1 ? Event.EventType.EXPECTED : Event.EventType.ANOMALOUS, values[0]),
          example.size(),
          example);
    }

    @Override
    public double[] encode(Prediction<Event> prediction) {
      return new double[] {prediction.getOutput().getScore()};
    }
  }
}
