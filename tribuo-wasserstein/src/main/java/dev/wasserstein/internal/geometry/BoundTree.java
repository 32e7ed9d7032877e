package dev.wasserstein.internal.geometry;

/**
 * Finds the atom y that minimises c(x, y) − ψ(y), in up to three dimensions, without looking at
 * most atoms. Not thread-safe.
 *
 * <p>The atoms are in {@link SpatialOrder}, and each cell of the tree is an aligned run of them. A
 * cell holds a box around its atoms and a plane that lies above ψ on them. The cost is convex, so
 * it lies above its tangent plane at the box's centre. The least gap between the two planes over
 * the box is a lower bound for the cell. Unlike a bound from the largest ψ alone, its error is of
 * second order in the cell's width just where it matters, where the slopes agree.
 */
public final class BoundTree {
  public static final int MAX_DIMENSIONS = 3;

  private static final int LEAF_BITS = 4;
  private static final int BRANCH_BITS = 2;

  /** Each term of a bound gives up this share of its size, which covers its rounding. */
  private static final double SLACK = 0x1p-48;

  private final GroundCost ground;
  private final double[][] axes;
  private final Cell root;
  private double[] potential = new double[0];
  private double x;
  private double y;
  private double z;
  private double least;
  private int nearest;

  private static final class Cell {
    int from;
    int to;
    Cell[] children = {};
    double x;
    double y;
    double z;
    double radiusX;
    double radiusY;
    double radiusZ;
    double slopeX;
    double slopeY;
    double slopeZ;
    double height;
  }

  public BoundTree(GroundCost ground, Points atoms) {
    this.ground = ground;
    this.axes = atoms.inThreeDimensions();
    int bits = LEAF_BITS;
    while (1 << bits < atoms.size()) {
      bits += BRANCH_BITS;
    }
    this.root = build(0, atoms.size(), bits);
  }

  private Cell build(int from, int to, int bits) {
    Cell cell = new Cell();
    cell.from = from;
    cell.to = to;
    cell.x = middle(axes[0], from, to);
    cell.y = middle(axes[1], from, to);
    cell.z = middle(axes[2], from, to);
    cell.radiusX = radius(axes[0], from, to, cell.x);
    cell.radiusY = radius(axes[1], from, to, cell.y);
    cell.radiusZ = radius(axes[2], from, to, cell.z);
    if (bits > LEAF_BITS) {
      int run = 1 << (bits - BRANCH_BITS);
      cell.children = new Cell[Math.ceilDiv(to - from, run)];
      for (int k = 0; k < cell.children.length; k++) {
        int start = from + k * run;
        cell.children[k] = build(start, Math.min(to, start + run), bits - BRANCH_BITS);
      }
    }
    return cell;
  }

  private static double middle(double[] axis, int from, int to) {
    double low = axis[from];
    double high = low;
    for (int i = from + 1; i < to; i++) {
      low = Math.min(low, axis[i]);
      high = Math.max(high, axis[i]);
    }
    return low + (high - low) / 2;
  }

  private static double radius(double[] axis, int from, int to, double middle) {
    double radius = 0;
    for (int i = from; i < to; i++) {
      radius = Math.max(radius, Math.abs(axis[i] - middle));
    }
    return radius;
  }

  /** Sets ψ, which must not change while it is in use. */
  public void setPotential(double[] values) {
    potential = values;
    double[] residual = new double[values.length];
    for (Cell child : root.children) {
      fit(child, residual);
    }
  }

  /** Any slopes give a valid bound. They are fitted one axis at a time, by least squares. */
  private void fit(Cell cell, double[] residual) {
    System.arraycopy(potential, cell.from, residual, cell.from, cell.to - cell.from);
    cell.slopeX = cell.radiusX == 0 ? 0 : removeSlope(cell, axes[0], cell.x, residual);
    cell.slopeY = cell.radiusY == 0 ? 0 : removeSlope(cell, axes[1], cell.y, residual);
    cell.slopeZ = cell.radiusZ == 0 ? 0 : removeSlope(cell, axes[2], cell.z, residual);
    double height = residual[cell.from];
    for (int i = cell.from + 1; i < cell.to; i++) {
      height = Math.max(height, residual[i]);
    }
    double rise =
        Math.abs(cell.slopeX) * cell.radiusX
            + Math.abs(cell.slopeY) * cell.radiusY
            + Math.abs(cell.slopeZ) * cell.radiusZ;
    cell.height = height + SLACK * (Math.abs(height) + rise);
    for (Cell child : cell.children) {
      fit(child, residual);
    }
  }

  private static double removeSlope(Cell cell, double[] axis, double middle, double[] residual) {
    double offsets = 0;
    double values = 0;
    double squares = 0;
    double products = 0;
    for (int i = cell.from; i < cell.to; i++) {
      double offset = axis[i] - middle;
      offsets += offset;
      values += residual[i];
      squares += offset * offset;
      products += offset * residual[i];
    }
    double mean = offsets / (cell.to - cell.from);
    double slope = (products - mean * values) / (squares - mean * offsets);
    if (!Double.isFinite(slope)) {
      return 0;
    }
    for (int i = cell.from; i < cell.to; i++) {
      residual[i] -= slope * (axis[i] - middle);
    }
    return slope;
  }

  /** Returns the atom with the least value for a query, or -1 if none is below {@code ceiling}. */
  public int search(double[][] queries, int query, double ceiling) {
    x = queries[0][query];
    y = queries[1][query];
    z = queries[2][query];
    least = ceiling;
    nearest = -1;
    visit(root);
    return nearest;
  }

  private void visit(Cell cell) {
    if (cell.children.length == 0) {
      scan(cell);
    }
    for (Cell child : cell.children) {
      if (lowerBound(child) < least) {
        visit(child);
      }
    }
  }

  private double lowerBound(Cell cell) {
    double dx = cell.x - x;
    double dy = cell.y - y;
    double dz = cell.z - z;
    double squared = dx * dx + dy * dy + dz * dz;
    double cost = ground.ofSquared(squared);
    double gain = ground.order() == 2 ? 2 : squared > 0 ? ground.order() * cost / squared : 0;
    double tilt =
        Math.abs(gain * dx - cell.slopeX) * cell.radiusX
            + Math.abs(gain * dy - cell.slopeY) * cell.radiusY
            + Math.abs(gain * dz - cell.slopeZ) * cell.radiusZ;
    return (1 - SLACK) * cost - (1 + SLACK) * tilt - cell.height;
  }

  private void scan(Cell cell) {
    double[] xs = axes[0];
    double[] ys = axes[1];
    double[] zs = axes[2];
    for (int i = cell.from; i < cell.to; i++) {
      double dx = xs[i] - x;
      double dy = ys[i] - y;
      double dz = zs[i] - z;
      double squared = dx * dx + dy * dy + dz * dz;
      double value = ground.ofSquared(squared) - potential[i];
      if (value < least) {
        least = value;
        nearest = i;
      }
    }
  }
}
