package dev.wasserstein.internal.training;

import dev.wasserstein.internal.basis.CloudFunctions;
import dev.wasserstein.internal.basis.HistogramBasis;
import dev.wasserstein.internal.basis.Subspace;
import dev.wasserstein.internal.cylinder.PointNetwork;
import dev.wasserstein.internal.cylinder.Scaler;
import dev.wasserstein.internal.nn.Dense;
import dev.wasserstein.internal.nn.Gate;
import dev.wasserstein.internal.nn.Network;
import dev.wasserstein.internal.nn.Ratio;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Builds the test functions and the untrained networks of one run, and resolves its settings. */
public final class NetworkFactory {
  /** By default, a test function that matters less than this beside the first is left out. */
  private static final double MIN_SINGULAR_VALUE_RATIO = 1e-3;

  private final TrainingSet data;
  private final NetworkConfig config;
  private final SplittableRandom random;
  private final Supplier<Encoder> encoders;

  /** Fits the test functions, or their scaling, to the given rows. */
  public NetworkFactory(
      TrainingSet data,
      int[] rows,
      NetworkConfig options,
      boolean cautious,
      SplittableRandom random) {
    this.data = data;
    this.random = random;
    NetworkConfig initial = options.resolve(data, cautious, 0);
    if (data.inputs().layout().countBins() > 0) {
      Subspace.Cut cut =
          new Subspace.Cut(
              initial.testFunctions(),
              options.testFunctions() > 0 ? 0 : MIN_SINGULAR_VALUE_RATIO,
              cautious ? 1 : 0.5);
      // The basis is fixed, so networks share it.
      Encoder shared =
          new BasisEncoder(
              data,
              HistogramBasis.fit(data.selectRows(rows), cut, options.smoothing(), random),
              random);
      this.encoders = () -> shared;
      this.config = options.resolve(data, cautious, shared.functions().count());
    } else {
      Scaler scaler = CloudFunctions.fitScaler(data.inputs().selectRows(rows));
      AtomTable atoms = new AtomTable(data.inputs(), scaler);
      this.encoders =
          () ->
              new PointEncoder(
                  data,
                  atoms,
                  CloudFunctions.createGated(
                      scaler,
                      initial.pointWidth(),
                      initial.testFunctions(),
                      atoms.hasFewPoints(),
                      options.smoothing(),
                      random));
      this.config = initial;
    }
  }

  public NetworkConfig config() {
    return config;
  }

  /** Returns a network whose last layer is hidden, and at most {@code maxLastWidth} wide. */
  public Learner createHidden(int maxLastWidth) {
    Encoder encoder = encoders.get();
    return new Learner(data.inputs(), encoder, createLayers(encoder, maxLastWidth));
  }

  /**
   * Returns a network with linear outputs that start at zero, or at random with a positive gain.
   */
  public Learner createLearner(int outputs, double gain) {
    Encoder encoder = encoders.get();
    Network hidden = createLayers(encoder, config.width());
    return new Learner(
        data.inputs(),
        encoder,
        hidden.append(Dense.createRandom(hidden.countOutputs(), outputs, gain, random)));
  }

  private Network createLayers(Encoder encoder, int maxLastWidth) {
    int count = encoder.functions().count();
    Network start = Network.identity(count + data.inputs().space().covariateCount());
    int[] widths =
        IntStream.range(0, config.depth())
            .map(layer ->
                layer == config.depth() - 1
                    ? Math.min(maxLastWidth, config.width())
                    : config.width())
            .toArray();
    boolean gated =
        encoder.functions() instanceof PointNetwork points
            && points.network().layers().contains(new Gate());
    return (gated ? start.append(new Ratio(count / 2)) : start).appendHidden(widths, random);
  }
}
