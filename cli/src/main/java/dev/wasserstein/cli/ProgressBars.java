package dev.wasserstein.cli;

import dev.wasserstein.ProgressListener;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows the library's progress on standard error, one bar for each task. */
public final class ProgressBars implements ProgressListener, AutoCloseable {
  private @Nullable ProgressBar bar;

  @Override
  public synchronized void onProgress(String task, long done, long total) {
    if (bar == null || done < bar.getCurrent() || !bar.getTaskName().equals(task)) {
      close();
      bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setMaxRenderedLength(80)
              .build();
    }
    bar.stepTo(done);
    if (done == total) {
      close();
    }
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }
}
