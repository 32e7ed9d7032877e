package dev.wasserstein.smooth;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.internal.geometry.Measures;
import dev.wasserstein.internal.sobolev.AtomPartition;
import dev.wasserstein.internal.sobolev.QuadraticForms;
import dev.wasserstein.internal.sobolev.SobolevKernel;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * The smooth Sobolev distance of order two: the norm of (μ − ν)∗γ<sub>σ</sub> dual to the gradient
 * norm in L²(γ<sub>σ</sub>) (Nietert, Goldfeld and Kato, 2021).
 *
 * <p>It is the mean discrepancy of the kernel σ² Σ<sub>j≥1</sub> tʲ/(j·j!), t = ⟨x, y⟩/σ², so it is
 * exact in every dimension. It takes time quadratic, and memory linear, in the number of atoms. For
 * large σ it tends to the distance between the means.
 *
 * <p>The value depends on the origin, where the Gaussian weight is centred, and grows like
 * exp(r²/2σ²) with the distance r of a point from it. A point more than 26σ away would overflow and
 * is refused. Rounding limits the absolute accuracy to about 1e-8 of the measures' own distance
 * from a point mass at the origin.
 */
public final class SobolevDistance implements SmoothDistance {
  private final double sigma;
  private final double @Nullable [] origin;

  private SobolevDistance(double sigma, double @Nullable [] origin) {
    this.sigma = sigma;
    this.origin = origin;
  }

  /** Returns the distance for a positive σ, centred at the mean of each pair of measures. */
  public static SobolevDistance of(double sigma) {
    return new SobolevDistance(Checks.positive("sigma", sigma), null);
  }

  /** Returns this distance with a fixed origin, which makes it a metric. */
  public SobolevDistance centredAt(double... origin) {
    for (int axis = 0; axis < origin.length; axis++) {
      require(
          Double.isFinite(origin[axis]),
          "the origin is not finite: %s on axis %d",
          origin[axis],
          axis);
    }
    return new SobolevDistance(sigma, origin.clone());
  }

  @Override
  public double sigma() {
    return sigma;
  }

  /**
   * Returns the distance between two measures.
   *
   * @throws IllegalArgumentException if the dimensions differ, or the kernel would overflow
   */
  @Override
  public double distance(Measure mu, Measure nu) {
    Measure atoms;
    double[] difference;
    if (mu.support().equals(nu.support())) {
      double[] sum = mu.masses();
      Arrays.setAll(sum, i -> sum[i] + nu.mass(i));
      atoms = Measure.on(mu.support(), sum);
      difference = mu.masses();
      Arrays.setAll(difference, i -> mu.mass(i) - nu.mass(i));
    } else {
      atoms = Measures.pooled(mu, nu);
      difference = new double[atoms.size()];
      Arrays.setAll(difference, i -> i < mu.size() ? mu.mass(i) : -nu.mass(i - mu.size()));
    }
    QuadraticForms forms =
        new QuadraticForms(kernel(atoms), AtomPartition.singletons(atoms.size()), true);
    double square = forms.of(DMatrixRMaj.wrap(1, difference.length, difference))[0];
    return sigma * Math.sqrt(Math.max(0, square));
  }

  /**
   * Returns an upper bound on W<sub>2</sub><sup>σ</sup>(μ, ν): 2·exp(E|X − m|²/4σ²) times this
   * distance centred at the mean m of X ~ μ, whatever origin this object has. The bound is useful
   * when σ is near the radius of μ or larger.
   */
  public double wassersteinBound(Measure mu, Measure nu) {
    double radius = Measures.radius(mu) / sigma;
    return 2 * Math.exp(radius * radius / 4) * centredAt(mu.mean()).distance(mu, nu);
  }

  /** Returns this distance, centred at the mean of {@code mu} unless it has an origin. */
  SobolevDistance anchoredTo(Measure mu) {
    return origin == null ? centredAt(mu.mean()) : this;
  }

  SobolevKernel kernel(Measure atoms) {
    return new SobolevKernel(atoms, sigma, origin == null ? atoms.mean() : origin);
  }

  @Override
  public String toString() {
    String centre = origin == null ? "the pooled mean" : Arrays.toString(origin);
    return "Sobolev distance (sigma " + sigma + ", centred at " + centre + ")";
  }
}
