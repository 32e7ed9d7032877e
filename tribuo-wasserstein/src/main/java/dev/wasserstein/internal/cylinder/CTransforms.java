package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.compute.Matrices;
import dev.wasserstein.internal.util.Checks;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/**
 * Test functions for clouds: φₖ(x) = minⱼ |x − yⱼ|ᵖ − ψₖ(yⱼ), for potentials ψₖ on the atoms yⱼ of
 * a reference. All of it is in the units of the scaler, which must scale every axis alike.
 */
public final class CTransforms implements TestFunctions {
  private final Scaler scaler;
  private final double order;
  private final List<Reference> references;

  /** Each reference's potentials by atom, in separate arrays so that the JIT vectorises. */
  private final List<float[][]> potentialsByAtom;

  /** A reference's atoms, and its potentials as columns; both have one row for each atom. */
  public record Reference(FMatrixRMaj atoms, FMatrixRMaj potentials) {}

  /** The functions of all references stand side by side; each reference has equally many. */
  public CTransforms(Scaler scaler, double order, List<Reference> references) {
    Checks.require(!references.isEmpty(), "there is no reference");
    for (Reference reference : references) {
      Checks.require(
          reference.atoms.numCols == scaler.dimension()
              && reference.atoms.numRows == reference.potentials.numRows
              && reference.potentials.numCols == references.get(0).potentials.numCols,
          "the potentials do not fit their reference");
    }
    this.scaler = scaler;
    this.order = Checks.atLeast("the order", order, 1.0);
    this.references = List.copyOf(references);
    this.potentialsByAtom = references.stream().map(r -> Matrices.rows(r.potentials)).toList();
  }

  public Scaler scaler() {
    return scaler;
  }

  public double order() {
    return order;
  }

  public List<Reference> references() {
    return references;
  }

  private int perReference() {
    return references.get(0).potentials.numCols;
  }

  @Override
  public int count() {
    return references.size() * perReference();
  }

  @Override
  public FMatrixRMaj integrate(InputBlock block) {
    List<Measure> measures = block.clouds();
    DMatrixRMaj integrals = new DMatrixRMaj(measures.size(), count());
    for (int row = 0; row < measures.size(); row++) {
      Measure measure = measures.get(row);
      for (int atom = 0; atom < measure.size(); atom++) {
        double mass = measure.mass(atom);
        for (int r = 0; r < references.size() && mass > 0; r++) {
          float[] values = values(r, costs(r, standardizeAtom(measure, atom)));
          int offset = row * integrals.numCols + r * values.length;
          for (int k = 0; k < values.length; k++) {
            integrals.data[offset + k] += mass * values[k];
          }
        }
      }
    }
    return Matrices.narrow(integrals);
  }

  @Override
  public double[] combine(Measure measure, float[] weights) {
    double[] combined = new double[measure.size()];
    for (int atom = 0; atom < combined.length; atom++) {
      for (int r = 0; r < references.size(); r++) {
        float[] values = values(r, costs(r, standardizeAtom(measure, atom)));
        for (int k = 0; k < values.length; k++) {
          combined[atom] += (double) weights[r * values.length + k] * values[k];
        }
      }
    }
    return combined;
  }

  @Override
  public double[][] gradient(Measure measure, float[] weights) {
    double[][] gradient = new double[measure.size()][scaler.dimension()];
    for (int atom = 0; atom < gradient.length; atom++) {
      float[] point = standardizeAtom(measure, atom);
      for (int r = 0; r < references.size(); r++) {
        float[] costs = costs(r, point);
        for (int k = 0; k < perReference(); k++) {
          float weight = weights[r * perReference() + k];
          if (weight != 0) {
            addCostGradient(
                point, references.get(r).atoms, cheapest(r, k, costs), weight, gradient[atom]);
          }
        }
      }
    }
    return gradient;
  }

  private float[] standardizeAtom(Measure measure, int atom) {
    Parallel.checkInterrupted();
    float[] point = new float[scaler.dimension()];
    scaler.standardizePoint(measure.support(), atom, point, 0);
    return point;
  }

  private float[] costs(int reference, float[] point) {
    FMatrixRMaj atoms = references.get(reference).atoms;
    float[] costs = new float[atoms.numRows];
    for (int j = 0; j < costs.length; j++) {
      double square = squaredDistance(point, atoms, j);
      costs[j] =
          (float)
              (order == 2 ? square : order == 1 ? Math.sqrt(square) : Math.pow(square, order / 2));
    }
    return costs;
  }

  private static double squaredDistance(float[] point, FMatrixRMaj atoms, int atom) {
    double sum = 0;
    for (int axis = 0; axis < point.length; axis++) {
      double offset = point[axis] - atoms.unsafe_get(atom, axis);
      sum += offset * offset;
    }
    return sum;
  }

  private float[] values(int reference, float[] costs) {
    float[][] potentials = potentialsByAtom.get(reference);
    float[] values = new float[perReference()];
    Arrays.fill(values, Float.POSITIVE_INFINITY);
    for (int j = 0; j < costs.length; j++) {
      float cost = costs[j];
      float[] potential = potentials[j];
      for (int k = 0; k < values.length; k++) {
        values[k] = Math.min(values[k], cost - potential[k]);
      }
    }
    return values;
  }

  private int cheapest(int reference, int function, float[] costs) {
    float[][] potentials = potentialsByAtom.get(reference);
    int best = 0;
    for (int j = 1; j < costs.length; j++) {
      if (costs[j] - potentials[j][function] < costs[best] - potentials[best][function]) {
        best = j;
      }
    }
    return best;
  }

  private void addCostGradient(
      float[] point, FMatrixRMaj atoms, int atom, float weight, double[] sum) {
    double square = squaredDistance(point, atoms, atom);
    double factor = square > 0 ? weight * order * Math.pow(square, order / 2 - 1) : 0;
    for (int axis = 0; axis < point.length; axis++) {
      sum[axis] += factor * (point[axis] - atoms.get(atom, axis)) / scaler.scale()[axis];
    }
  }
}
