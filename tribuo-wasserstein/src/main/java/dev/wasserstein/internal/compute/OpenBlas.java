package dev.wasserstein.internal.compute;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.FMatrixRMaj;

/**
 * The calls into OpenBLAS, through the Foreign Function API. Products read and write heap arrays in
 * place. OpenBLAS runs on one thread, a process-wide setting, because the callers are parallel.
 */
@SuppressWarnings("restricted")
final class OpenBlas {
  private static final SymbolLookup LIBRARY = loadLibrary();

  static final boolean LOADED = LIBRARY.find("LAPACKE_dsyevd").isPresent();

  private static final int ROW_MAJOR = 101;
  private static final int COLUMN_MAJOR = 102;
  private static final int NO_TRANSPOSE = 111;
  private static final int TRANSPOSE = 112;

  /** A call on heap arrays delays garbage collection, so each stays within a few milliseconds. */
  private static final long MAX_MULTIPLICATIONS_PER_CALL = 1 << 28;

  /** Up to this many rows, matrix-vector products are faster than packing the other operand. */
  private static final int MAX_VECTOR_ROWS = 3;

  /** OpenBLAS has workspace for 64 concurrent calls. */
  private static final Semaphore CALLS = new Semaphore(48);

  private OpenBlas() {}

  private static SymbolLookup loadLibrary() {
    try {
      // Despite its name, this is the whole library. Only its JNI wrapper lacks LAPACK.
      Loader.load(openblas_nolapack.class);
      openblas_nolapack.blas_set_num_threads(1);
      return Loader.getLoadedLibraries().entrySet().stream()
          .filter(entry -> entry.getKey().matches("(lib)?openblas_nolapack.*"))
          .map(entry -> SymbolLookup.libraryLookup(entry.getValue(), Arena.global()))
          .findFirst()
          .orElseThrow(() -> new UnsatisfiedLinkError("JavaCPP loaded no openblas_nolapack"));
    } catch (LinkageError | IllegalArgumentException | IllegalCallerException e) {
      System.getLogger("dev.wasserstein")
          .log(
              System.Logger.Level.WARNING,
              "OpenBLAS did not load, so matrix products run on EJML, about five times slower: {0}",
              e.toString());
      return _ -> Optional.empty();
    }
  }

  /** The handles, linked on first use. A signature has I for int, F, D, B, and A for an array. */
  private static final class Handles {
    static final MethodHandle SGEMM = link("cblas_sgemm", "IIIIIIFAIAIFAI");
    static final MethodHandle DGEMM = link("cblas_dgemm", "IIIIIIDAIAIDAI");
    static final MethodHandle SGEMV = link("cblas_sgemv", "IIIIFAIAIFAI");
    static final MethodHandle DGEMV = link("cblas_dgemv", "IIIIDAIAIDAI");

    private static MethodHandle link(String name, String signature) {
      return Linker.nativeLinker()
          .downcallHandle(
              LIBRARY.findOrThrow(name),
              FunctionDescriptor.ofVoid(parseLayouts(signature)),
              Linker.Option.critical(true));
    }
  }

  /** The LAPACK handles. These calls can take seconds, so they work on native copies. */
  private static final class Lapack {
    static final MethodHandle DSYEVD = link("LAPACKE_dsyevd", "IBBIAIA");
    static final MethodHandle DPOTRF = link("LAPACKE_dpotrf", "IBIAI");
    static final MethodHandle DPOTRI = link("LAPACKE_dpotri", "IBIAI");

    private static MethodHandle link(String name, String signature) {
      return Linker.nativeLinker()
          .downcallHandle(
              LIBRARY.findOrThrow(name),
              FunctionDescriptor.of(ValueLayout.JAVA_INT, parseLayouts(signature)));
    }
  }

  private static MemoryLayout[] parseLayouts(String signature) {
    List<MemoryLayout> layouts =
        List.of(
            ValueLayout.JAVA_INT,
            ValueLayout.JAVA_FLOAT,
            ValueLayout.JAVA_DOUBLE,
            ValueLayout.JAVA_BYTE,
            ValueLayout.ADDRESS);
    return signature
        .chars()
        .mapToObj(code -> layouts.get("IFDBA".indexOf(code)))
        .toArray(MemoryLayout[]::new);
  }

  /** A row-major matrix from some entry on, as BLAS addresses it. */
  record Operand(MemorySegment data, int stride, int entryBytes, boolean transposed) {
    static Operand of(FMatrixRMaj matrix, boolean transposed) {
      return new Operand(
          MemorySegment.ofArray(matrix.data), matrix.numCols, Float.BYTES, transposed);
    }

    static Operand of(DMatrixRMaj matrix, boolean transposed) {
      return new Operand(
          MemorySegment.ofArray(matrix.data), matrix.numCols, Double.BYTES, transposed);
    }

    private Operand skip(long rows, long columns) {
      long entries = transposed ? columns * stride + rows : rows * stride + columns;
      return new Operand(data.asSlice(entries * entryBytes), stride, entryBytes, transposed);
    }

    private int flag() {
      return transposed ? TRANSPOSE : NO_TRANSPOSE;
    }
  }

  /** Adds a·b to the m×n matrix c, for an inner dimension k. */
  static void gemm(int m, int n, int k, Operand a, Operand b, Operand c) {
    if ((long) m * n * k <= MAX_MULTIPLICATIONS_PER_CALL) {
      callGemm(m, n, k, a, b, c);
    } else if (m >= Math.max(n, k)) {
      gemm(m / 2, n, k, a, b, c);
      gemm(m - m / 2, n, k, a.skip(m / 2, 0), b, c.skip(m / 2, 0));
    } else if (n >= k) {
      gemm(m, n / 2, k, a, b, c);
      gemm(m, n - n / 2, k, a, b.skip(0, n / 2), c.skip(0, n / 2));
    } else {
      gemm(m, n, k / 2, a, b, c);
      gemm(m, n, k - k / 2, a.skip(0, k / 2), b.skip(k / 2, 0), c);
    }
  }

  private static void callGemm(int m, int n, int k, Operand a, Operand b, Operand c) {
    CALLS.acquireUninterruptibly();
    try {
      if (n == 1 && c.stride == 1) {
        callGemv(m, k, a, a.transposed, b.data, b.transposed ? 1 : b.stride, c.data);
      } else if (m <= MAX_VECTOR_ROWS) {
        for (int row = 0; row < m; row++) {
          callGemv(
              n,
              k,
              b,
              !b.transposed,
              a.skip(row, 0).data,
              a.transposed ? a.stride : 1,
              c.skip(row, 0).data);
        }
      } else if (c.entryBytes == Float.BYTES) {
        Handles.SGEMM.invokeExact(
            ROW_MAJOR, a.flag(), b.flag(), m, n, k, 1f, a.data, a.stride, b.data, b.stride, 1f,
            c.data, c.stride);
      } else {
        Handles.DGEMM.invokeExact(
            ROW_MAJOR, a.flag(), b.flag(), m, n, k, 1.0, a.data, a.stride, b.data, b.stride, 1.0,
            c.data, c.stride);
      }
    } catch (Throwable e) {
      throw new IllegalStateException("the call into OpenBLAS failed", e);
    } finally {
      CALLS.release();
    }
  }

  /** Adds matrix·x to the contiguous vector y of {@code outputs} entries. */
  private static void callGemv(
      int outputs,
      int inputs,
      Operand matrix,
      boolean transposed,
      MemorySegment x,
      int xStride,
      MemorySegment y)
      throws Throwable {
    int flag = transposed ? TRANSPOSE : NO_TRANSPOSE;
    int rows = transposed ? inputs : outputs;
    int columns = transposed ? outputs : inputs;
    if (matrix.entryBytes == Float.BYTES) {
      Handles.SGEMV.invokeExact(
          ROW_MAJOR, flag, rows, columns, 1f, matrix.data, matrix.stride, x, xStride, 1f, y, 1);
    } else {
      Handles.DGEMV.invokeExact(
          ROW_MAJOR, flag, rows, columns, 1.0, matrix.data, matrix.stride, x, xStride, 1.0, y, 1);
    }
  }

  /** Overwrites a symmetric matrix with its eigenvectors, one a row. Returns false on failure. */
  static boolean computeEigensystem(DMatrixRMaj matrix, double[] values) {
    int size = matrix.numRows;
    return callLapack(
        copies ->
            (int)
                Lapack.DSYEVD.invokeExact(
                    COLUMN_MAJOR, (byte) 'V', (byte) 'U', size, copies[0], size, copies[1]),
        matrix.data,
        values);
  }

  /** Overwrites the lower triangle with the Cholesky factor. Returns false on failure. */
  static boolean factorize(DMatrixRMaj matrix) {
    int size = matrix.numRows;
    return callLapack(
        copies -> (int) Lapack.DPOTRF.invokeExact(COLUMN_MAJOR, (byte) 'U', size, copies[0], size),
        matrix.data);
  }

  /** Overwrites a Cholesky factor with the lower triangle of its matrix's inverse. */
  static boolean invertFactorized(DMatrixRMaj factor) {
    int size = factor.numRows;
    return callLapack(
        copies -> (int) Lapack.DPOTRI.invokeExact(COLUMN_MAJOR, (byte) 'U', size, copies[0], size),
        factor.data);
  }

  private interface Routine {
    int call(MemorySegment[] copies) throws Throwable;
  }

  private static boolean callLapack(Routine routine, double[]... arrays) {
    CALLS.acquireUninterruptibly();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment[] copies = new MemorySegment[arrays.length];
      // A fixed alignment keeps the kernels' order of summation the same in every call.
      Arrays.setAll(
          copies,
          i ->
              arena
                  .allocate((long) Double.BYTES * arrays[i].length, 64)
                  .copyFrom(MemorySegment.ofArray(arrays[i])));
      int status = routine.call(copies);
      for (int i = 0; i < arrays.length; i++) {
        MemorySegment.ofArray(arrays[i]).copyFrom(copies[i]);
      }
      return status == 0;
    } catch (Throwable e) {
      throw new IllegalStateException("the call into LAPACK failed", e);
    } finally {
      CALLS.release();
    }
  }
}
