package dev.wasserstein.regression;

import static dev.wasserstein.internal.util.Checks.require;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.oracle.labs.mlrg.olcut.provenance.Provenance;
import com.oracle.labs.mlrg.olcut.provenance.primitives.DoubleProvenance;
import com.oracle.labs.mlrg.olcut.util.Pair;
import dev.wasserstein.data.DistanceTarget;
import dev.wasserstein.data.Groups;
import dev.wasserstein.data.MeasureSpace;
import dev.wasserstein.internal.cylinder.Binary;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.Leaf;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.model.ConformalQuantile;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.protos.ConformalModelProto;
import dev.wasserstein.internal.training.DataSplit;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.internal.util.Protos;
import dev.wasserstein.model.MeasureModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tribuo.Dataset;
import org.tribuo.Example;
import org.tribuo.Excuse;
import org.tribuo.Model;
import org.tribuo.Prediction;
import org.tribuo.Trainer;
import org.tribuo.dataset.DatasetView;
import org.tribuo.protos.core.ModelProto;
import org.tribuo.provenance.ModelProvenance;
import org.tribuo.regression.Regressor;

/**
 * Any regression model, ensembles included, with prediction intervals by split conformal
 * calibration (Lei et al., arXiv 1604.04173). For an example of a new {@linkplain Groups group}
 * from the distribution of the calibration data, each output's interval holds the target with at
 * least the chosen probability. It promises nothing for other inputs, so the interval of one that a
 * {@link NoveltyTrainer} finds novel says that it does not hold. Predictions are the inner model's
 * own. Immutable and thread-safe if that is.
 */
public final class ConformalModel extends Model<Regressor> implements MeasureModel<Regressor> {
  /** The version of the saved form. */
  public static final int CURRENT_VERSION = ModelEnvelope.VERSION;

  private static final long serialVersionUID = 1L;

  private final Model<Regressor> model;
  private final CylinderModel novelty;

  /** For each output, the factor on its half width. Without it, that is 1. */
  private final @Nullable CylinderModel difficulty;

  private final double level;
  private final double[] halfWidths;
  private final transient List<String> names;
  private final transient Lazy<Predictor> predictor = new Lazy<>(this::createPredictor);

  private ConformalModel(
      String name,
      ModelProvenance provenance,
      Model<Regressor> model,
      CylinderModel novelty,
      @Nullable CylinderModel difficulty,
      double level,
      double[] halfWidths) {
    super(name, provenance, model.getFeatureIDMap(), model.getOutputIDInfo(), false);
    this.model = model;
    this.novelty = novelty;
    this.difficulty = difficulty;
    this.level = Checks.fraction("the level", level);
    this.halfWidths = halfWidths;
    this.names = OutputCodec.of(outputIDInfo).names();
    require(halfWidths.length == names.size(), "the intervals do not fit the outputs");
    require(
        novelty.outputNames().equals(List.of(NoveltyTrainer.OUTPUT)),
        "the novelty score must come from a NoveltyTrainer");
  }

  /**
   * Holds out a fifth of the groups, or as many as the level needs, trains on the rest and
   * calibrates on what was held out. From 60 training groups on, an interval's width follows the
   * error that cross-validation finds near its input.
   *
   * @param level the probability of coverage, such as 0.9
   * @throws IllegalArgumentException saying how many groups are needed, if there are too few
   */
  public static ConformalModel train(
      Trainer<Regressor> trainer, MeasureSpace space, Dataset<Regressor> data, double level) {
    InputSet inputs = InputSet.of(space, data);
    SplittableRandom random = new SplittableRandom(Trainer.DEFAULT_SEED);
    DataSplit split = ConformalQuantile.holdOutCalibration(inputs, level, random);
    InputSet training = inputs.selectRows(split.training());
    Model<Regressor> model = trainer.train(createView(data, split.training(), "training"));

    return calibrate(
        model,
        new NoveltyTrainer(space).train(data),
        training.countGroups() < DifficultyFitter.MIN_GROUPS
            ? null
            : DifficultyFitter.fit(trainer, data, training, model.getProvenance(), random),
        createView(data, split.heldOut(), "calibration"),
        level);
  }

  static Dataset<Regressor> createView(Dataset<Regressor> data, int[] rows, String part) {
    DatasetView<Regressor> view = new DatasetView<>(data, rows, "conformal " + part);
    view.setStoreIndices(false);
    return view;
  }

  /**
   * Calibrates a model on examples that played no part in its training. Weights are ignored, and
   * all intervals of one output have the same width.
   *
   * @param novelty a {@link NoveltyTrainer}'s model of the data that the model is meant for
   */
  public static ConformalModel calibrate(
      Model<Regressor> model, CylinderModel novelty, Dataset<Regressor> heldOut, double level) {
    return calibrate(model, novelty, null, heldOut, level);
  }

  private static ConformalModel calibrate(
      Model<Regressor> model,
      CylinderModel novelty,
      @Nullable CylinderModel difficulty,
      Dataset<Regressor> heldOut,
      double level) {
    List<Example<Regressor>> examples = heldOut.getData();
    int[] groups =
        IntStream.range(0, examples.size())
            .map(Groups.of(novelty.space(), examples)::findFirstExample)
            .toArray();
    List<Prediction<Regressor>> results = model.predict(examples);
    List<Prediction<Regressor>> factors =
        difficulty == null ? List.of() : difficulty.predict(examples);
    double[] halfWidths =
        OutputCodec.of(model.getOutputIDInfo()).names().stream()
            .mapToDouble(name -> {
              double[] scores =
                  IntStream.range(0, groups.length)
                      .mapToDouble(i ->
                          computeError(results.get(i), name, i)
                              / (factors.isEmpty()
                                  ? 1
                                  : getValue(factors.get(i).getOutput(), name)))
                      .toArray();
              return ConformalQuantile.compute(scores, groups, level);
            })
            .toArray();
    Map<String, Provenance> calibration =
        Map.of(
            "level",
            new DoubleProvenance("level", level),
            "calibration-data",
            heldOut.getProvenance());
    return new ConformalModel(
        model.getName(),
        describe(model, calibration),
        model,
        novelty,
        difficulty,
        level,
        halfWidths);
  }

  /** Returns the inner model's provenance under this class's name, with the calibration. */
  private static ModelProvenance describe(
      Model<Regressor> model, Map<String, Provenance> calibration) {
    ModelProvenance inner = model.getProvenance();
    Map<String, Provenance> entries = new HashMap<>(inner.getInstanceProvenance().getMap());
    entries.putAll(calibration);
    return new ModelProvenance(
        ConformalModel.class.getName(),
        inner.getTrainingTime(),
        inner.getDatasetProvenance(),
        inner.getTrainerProvenance(),
        entries);
  }

  private Predictor createPredictor() {
    Predictor inner = Predictor.of(model);
    require(inner.space().equals(novelty.space()), "the models in it have different spaces");
    Expression values = inner.output();
    Expression widths =
        difficulty == null
            ? Expression.of(new Leaf.Constant(halfWidths))
            : difficulty.predictor().output().apply(Binary.MULTIPLY, halfWidths);
    return inner
        .withOutput(values)
        .withTensor(GraphFormat.LOWER, values.apply(Binary.SUBTRACT, widths))
        .withTensor(GraphFormat.UPPER, values.apply(Binary.ADD, widths))
        .withTensor(GraphFormat.NOVELTY, novelty.predictor().output());
  }

  @Override
  public Predictor predictor() {
    return predictor.get();
  }

  @Override
  public MeasureSpace space() {
    return novelty.space();
  }

  @Override
  public List<String> outputNames() {
    return names;
  }

  @Override
  public OptionalDouble coverageLevel() {
    return OptionalDouble.of(level);
  }

  @Override
  public Model<Regressor> asModel() {
    return this;
  }

  static double computeError(Prediction<Regressor> prediction, String name, int index) {
    double error =
        Math.abs(
            getValue(prediction.getOutput(), name)
                - getValue(prediction.getExample().getOutput(), name));
    require(Double.isFinite(error), "example %d: it has no finite output '%s'", index, name);
    return error;
  }

  private static double getValue(Regressor output, String name) {
    return output.getDimension(name).map(Regressor.DimensionTuple::getValue).orElse(Double.NaN);
  }

  /** Returns the model that was calibrated. */
  public Model<Regressor> model() {
    return model;
  }

  /** Returns the novelty score. Above 1, an interval does not hold. */
  public CylinderModel novelty() {
    return novelty;
  }

  /** Returns the probability of coverage. */
  public double level() {
    return level;
  }

  /** Returns the interval for an example; the model must have one output. */
  public Interval interval(Example<Regressor> example) {
    require(names.size() == 1, "the model has the outputs %s; name the one that you want", names);
    return interval(predict(example), names.getFirst());
  }

  /** Returns the interval around one output of a prediction that this model made. */
  public Interval interval(Prediction<Regressor> prediction, String output) {
    require(names.contains(output), "there is no output '%s' among %s", output, names);
    double factor =
        difficulty == null
            ? 1
            : getValue(difficulty.predict(prediction.getExample()).getOutput(), output);
    double halfWidth = factor * halfWidths[names.indexOf(output)];
    double value = getValue(prediction.getOutput(), output);
    return new Interval(
        value - halfWidth, value, value + halfWidth, !isNovel(prediction.getExample()));
  }

  /**
   * Returns one output's interval, but answers a novel example by an exact solve, with an interval
   * of width zero.
   *
   * @param target the target that labelled the training data
   */
  public Interval intervalOrExact(
      Example<Regressor> example, String output, DistanceTarget target) {
    if (!isNovel(example)) {
      return interval(predict(example), output);
    }
    double value = target.solve(novelty.space().measure(example), output).value();
    return new Interval(value, value, value, true);
  }

  private boolean isNovel(Example<Regressor> example) {
    return !(novelty.predict(example).getOutput().getValues()[0] <= 1);
  }

  @Override
  public Prediction<Regressor> predict(Example<Regressor> example) {
    return model.predict(example);
  }

  @Override
  protected List<Prediction<Regressor>> innerPredict(Iterable<Example<Regressor>> examples) {
    return model.predict(examples);
  }

  @Override
  public Map<String, List<Pair<String, Double>>> getTopFeatures(int n) {
    return model.getTopFeatures(n);
  }

  @Override
  public Optional<Excuse<Regressor>> getExcuse(Example<Regressor> example) {
    return model.getExcuse(example);
  }

  /** Shares the inner model, because Tribuo's copy of an ensemble loses its weights. */
  @Override
  protected ConformalModel copy(String newName, ModelProvenance newProvenance) {
    return new ConformalModel(
        newName, newProvenance, model, novelty, difficulty, level, halfWidths);
  }

  @Override
  public ModelProto serialize() {
    return ModelEnvelope.wrapWithChecksum(
        this,
        ConformalModelProto.newBuilder()
            .setModel(model.serialize().toByteString())
            .setNovelty(novelty.serialize().toByteString())
            .setDifficulty(
                difficulty == null ? ByteString.EMPTY : difficulty.serialize().toByteString())
            .setProvenance(Protos.bytes(provenance))
            .setName(name)
            .setLevel(level)
            .addAllHalfWidths(Protos.repeated(halfWidths))
            .build());
  }

  /** Tribuo calls this to read the form of {@link #serialize}. */
  public static ConformalModel deserializeFromProto(int version, String className, Any message)
      throws InvalidProtocolBufferException {
    ConformalModelProto proto =
        ConformalModelProto.parseFrom(ModelEnvelope.unwrap(version, message));
    Model<Regressor> model =
        Model.deserialize(ModelProto.parseFrom(proto.getModel())).castModel(Regressor.class);
    return new ConformalModel(
        proto.getName(),
        proto.getProvenance().isEmpty()
            ? describe(model, Map.of("level", new DoubleProvenance("level", proto.getLevel())))
            : (ModelProvenance) Protos.provenance(proto.getProvenance()),
        model,
        ModelEnvelope.readNested(proto.getNovelty(), CylinderModel.class),
        proto.getDifficulty().isEmpty()
            ? null
            : ModelEnvelope.readNested(proto.getDifficulty(), CylinderModel.class),
        proto.getLevel(),
        Protos.array(proto.getHalfWidthsList()));
  }

  /** Writes the model. An existing file is replaced only once the new one is whole. */
  @Override
  public void serializeToFile(Path file) throws IOException {
    ModelEnvelope.save(this, file);
  }

  /** Reads a file of {@link #serializeToFile}, with the errors of {@link CylinderModel#load}. */
  public static ConformalModel load(Path file) throws IOException {
    return ModelEnvelope.load(file, ConformalModel.class);
  }

  private Object writeReplace() {
    return new ModelEnvelope.SerialForm(serialize());
  }
}
