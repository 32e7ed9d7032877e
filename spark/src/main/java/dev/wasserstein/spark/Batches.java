package dev.wasserstein.spark;

import dev.wasserstein.Threads;
import dev.wasserstein.internal.cylinder.Input;
import dev.wasserstein.measure.Measure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/**
 * A partition's results: one row for each input row, in order. It computes on the task's thread
 * alone and holds one batch at a time.
 */
final class Batches implements Iterator<Row> {
  /** A batch ends once its measures hold this many numbers. */
  private static final int MAX_NUMBERS = 1 << 19;

  private final Iterator<Row> rows;
  private final RowReader reader;
  private final Job.Work work;
  private final int[] kept;
  private final boolean errorColumn;
  private final int width;
  private final Queue<@Nullable Object[]> ready = new ArrayDeque<>();

  /** A row that was read, and the cells of its result. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Pending(Row row, Input input, @Nullable Object[] cells) {}

  Batches(Iterator<Row> rows, RowReader reader, Job.Work work, int[] kept, boolean errorColumn) {
    this.rows = rows;
    this.reader = reader;
    this.work = work;
    this.kept = kept;
    this.errorColumn = errorColumn;
    this.width = kept.length + work.fields().size() + (errorColumn ? 1 : 0);
  }

  @Override
  public boolean hasNext() {
    return !ready.isEmpty() || rows.hasNext();
  }

  @Override
  public Row next() {
    if (ready.isEmpty()) {
      if (TaskContext.get().isInterrupted()) {
        throw new TaskKilledException();
      }
      compute(read());
    }
    return RowFactory.create(ready.remove());
  }

  private List<Pending> read() {
    List<Pending> batch = new ArrayList<>();
    long numbers = 0;
    while (ready.size() < work.batchSize() && numbers < MAX_NUMBERS && rows.hasNext()) {
      Row row = rows.next();
      @Nullable Object[] cells = new Object[width];
      for (int i = 0; i < kept.length; i++) {
        cells[i] = row.get(kept[i]);
      }
      ready.add(cells);
      try {
        Measure measure = reader.measure(row);
        numbers += measure.size() * (work.space().support().isEmpty() ? measure.dimension() : 1L);
        batch.add(new Pending(row, new Input(measure, reader.readCovariates(row, measure)), cells));
      } catch (IllegalArgumentException e) {
        refuse(row, cells, e);
      }
    }
    return batch;
  }

  private void compute(List<Pending> batch) {
    List<Input> inputs = batch.stream().map(Pending::input).toList();
    try {
      List<List<?>> results = Threads.limit(1, () -> work.apply(inputs));
      for (int i = 0; i < batch.size(); i++) {
        Object[] added = results.get(i).toArray();
        System.arraycopy(added, 0, batch.get(i).cells, kept.length, added.length);
      }
    } catch (IllegalArgumentException e) {
      if (batch.size() == 1) {
        refuse(batch.get(0).row, batch.get(0).cells, e);
      } else {
        batch.forEach(pending -> compute(List.of(pending)));
      }
    }
  }

  private void refuse(Row row, @Nullable Object[] cells, IllegalArgumentException cause) {
    if (!errorColumn) {
      throw reader.at(row, cause);
    }
    cells[width - 1] = String.valueOf(cause.getMessage());
  }
}
