package dev.wasserstein.benchmarks;

import dev.wasserstein.Threads;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Times every public feature at two sizes, and how soon it stops when interrupted: {@code Features
 * [TEXT]}, for the rows whose names hold the text. Run it with a small young generation, such as
 * {@code -XX:+UseParallelGC -Xmn48m}, so that the peak heap is mostly live data.
 */
public final class Features {
  private static final double MIN_SECONDS = 0.4;

  private Features() {}

  /** Runs the benchmark. */
  public static void main(String[] arguments) throws Exception {
    System.out.println("threads: " + Threads.limit());
    Table.header(
        "feature", "size", "time", "at 10× the size", "growth", "peak heap at 10×", "stops within");
    for (Workload workload : Workload.all()) {
      if (arguments.length == 0 || workload.name().contains(arguments[0])) {
        Callable<?> usual = workload.setup().at(workload.size());
        seconds(usual);
        double small = seconds(usual);
        Callable<?> tenfold = workload.setup().at(10 * workload.size());
        System.gc();
        heap().forEach(MemoryPoolMXBean::resetPeakUsage);
        double large = seconds(tenfold);
        long peak = heap().stream().mapToLong(pool -> pool.getPeakUsage().getUsed()).sum();
        Table.row(
            "%s | %,d %s | %s | %s | %.1f× | %,d MB | %s",
            workload.name(),
            workload.size(),
            workload.unit(),
            Table.time(small),
            Table.time(large),
            large / small,
            peak >> 20,
            large > 0.5 ? Table.time(stopping(tenfold, large / 3)) : "");
      }
    }
    Thread.sleep(500);
    System.out.println(
        "\nhelper threads left: "
            + Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("wasserstein"))
                .count());
  }

  private static List<MemoryPoolMXBean> heap() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .toList();
  }

  /** Returns the best time of as many calls as fit a short while, and of at least one. */
  private static double seconds(Callable<?> work) throws Exception {
    double best = Double.POSITIVE_INFINITY;
    for (double spent = 0; spent < MIN_SECONDS; ) {
      long start = System.nanoTime();
      work.call();
      double seconds = (System.nanoTime() - start) * 1e-9;
      best = Math.min(best, seconds);
      spent += seconds;
    }
    return best;
  }

  /** Returns the time from an interrupt to the end of the work, however that ends. */
  private static double stopping(Callable<?> work, double delay)
      throws InterruptedException, ExecutionException {
    FutureTask<?> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.start();
    Thread.sleep((long) (1000 * delay));
    long start = System.nanoTime();
    thread.interrupt();
    try {
      task.get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof CancellationException)) {
        throw e;
      }
    }
    return (System.nanoTime() - start) * 1e-9;
  }
}
