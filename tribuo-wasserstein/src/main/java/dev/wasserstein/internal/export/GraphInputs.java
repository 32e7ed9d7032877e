package dev.wasserstein.internal.export;

import ai.onnx.proto.OnnxMl.TensorProto.DataType;
import dev.wasserstein.measure.AxisTransform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** The input tensors of one space, their validation, and integration against them. */
final class GraphInputs {
  /** Totals beyond this factor from one give NaN, not a number spoilt by rounding. */
  private static final double MAX_TOTAL = 1e30;

  /** Coordinates and covariates from here on count as not finite. */
  private static final double MAX_MAGNITUDE = 1e150;

  /** A longer sum of equal floats can drift by more than a few millionths. */
  private static final int MAX_FLOAT_SUM_LENGTH = 1024;

  final GraphSpace space;

  /** float32 [batch, bins or atoms], not normalized. */
  final Tensor masses;

  /** float64 [batch, covariates]. */
  final Tensor covariates;

  /** float64 [batch, atoms, dimension], after the axis transforms. */
  final Tensor points;

  /** Each row's total mass, in float64 or, for a short histogram, in float32. */
  final Tensor total;

  /** Each integral over a cloud, with its integrand at the atoms. */
  final SequencedMap<Tensor, Tensor> integrands = new LinkedHashMap<>();

  private final Tensor rawPoints;
  private final Tensor hasMass;
  private final Tensor isEvaluated;
  private final Tensor normalizedMasses;

  /** With {@code evaluatesEmptyPoints}, test functions are right at points without mass too. */
  GraphInputs(GraphSpace space, boolean evaluatesEmptyPoints) {
    boolean clouds = space.support().isEmpty();
    this.space = space;
    this.masses =
        Tensor.createInput(
            clouds ? GraphFormat.MASSES : GraphFormat.INPUT,
            DataType.FLOAT,
            Tensor.BATCH,
            clouds ? Tensor.ATOMS : space.bins().length);
    this.covariates =
        Tensor.createInput(
            GraphFormat.COVARIATES, DataType.DOUBLE, Tensor.BATCH, space.covariateCount());
    this.rawPoints =
        Tensor.createInput(
            GraphFormat.POINTS, DataType.DOUBLE, Tensor.BATCH, Tensor.ATOMS, space.dimension());
    this.points = transformAxes(rawPoints, space.transforms());
    Tensor wide = masses.cast(DataType.DOUBLE);
    Tensor wideTotal = wide.sum(-1);
    this.total = clouds || space.bins().length > MAX_FLOAT_SUM_LENGTH ? wideTotal : masses.sum(-1);
    this.normalizedMasses = wide.apply("Div", wideTotal);
    this.hasMass = masses.unsqueeze(2).compare("Greater", masses.createLike(0));
    this.isEvaluated =
        evaluatesEmptyPoints
            ? points.apply("Abs").compare("Less", points.createLike(MAX_MAGNITUDE))
            : hasMass;
  }

  List<Tensor> listDeclared() {
    Stream<Tensor> measure =
        space.support().isEmpty() ? Stream.of(rawPoints, masses) : Stream.of(masses);
    return Stream.concat(measure, Stream.of(covariates).limit(space.covariateCount())).toList();
  }

  private static Tensor transformAxes(Tensor points, List<AxisTransform> transforms) {
    Tensor result = points;
    for (AxisTransform.Kind kind : List.of(AxisTransform.Kind.LOG, AxisTransform.Kind.ARCSINH)) {
      double[] marks =
          transforms.stream().mapToDouble(transform -> transform.kind() == kind ? 1 : 0).toArray();
      if (Arrays.stream(marks).sum() > 0) {
        Tensor values =
            kind == AxisTransform.Kind.LOG
                ? points.apply("Log")
                : emitArcsinh(
                    points.apply(
                        "Div", transforms.stream().mapToDouble(AxisTransform::cofactor).toArray()));
        result =
            values.keepWhere(
                points.createLike(marks).compare("Greater", points.createLike(0)), result);
      }
    }
    return result;
  }

  /** ±log(|x| + √(x² + 1)), because Asinh has no CUDA kernel. */
  private static Tensor emitArcsinh(Tensor x) {
    Tensor size =
        x.apply("Abs").apply("Add", x.apply("Mul", x).apply("Add", 1).apply("Sqrt")).apply("Log");
    return size.apply("Mul", -1).keepWhere(x.compare("Less", x.createLike(0)), size);
  }

  /** Returns a histogram's masses in float64, in the order of the input's columns. */
  Tensor getNormalizedMasses() {
    return normalizedMasses;
  }

  /** Replaces padding by {@code filler}, a point at which every test function is finite. */
  Tensor maskPadding(double... filler) {
    return points.keepWhere(isEvaluated, points.createLike(filler));
  }

  /** Returns the integrals of values [batch, atoms, k], in their own type. */
  Tensor integrate(Tensor values) {
    // In single precision a sum over 50,000 atoms drifts by 1e-4.
    Tensor integrals =
        normalizedMasses
            .unsqueeze(1)
            .multiply(values.cast(DataType.DOUBLE))
            .squeeze(1)
            .cast(values.type);
    integrands.put(integrals, values);
    return integrals;
  }

  /**
   * Returns bool [batch, 1]: whether a row is a measure with finite covariates. It uses sums and
   * comparisons alone, which need no cuDNN and keep a NaN on every device.
   */
  Tensor emitValidity() {
    Tensor negativeMass =
        masses
            .clamp(new double[] {Double.NEGATIVE_INFINITY}, new double[] {0})
            .sum(-1)
            .cast(total.type);
    Tensor checkedTotal = total;
    List<Tensor> magnitudes = new ArrayList<>();
    if (space.support().isEmpty()) {
      magnitudes.add(points.apply("Abs").keepWhere(hasMass, 0).sum(-1).squeeze(-1).sum(-1));
    }
    if (space.covariateCount() > 0) {
      magnitudes.add(covariates.apply("Abs").sum(-1));
    }
    for (Tensor magnitude : magnitudes) {
      checkedTotal =
          checkedTotal.keepWhere(
              magnitude.compare("Less", magnitude.createLike(MAX_MAGNITUDE)), Double.NaN);
    }
    // Both sides are zero just if the total is in range and no mass is negative.
    Tensor excess =
        checkedTotal
            .clamp(new double[] {1 / MAX_TOTAL}, new double[] {MAX_TOTAL})
            .apply("Sub", checkedTotal);
    return excess.compare("Equal", negativeMass);
  }
}
