package dev.wasserstein.internal.ridge;

import dev.wasserstein.internal.basis.CloudFunctions;
import dev.wasserstein.internal.basis.HistogramBasis;
import dev.wasserstein.internal.basis.Subspace;
import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.CylinderNetwork;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.cylinder.Expression;
import dev.wasserstein.internal.cylinder.LearnableFunctions;
import dev.wasserstein.internal.cylinder.Link;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.nn.Activation;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.NetworkWorkspace;
import dev.wasserstein.internal.training.TrainingSet;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** The basis of a linear span: the outputs of a fixed network of integrals, and a constant. */
public record FeatureBasis(LearnableFunctions functions, Network features) {
  private static final int CLOUD_FUNCTIONS = 512;
  private static final int SAMPLED_CLOUDS = 4096;
  private static final int ROWS_PER_BLOCK = 128;

  /** Integrals keep their natural sizes, so the ridge functions bend most where the data vary. */
  private static final double POWER = 1;

  /**
   * The spread of a ridge function's argument, and of its bias; the activation bends over about 2.
   */
  private static final double GAIN = 1.5;

  public static FeatureBasis fit(
      TrainingSet data,
      int testFunctions,
      int ridgeFunctions,
      double smoothing,
      SplittableRandom random) {
    Subspace.Cut cut = new Subspace.Cut(testFunctions, 0, POWER);
    FeatureBasis linear =
        data.inputs().space().support().isPresent()
            ? plain(data, HistogramBasis.fit(data, cut, smoothing, random).table())
            : ofClouds(data, data.rows(), cut, smoothing, random);
    if (ridgeFunctions == 0) {
      return linear;
    }
    int inputs = linear.features.countOutputs();
    Dense ridges =
        new Dense(
            Matrices.normal(inputs, ridgeFunctions, GAIN / Math.sqrt(inputs), random),
            Matrices.normal(1, ridgeFunctions, GAIN, random));
    return new FeatureBasis(linear.functions, linear.features.append(ridges, Activation.SMOOTH));
  }

  /** Returns the integrals and covariates themselves. */
  private static FeatureBasis plain(TrainingSet data, LearnableFunctions functions) {
    return new FeatureBasis(
        functions,
        new Network(functions.count() + data.inputs().space().covariateCount(), List.of()));
  }

  /** Takes the principal components of many random functions' integrals. */
  private static FeatureBasis ofClouds(
      TrainingSet data, int[] rows, Subspace.Cut cut, double smoothing, SplittableRandom random) {
    Scaler scaler = CloudFunctions.fitScaler(data.inputs());
    FeatureBasis raw =
        plain(
            data,
            CloudFunctions.createRidges(
                scaler, Math.max(CLOUD_FUNCTIONS, cut.limit()), smoothing, random));
    DMatrixRMaj inputs =
        Matrices.widen(raw.values(data, Sampling.subset(rows, SAMPLED_CLOUDS, random)));
    DMatrixRMaj mean = Subspace.centre(inputs);
    Subspace subspace =
        Subspace.find(CommonOps_DDRM.identity(inputs.numCols), inputs, mean, cut, random)
            .nonEmpty();
    Dense projection =
        new Dense(
            Matrices.narrow(subspace.functions()),
            Matrices.narrow(DMatrixRMaj.wrap(1, subspace.count(), subspace.offsets())));
    return new FeatureBasis(raw.functions, raw.features.append(projection));
  }

  /** Returns the inputs of the features at some rows, whose measures are given. */
  FMatrixRMaj inputs(TrainingSet data, int[] rows, List<Measure> measures) {
    return data.inputs().appendCovariates(functions.integrate(measures), rows);
  }

  /** Returns the number of basis functions, with the constant, which is the last. */
  public int size() {
    return features.countOutputs() + 1;
  }

  /** Returns the values of all but the constant at the given rows. */
  public FMatrixRMaj values(TrainingSet data, int[] rows) {
    FMatrixRMaj values = new FMatrixRMaj(rows.length, features.countOutputs());
    Parallel.forBlocks(
        rows.length,
        ROWS_PER_BLOCK,
        (from, to) -> {
          int[] block = Arrays.copyOfRange(rows, from, to);
          Matrices.copyRows(
              features.infer(inputs(data, block, data.inputs().getMeasures(block))), values, from);
        });
    return values;
  }

  /**
   * Returns the derivatives of all but the constant; sample i belongs to measure {@code owners[i]}.
   */
  FMatrixRMaj slopes(FMatrixRMaj inputs, int[] owners, List<DerivativeSample> samples) {
    FMatrixRMaj slopes = new FMatrixRMaj(samples.size(), features.countOutputs());
    Parallel.forBlocks(
        samples.size(),
        ROWS_PER_BLOCK,
        (from, to) -> {
          NetworkWorkspace workspace = new NetworkWorkspace(features);
          workspace.forward(
              Matrices.gather(inputs, Arrays.copyOfRange(owners, from, to), new FMatrixRMaj(0, 0)));
          FMatrixRMaj tangent = functions.createDerivatives().evaluate(samples.subList(from, to));
          Matrices.copyRows(
              workspace.computeJvp(Matrices.withColumns(tangent, inputs.numCols)), slopes, from);
        });
    return slopes;
  }

  /** Returns the function with the given coefficients, one column for each output. */
  public Expression combine(DMatrixRMaj coefficients, Scaler covariateScaler, List<Link> links) {
    int last = size() - 1;
    Dense mixture =
        new Dense(
            Matrices.narrow(CommonOps_DDRM.extract(coefficients, 0, last, 0, links.size())),
            Matrices.narrow(CommonOps_DDRM.extractRow(coefficients, last, null)));
    return new CylinderNetwork(functions, covariateScaler, features.append(mixture))
        .toExpression()
        .applyLinks(links);
  }
}
