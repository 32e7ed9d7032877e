package dev.wasserstein.internal.lattice;

import dev.wasserstein.measure.Grid;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.transport.Transport;
import dev.wasserstein.transport.Wasserstein;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * W₁ on a lattice. It depends only on the difference of the two densities, so the exact solver
 * moves the positive part of that onto the negative part.
 */
final class NetFlow implements Solution {
  /** The share of the moved mass that is resolved on every third node only. */
  private static final double TAIL = 0.01;

  /**
   * Summing masses along an axis acts like a Gaussian with less variance, by a twelfth of the
   * squared spacing. Oblique to the axes about half of that remains, and is added back.
   */
  private static final double EXTRA_VARIANCE = 1.0 / 24;

  private final Lattice lattice;
  private final Measure mu;
  private final double moved;
  private final @Nullable Transport transport;

  NetFlow(Box box, double spacing, Measure mu, Measure nu) {
    this.lattice = new Lattice(box, spacing, EXTRA_VARIANCE);
    this.mu = mu;
    double[] source = lattice.smooth(mu);
    double[] target = lattice.smooth(nu);
    Arrays.setAll(source, i -> source[i] - target[i]);
    double[] net = withThinTails(source, lattice.grid());
    double[] surplus = Arrays.stream(net).map(mass -> Math.max(mass, 0)).toArray();
    double[] deficit = Arrays.stream(net).map(mass -> Math.max(-mass, 0)).toArray();
    moved = Math.min(Arrays.stream(surplus).sum(), Arrays.stream(deficit).sum());
    transport =
        moved == 0
            ? null
            : Wasserstein.order(1)
                .solve(Measure.on(lattice.grid(), surplus), Measure.on(lattice.grid(), deficit));
  }

  /**
   * Most nodes lie in the Gaussians' tails. Gathering the lightest at the centres of blocks of
   * three shifts no mass on average, and leaves the solver a fraction of the nodes.
   */
  private static double[] withThinTails(double[] net, Grid grid) {
    double[] sorted = Arrays.stream(net).map(Math::abs).sorted().toArray();
    double budget = TAIL * Arrays.stream(sorted).sum();
    int light = 0;
    while (light < sorted.length - 1 && sorted[light] < budget) {
      budget -= sorted[light++];
    }
    double[] thinned = new double[net.length];
    for (int node = 0; node < net.length; node++) {
      thinned[Math.abs(net[node]) < sorted[light] ? blockCentre(node, grid) : node] += net[node];
    }
    return thinned;
  }

  private static int blockCentre(int node, Grid grid) {
    int centre = 0;
    for (int axis = 0; axis < grid.dimension(); axis++) {
      int position = node / grid.stride(axis) % grid.length(axis);
      centre += Math.min(position / 3 * 3 + 1, grid.length(axis) - 1) * grid.stride(axis);
    }
    return centre;
  }

  @Override
  public double distance() {
    return transport == null ? 0 : moved * transport.cost();
  }

  @Override
  public double[] firstVariation() {
    return transport == null
        ? new double[mu.size()]
        : lattice.convolve(transport.sourcePotential(), mu);
  }
}
