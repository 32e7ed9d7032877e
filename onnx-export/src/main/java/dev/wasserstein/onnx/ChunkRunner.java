package dev.wasserstein.onnx;

import ai.onnx.proto.OnnxMl;
import dev.wasserstein.internal.export.GraphFormat;
import dev.wasserstein.internal.util.Parallel;
import dev.wasserstein.measure.Measure;
import dev.wasserstein.measure.Support;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;

/** Runs one cloud that is too large for a block, through the two halves of a {@link SplitGraph}. */
record ChunkRunner(Encoding encoding, SequencedMap<String, OnnxMl.TypeProto.Tensor> integrals) {
  /** The most partial sums, whatever the size of the cloud. */
  private static final int MAX_PARTS = 64;

  /** One run of either half. */
  interface Run {
    List<double[]> apply(
        Encoding.Block block,
        Map<String, double[]> givenIntegrals,
        SequencedMap<String, OnnxMl.TypeProto.Tensor> requested);
  }

  /** Returns the entries of each requested tensor. */
  List<double[]> run(
      Encoding.Block block, SequencedMap<String, OnnxMl.TypeProto.Tensor> requested, Run run) {
    Measure cloud = block.clouds().getFirst();
    int chunkCount = Math.ceilDiv(cloud.size(), encoding.countChunkAtoms());
    int partCount = Math.min(chunkCount, MAX_PARTS);
    Map<String, double[]> means = new HashMap<>();
    Parallel.map(partCount, part -> integrate(block, part, partCount, run))
        .forEach(sums -> sums.forEach((name, sum) -> means.merge(name, sum, MathArrays::ebeAdd)));
    boolean perAtom =
        requested.containsKey(GraphFormat.FIRST_VARIATION)
            || requested.containsKey(GraphFormat.GRADIENT);
    if (!perAtom) {
      // The graph still checks that it is given a measure, so it gets one atom.
      return run.apply(selectAtoms(block, 0, 1, _ -> 1), means, requested);
    }
    // A derivative [outputs, atoms, ...] is requested alone, and depends on the masses only through
    // the integrals.
    int outputCount = (int) requested.firstEntry().getValue().getShape().getDim(1).getDimValue();
    List<double[]> chunks =
        Parallel.map(
            chunkCount,
            chunk -> run.apply(selectChunk(block, chunk, _ -> 1), means, requested).getFirst());
    return List.of(
        IntStream.range(0, outputCount)
            .boxed()
            .flatMapToDouble(output ->
                chunks.stream()
                    .flatMapToDouble(values ->
                        Arrays.stream(
                            values,
                            output * (values.length / outputCount),
                            (output + 1) * (values.length / outputCount))))
            .toArray());
  }

  private Map<String, double[]> integrate(
      Encoding.Block block, int firstChunk, int stride, Run run) {
    Measure cloud = block.clouds().getFirst();
    long size = encoding.countChunkAtoms();
    Map<String, double[]> sums = new HashMap<>();
    for (int chunk = firstChunk; chunk * size < cloud.size(); chunk += stride) {
      Parallel.checkInterrupted();
      double share =
          IntStream.range((int) (chunk * size), (int) Math.min(cloud.size(), (chunk + 1) * size))
              .mapToDouble(cloud::mass)
              .sum();
      if (share > 0) {
        Iterator<double[]> values =
            run.apply(selectChunk(block, chunk, cloud::mass), Map.of(), integrals).iterator();
        integrals
            .keySet()
            .forEach(name ->
                sums.merge(name, MathArrays.scale(share, values.next()), MathArrays::ebeAdd));
      }
    }
    return sums;
  }

  private Encoding.Block selectChunk(Encoding.Block block, int chunk, IntToDoubleFunction mass) {
    int from = chunk * encoding.countChunkAtoms();
    return selectAtoms(
        block, from, from + Math.min(encoding.countChunkAtoms(), block.pointCount() - from), mass);
  }

  private static Encoding.Block selectAtoms(
      Encoding.Block block, int from, int to, IntToDoubleFunction mass) {
    Support points = block.clouds().getFirst().support();
    int dimension = points.dimension();
    double[] coordinates = new double[(to - from) * dimension];
    for (int atom = from, next = 0; atom < to; atom++) {
      for (int axis = 0; axis < dimension; axis++) {
        coordinates[next++] = points.coordinate(atom, axis);
      }
    }
    return new Encoding.Block(
        block.indices(),
        to - from,
        List.of(
            Measure.on(
                Support.of(coordinates, dimension),
                IntStream.range(from, to).mapToDouble(mass).toArray())));
  }
}
