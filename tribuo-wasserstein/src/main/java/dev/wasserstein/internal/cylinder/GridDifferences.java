package dev.wasserstein.internal.cylinder;

import dev.wasserstein.measure.Grid;

/** Forward and backward differences. At an edge, both sides use the one neighbour that exists. */
final class GridDifferences extends Differences {
  private final Grid grid;

  GridDifferences(Grid grid) {
    super(grid);
    this.grid = grid;
  }

  @Override
  public void terms(int point, int axis, int side, double factor, Term action) {
    int length = grid.length(axis);
    if (length > 1) {
      int next = point / grid.stride(axis) % length + side;
      int step = next >= 0 && next < length ? side : -side;
      double weight = factor * step / grid.spacing(axis);
      action.accept(point + step * grid.stride(axis), weight);
      action.accept(point, -weight);
    }
  }
}
