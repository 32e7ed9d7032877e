package dev.wasserstein.internal.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** The native routines, and the Java ones that replace them where they cannot load. */
class LinearAlgebraTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Property(tries = 60, seed = "1")
  void nativeAndJavaProductsAgree(
      @ForAll Gemm form,
      @ForAll @IntRange(min = 1, max = 40) int rows,
      @ForAll @IntRange(min = 1, max = 40) int inner,
      @ForAll @IntRange(min = 1, max = 40) int columns) {
    FMatrixRMaj a = form == Gemm.TN ? normal(inner, rows) : normal(rows, inner);
    FMatrixRMaj b = form == Gemm.NT ? normal(columns, inner) : normal(inner, columns);
    FMatrixRMaj sum = normal(rows, columns);
    FMatrixRMaj expected = sum.copy();
    DMatrixRMaj wide = Matrices.widen(sum);
    form.accumulateInJava(a, b, expected);
    form.accumulate(a, b, sum);
    form.accumulate(Matrices.widen(a), Matrices.widen(b), wide);
    assertThat(sum.data).containsExactly(expected.data, within(1e-4f));
    assertThat(Matrices.narrow(wide).data).containsExactly(expected.data, within(1e-4f));
  }

  @Property(tries = 80, seed = "2")
  void aSparseProductEqualsTheDenseOne(
      @ForAll @IntRange(min = 1, max = 8) int rows,
      @ForAll @IntRange(min = 1, max = 60) int inner,
      @ForAll @IntRange(min = 1, max = 9) int oneUsedIn,
      @ForAll boolean wide) {
    FMatrixRMaj input = normal(rows, inner);
    for (int i = 0; i < input.data.length; i++) {
      input.data[i] *= random.nextInt(oneUsedIn) == 0 ? 1 : 0;
    }
    FMatrixRMaj matrix = normal(inner, wide ? 601 : 7);
    SparseMatrix sparse = new SparseMatrix();
    for (int row = 0; row < rows; row++) {
      int entry = sparse.startRow(inner);
      for (int column = 0; column < inner; column++) {
        sparse.columns[entry] = column;
        sparse.values[entry] = input.get(row, column);
        entry += input.get(row, column) == 0 ? 0 : 1;
      }
      sparse.endRow(entry);
    }
    assertThat(sparse.multiply(Matrices.rows(matrix), matrix.numCols, new FMatrixRMaj(0, 0)).data)
        .containsExactly(Gemm.NN.multiply(input, matrix).data, within(1e-4f));
  }

  @Example
  void shapesAreCheckedBeforeNativeCodeSeesThem() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gemm.NN.multiply(normal(2, 3), normal(4, 5)))
        .withMessageContaining("2x3 and 4x5");
  }

  @Example
  void bothEigensystemsRebuildTheMatrix() {
    DMatrixRMaj matrix = positive(12);
    for (Eigensystem system : List.of(Eigensystem.of(matrix), Eigensystem.inJava(matrix))) {
      DMatrixRMaj root = system.vectors(12, 0.5);
      assertThat(Gemm.NT.multiply(root, root).data).containsExactly(matrix.data, within(1e-9));
      assertThat(system.value(0)).isGreaterThan(system.value(1));
    }
  }

  @Example
  void bothCholeskyFactorsSolve() {
    DMatrixRMaj matrix = positive(12);
    double[] solution = random.doubles(12).toArray();
    double[] image = Gemm.NN.multiply(matrix, DMatrixRMaj.wrap(12, 1, solution)).data;
    for (var factor : List.of(Cholesky.of(matrix.copy()), Cholesky.inJava(matrix.copy()))) {
      assertThat(factor.orElseThrow().solve(image)).containsExactly(solution, within(1e-9));
      assertThat(Gemm.NN.multiply(factor.orElseThrow().invert(), matrix).data)
          .containsExactly(CommonOps_DDRM.identity(12).data, within(1e-9));
    }
    assertThat(Cholesky.of(CommonOps_DDRM.diag(1, -1))).isEmpty();
  }

  @Example
  void aGramMatrixOfSeveralTilesIsTheWeightedProduct() {
    FMatrixRMaj rows = normal(5, 500);
    Gram gram = new Gram(500);
    gram.add(new double[] {4, 4, 4, 4, 4}, rows);
    DMatrixRMaj expected = Gemm.TN.multiply(Matrices.widen(rows), Matrices.widen(rows));
    CommonOps_DDRM.addEquals(expected, -0.25, gram.matrix());
    assertThat(CommonOps_DDRM.elementMaxAbs(expected)).isLessThan(1e-12);
  }

  @Example
  void aLargeProductIsSplitWithoutChangingIt() {
    DMatrixRMaj a = Matrices.widen(normal(700, 650));
    DMatrixRMaj b = Matrices.widen(normal(700, 650));
    DMatrixRMaj x = Matrices.widen(normal(700, 1));
    assertThat(Gemm.NN.multiply(Gemm.NT.multiply(a, b), x).data)
        .containsExactly(Gemm.NN.multiply(a, Gemm.TN.multiply(b, x)).data, within(1e-8));
  }

  private FMatrixRMaj normal(int rows, int columns) {
    return Matrices.normal(rows, columns, 1, random);
  }

  private DMatrixRMaj positive(int size) {
    DMatrixRMaj root = Matrices.widen(normal(size + 2, size));
    return Gemm.TN.multiply(root, root);
  }
}
