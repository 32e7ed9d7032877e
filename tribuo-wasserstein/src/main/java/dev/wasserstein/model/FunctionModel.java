package dev.wasserstein.model;

import com.oracle.labs.mlrg.olcut.util.Pair;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.Differences;
import dev.wasserstein.internal.cylinder.Linearization;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.layout.InputSource;
import dev.wasserstein.internal.model.ModelEnvelope;
import dev.wasserstein.internal.model.OutputCodec;
import dev.wasserstein.internal.model.Predictor;
import dev.wasserstein.internal.model.TrainedFunction;
import dev.wasserstein.internal.util.Lazy;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.regression.TrainingReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.hipparchus.util.MathArrays;
import org.tribuo.Example;
import org.tribuo.Excuse;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.protos.core.ModelProto;

/**
 * A cylinder function F(μ) = ψ(∫φ₁dμ, …, ∫φₙdμ) as a Tribuo model (Fornasier, Heid and Sodini,
 * "Approximation Theory, Computing, and Deep Learning on the Wasserstein Space").
 *
 * <p>Networks compute in single precision, so an input evaluated alone can differ in the last
 * digits from the same input in a batch. Batches run on all cores. Prediction throws {@link
 * IllegalArgumentException} for an input that is not of {@link #space}. The methods that take no
 * output name need a model with one output. Those that take a {@link Measure} need a space with no
 * named covariates. Derivatives are in the coordinates after any axis transforms.
 *
 * @param <T> the kind of output
 */
public abstract class FunctionModel<T extends Output<T>> extends Model<T>
    implements MeasureModel<T> {
  private static final long serialVersionUID = 1L;

  private final transient TrainedFunction<T> function;
  private final transient Predictor predictor;
  private final transient OutputCodec<T> codec;
  private final transient Lazy<Differences> differences;

  /**
   * Wraps a function.
   *
   * @hidden
   */
  protected FunctionModel(TrainedFunction<T> function) {
    super(
        function.data().name(),
        function.data().provenance(),
        function.data().featureDomain(),
        function.data().outputDomain(),
        function.data().generatesProbabilities());
    this.function = function;
    this.predictor = function.predictor().withColumnsOf(provenance);
    this.codec = OutputCodec.of(outputIDInfo);
    this.differences =
        new Lazy<>(() -> Differences.on(function.predictor().space().support().orElseThrow()));
  }

  /**
   * Returns the function under this model's present name.
   *
   * @hidden
   */
  protected final TrainedFunction<T> function() {
    return function.rename(name, provenance);
  }

  @Override
  public Predictor predictor() {
    return predictor;
  }

  @Override
  public final Model<T> asModel() {
    return this;
  }

  /** Returns what the trainer chose and measured. */
  public final TrainingReport report() {
    return new TrainingReport(function.report());
  }

  @Override
  public final Prediction<T> predict(Example<T> example) {
    return codec.decode(example, predictor.computeOutput(predictor.readExample(example)));
  }

  @Override
  protected final List<Prediction<T>> innerPredict(Iterable<Example<T>> examples) {
    return predictor.predict(examples, codec);
  }

  /** Returns F(μ). */
  public final double evaluate(Measure measure) {
    return evaluate(measure, predictor.getOnlyOutput());
  }

  /** Returns one output of F(μ). */
  public final double evaluate(Measure measure, String output) {
    return predictor.computeOutput(predictor.readMeasure(measure))[predictor.findOutput(output)];
  }

  /** Returns F at each measure. */
  public final double[] evaluate(List<Measure> measures) {
    return evaluate(measures, predictor.getOnlyOutput());
  }

  /** Returns one output of F at each measure. */
  public final double[] evaluate(List<Measure> measures, String output) {
    return predictor.computeColumn(
        predictor.readMeasures(measures), GraphFormat.OUTPUT, predictor.findOutput(output));
  }

  /**
   * Returns the first variation at each of the measure's points, empty bins included: the rate at
   * which F changes as mass is taken evenly from μ and put there. Its integral by μ is zero.
   */
  public final double[] firstVariation(Measure measure) {
    return firstVariation(measure, predictor.getOnlyOutput());
  }

  /** Returns the {@linkplain #firstVariation(Measure) first variation} of one output. */
  public final double[] firstVariation(Measure measure, String output) {
    return linearize(predictor.readMeasure(measure), output).computeFirstVariation();
  }

  /**
   * Returns the {@linkplain #firstVariation(Measure) first variation} with an example's covariates.
   */
  public final double[] firstVariation(Example<?> example, String output) {
    return linearize(predictor.readExample(example), output).computeFirstVariation();
  }

  /**
   * Returns the Wasserstein gradient DF(μ, x) at each of the measure's points x, in the units of
   * the coordinates. It is analytic for clouds, and a finite difference on a fixed support.
   */
  public final double[][] gradient(Measure measure) {
    return gradient(measure, predictor.getOnlyOutput());
  }

  /** Returns the {@linkplain #gradient(Measure) Wasserstein gradient} of one output. */
  public final double[][] gradient(Measure measure, String output) {
    return computeGradient(linearize(predictor.readMeasure(measure), output));
  }

  /**
   * Returns the {@linkplain #gradient(Measure) Wasserstein gradient} with an example's covariates.
   */
  public final double[][] gradient(Example<?> example, String output) {
    return computeGradient(linearize(predictor.readExample(example), output));
  }

  private double[][] computeGradient(Linearization tangent) {
    return space().support().isPresent()
        ? differences.get().gradient(tangent.computeFirstVariation())
        : tangent.computeCloudGradient();
  }

  /** Returns ∫|DF(μ, x)|² dμ(x), whose mean over the data is the pre-Cheeger energy. */
  public final double energy(Measure measure) {
    return energy(measure, predictor.getOnlyOutput());
  }

  /** Returns the {@linkplain #energy(Measure) energy} of one output. */
  public final double energy(Measure measure, String output) {
    Linearization tangent = linearize(predictor.readMeasure(measure), output);
    return measure.integrate(
        space().support().isPresent()
            ? differences.get().squaredSlopes(tangent.computeFirstVariation())
            : Matrices.computeSquaredRowNorms(new DMatrixRMaj(tangent.computeCloudGradient())));
  }

  private Linearization linearize(InputSource source, String output) {
    return predictor.linearize(source.readInput(0), predictor.findOutput(output));
  }

  /** Returns the test functions φₖ, one a row, at each of the measure's points. */
  public final double[][] testFunctions(Measure measure) {
    return Linearization.evaluateTestFunctions(predictor.output(), space().transform(measure));
  }

  /**
   * Returns each atom's or bin's part in one output: its mass times the first variation there. The
   * parts sum to zero; removing an atom changes the output by about minus its part.
   */
  public final double[] attributeToAtoms(Example<?> example, String output) {
    return MathArrays.ebeMultiply(
        space().measure(example).masses(), firstVariation(example, output));
  }

  /**
   * Ranks a histogram's bins, or a cloud's axes, by their typical effect on each output: the mean
   * size of their {@linkplain #getExcuse attribution} over a sample of the training data.
   */
  @Override
  public final Map<String, List<Pair<String, Double>>> getTopFeatures(int n) {
    return function.explainer().rankImportance(predictor, featureIDMap, n);
  }

  /**
   * Attributes each output, largest in size first. A bin gets the first variation times its mass's
   * displacement from the training mean. A cloud's axis gets the integral of the gradient times the
   * coordinate's displacement from the training mean.
   */
  @Override
  public final Optional<Excuse<T>> getExcuse(Example<T> example) {
    return Optional.of(
        new Excuse<>(
            example,
            predict(example),
            function
                .explainer()
                .explain(predictor, featureIDMap, predictor.readExample(example).readInput(0))));
  }

  @Override
  public ModelProto serialize() {
    return ModelEnvelope.wrapWithChecksum(this, function().toProto());
  }

  /** Writes the model. An existing file is replaced only once the new one is whole. */
  @Override
  public final void serializeToFile(Path file) throws IOException {
    ModelEnvelope.save(this, file);
  }

  /** Makes Java serialization store the versioned form. */
  protected final Object writeReplace() {
    return new ModelEnvelope.SerialForm(serialize());
  }
}
