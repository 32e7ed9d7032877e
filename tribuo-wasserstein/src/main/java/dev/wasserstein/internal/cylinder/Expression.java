package dev.wasserstein.internal.cylinder;

import dev.wasserstein.internal.util.Vectors;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;

/**
 * A cylinder function F(μ) = ψ(∫φ₁dμ, …, ∫φₙdμ), as a graph of operations that each give a row of
 * doubles for an input. Networks, kernel expansions, ensembles and intervals are all expressions,
 * so evaluation, derivatives, saving and export are each written once. Immutable; nodes compare by
 * identity, and a shared node is computed once.
 */
public final class Expression {
  private final Operation operation;
  private final List<Expression> arguments;
  private final int width;

  private Expression(Operation operation, List<Expression> arguments, int width) {
    this.operation = operation;
    this.arguments = List.copyOf(arguments);
    this.width = width;
  }

  /** Returns the expression of one leaf. */
  public static Expression of(Leaf leaf) {
    return new Expression(leaf, List.of(), leaf.width());
  }

  /** Returns an operator applied to arguments, whose widths it checks. */
  public static Expression of(Operator operator, List<Expression> arguments) {
    return new Expression(
        operator,
        arguments,
        operator.countColumns(arguments.stream().mapToInt(Expression::width).toArray()));
  }

  /** Returns expressions side by side. Networks, and their links, are merged into one node. */
  public static Expression concat(List<Expression> parts) {
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    if (parts.stream().allMatch(part -> part.operation instanceof Leaf.Networks)) {
      return of(
          new Leaf.Networks(
              parts.stream()
                  .flatMap(part -> ((Leaf.Networks) part.operation).members().stream())
                  .toList()));
    }
    if (parts.stream().allMatch(part -> part.operation instanceof Operator.Links)) {
      return concat(parts.stream().map(part -> part.arguments.getFirst()).toList())
          .applyLinks(
              parts.stream()
                  .flatMap(part -> ((Operator.Links) part.operation).links().stream())
                  .toList());
    }
    return of(new Operator.Concat(), parts);
  }

  /** Returns Σ weights[i]·terms[i], for terms of one width. */
  public static Expression sum(List<Expression> terms, double[] weights) {
    int width = terms.getFirst().width;
    DMatrixRMaj matrix = new DMatrixRMaj(terms.size() * width, width);
    IntStream.range(0, matrix.numRows)
        .forEach(row -> matrix.set(row, row % width, weights[row / width]));
    return concat(terms).multiply(matrix);
  }

  public Operation operation() {
    return operation;
  }

  public List<Expression> arguments() {
    return arguments;
  }

  /** Returns the number of columns. */
  public int width() {
    return width;
  }

  /** Returns an operator of one argument applied to this expression. */
  public Expression apply(Operator operator) {
    return of(operator, List.of(this));
  }

  /** Returns this expression combined with another. */
  public Expression apply(Binary operator, Expression second) {
    return of(operator, List.of(this, second));
  }

  /** Returns this expression combined with one constant, or with one for each column. */
  public Expression apply(Binary operator, double... constants) {
    return apply(operator, of(new Leaf.Constant(constants)));
  }

  /** Returns this expression times a matrix. */
  public Expression multiply(DMatrixRMaj matrix) {
    return apply(new Operator.Linear(matrix));
  }

  /** Returns the sum of the columns, times a factor. */
  public Expression sumColumns(double factor) {
    return multiply(DMatrixRMaj.wrap(width, 1, Vectors.fill(width, factor)));
  }

  /** Returns this expression clamped to a range for each column. */
  public Expression clamp(double[] lower, double[] upper) {
    boolean isBounded =
        DoubleStream.concat(Arrays.stream(lower), Arrays.stream(upper)).anyMatch(Double::isFinite);
    return isBounded ? apply(Binary.MAX, lower).apply(Binary.MIN, upper) : this;
  }

  /** Returns this expression clamped to ±{@code bound}. */
  public Expression clamp(double bound) {
    return clamp(new double[] {-bound}, new double[] {bound});
  }

  /** Returns this expression with one link applied to each column. */
  public Expression applyLinks(List<Link> links) {
    return apply(new Operator.Links(List.copyOf(links)));
  }

  /** Returns the nodes, each after its arguments. Integrands are not entered. */
  public List<Expression> listNodes() {
    Set<Expression> nodes = new LinkedHashSet<>();
    collectNodes(nodes);
    return List.copyOf(nodes);
  }

  private void collectNodes(Set<Expression> nodes) {
    if (!nodes.contains(this)) {
      arguments.forEach(argument -> argument.collectNodes(nodes));
      nodes.add(this);
    }
  }

  /** Returns every network in this expression. */
  public List<CylinderNetwork> listNetworks() {
    return listNodes().stream()
        .flatMap(node ->
            node.operation instanceof Leaf.Networks networks
                ? networks.members().stream()
                : Stream.empty())
        .toList();
  }
}
