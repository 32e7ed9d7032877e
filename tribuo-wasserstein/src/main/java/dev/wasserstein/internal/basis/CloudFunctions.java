package dev.wasserstein.internal.basis;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.cylinder.DerivativeSample;
import dev.wasserstein.internal.cylinder.PointNetwork;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.nn.Activation;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Gate;
import dev.wasserstein.internal.nn.Jitter;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.Periodic;
import dev.wasserstein.internal.training.InputSet;
import dev.wasserstein.internal.util.Sampling;
import dev.wasserstein.internal.util.Vectors;
import dev.wasserstein.measure.Measure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.hipparchus.util.MathArrays;

/** The scaling of clouds' coordinates, and random test functions in the scaled coordinates. */
public final class CloudFunctions {
  /** Without biases every unit would bend at the centre, and few shapes could be told apart. */
  private static final double BIAS_DEVIATION = 0.5;

  private static final int SAMPLED_ATOMS = 1 << 15;

  /** The share of atoms at either end of an axis that does not count towards its range. */
  private static final double TAIL_SHARE = 0.005;

  /** No standardized coordinate exceeds this, however constant its axis is otherwise. */
  private static final double MAX_STANDARDIZED = 10;

  /** Sines of more coordinates than this would outweigh the rest of the network. */
  private static final int MAX_PERIODIC_FEATURES = 256;

  private static final int FREQUENCY_COUNT = 4;

  /** In turns for each standard deviation of a coordinate. */
  private static final double FREQUENCY_DEVIATION = 0.3;

  private static final double GAIN = 1.5;

  /** Small, so that pooling starts out near the plain mean. */
  private static final double OUTPUT_GAIN = 0.3;

  private CloudFunctions() {}

  /**
   * Returns a scaler that withstands outliers. It clamps each axis to its central range, extended
   * by that range's length on either side, and takes the mean and deviation of what is left.
   */
  public static Scaler fitScaler(InputSet inputs) {
    DMatrixRMaj atoms = sampleAtoms(inputs);
    int dimension = atoms.numCols - 1;
    double[] weights = CommonOps_DDRM.extractColumn(atoms, dimension, null).data;
    double total = Arrays.stream(weights).sum();
    double[][] fields = new double[4][dimension];
    for (int axis = 0; axis < dimension; axis++) {
      double[] values = CommonOps_DDRM.extractColumn(atoms, axis, null).data;
      double[] sorted = Arrays.stream(values).sorted().toArray();
      int tail = (int) (TAIL_SHARE * sorted.length);
      tail = sorted[tail] < sorted[sorted.length - 1 - tail] ? tail : 0;
      double range = sorted[sorted.length - 1 - tail] - sorted[tail];
      double lower = sorted[tail] - range;
      double upper = sorted[sorted.length - 1 - tail] + range;
      // A constant coordinate has only rounding noise, which must not be magnified.
      boolean constant = range <= 1e-13 * Math.abs(lower);
      double[] offsets =
          Arrays.stream(values)
              .map(value -> constant ? 0 : (Math.clamp(value, lower, upper) - lower) / range)
              .toArray();
      double mean = MathArrays.linearCombination(weights, offsets) / total;
      double variance =
          MathArrays.linearCombination(
                  weights,
                  Arrays.stream(offsets).map(offset -> Math.pow(offset - mean, 2)).toArray())
              / total;
      fields[0][axis] = lower + range * mean;
      fields[1][axis] =
          constant
              ? Math.max(1, Math.abs(lower))
              : range
                  * Math.max(Math.sqrt(variance), Math.max(mean, 3 - mean) / MAX_STANDARDIZED / 2);
      fields[2][axis] = lower;
      fields[3][axis] = upper;
    }
    return new Scaler(fields[0], fields[1], fields[2], fields[3]);
  }

  /**
   * Returns evenly spaced atoms of positive mass, one a row, with their weight in the last column.
   */
  public static DMatrixRMaj sampleAtoms(InputSet inputs) {
    int[] rows = Sampling.subset(inputs.rows(), SAMPLED_ATOMS / 4, new SplittableRandom(0));
    int atomsPerCloud = SAMPLED_ATOMS / rows.length;
    SplittableRandom random = new SplittableRandom(0);
    List<double[]> atoms = new ArrayList<>();
    for (int row : rows) {
      Measure cloud = inputs.getMeasure(row);
      boolean whole = cloud.size() <= atomsPerCloud;
      for (int atom :
          whole
              ? Vectors.range(cloud.size())
              : DerivativeSample.drawPoints(Measures.cumulative(cloud), atomsPerCloud, random)) {
        if (cloud.mass(atom) > 0) {
          atoms.add(
              MathArrays.concatenate(
                  cloud.support().point(atom),
                  new double[] {whole ? cloud.mass(atom) : 1.0 / atomsPerCloud}));
        }
      }
    }
    return new DMatrixRMaj(atoms.toArray(double[][]::new));
  }

  /** Returns one fixed layer of smooth ridge functions. */
  public static PointNetwork createRidges(
      Scaler scaler, int count, double smoothing, SplittableRandom random) {
    Dense ridges =
        new Dense(
            Matrices.normal(
                scaler.dimension(), count, GAIN / Math.sqrt(scaler.dimension()), random),
            Matrices.normal(1, count, BIAS_DEVIATION, random));
    return smooth(
        scaler,
        Network.identity(scaler.dimension()).append(ridges, Activation.SMOOTH),
        smoothing,
        random);
  }

  /**
   * Returns a network to be trained: a hidden layer and {@code count} gated outputs.
   *
   * @param periodic adds sines of the coordinates. They help where the target is irregular over a
   *     few distinct points, such as elements, and only add noise on a continuum.
   */
  public static PointNetwork createGated(
      Scaler scaler,
      int width,
      int count,
      boolean periodic,
      double smoothing,
      SplittableRandom random) {
    int dimension = scaler.dimension();
    int frequencyCount =
        periodic ? Math.min(FREQUENCY_COUNT, MAX_PERIODIC_FEATURES / (2 * dimension)) : 0;
    Network input =
        frequencyCount == 0
            ? Network.identity(dimension)
            : Network.identity(dimension)
                .append(
                    Periodic.createRandom(dimension, frequencyCount, FREQUENCY_DEVIATION, random));
    // The weights of the sines start at zero.
    FMatrixRMaj weights = new FMatrixRMaj(input.countOutputs(), width);
    Matrices.copyRows(
        Matrices.normal(dimension, width, GAIN / Math.sqrt(dimension), random), weights, 0);
    Network network =
        input.append(
            new Dense(weights, Matrices.normal(1, width, BIAS_DEVIATION, random)),
            Activation.SILU,
            Dense.createRandom(width, 2 * count, OUTPUT_GAIN, random),
            new Gate());
    return smooth(scaler, network, smoothing, random);
  }

  private static PointNetwork smooth(
      Scaler scaler, Network network, double sigma, SplittableRandom random) {
    double[] deviations = Arrays.stream(scaler.scale()).map(scale -> sigma / scale).toArray();
    return new PointNetwork(
        scaler, sigma > 0 ? network.convolve(Jitter.gaussian(deviations, random)) : network);
  }
}
