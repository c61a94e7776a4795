package io.arrowflux.rows.mapping;

import io.arrowflux.column.BatchBuilder;
import io.arrowflux.column.Layouts;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.pipeline.RowBatcher;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The records gathered for the next batch. A run of them that fails, or passes the limit in bytes,
 * is taken back and added one by one.
 */
public final class PendingBatch implements RowBatcher.Draft {
  private static final int SHORTEST_RUN = 16;

  private final Binding.Writer writer;
  private final @Nullable RunWriter runWriter;
  private final int maxRows;
  private final long maxBytes;
  private final BatchBuilder builder;
  private final int width;
  private int rows;
  private long bytes;

  public PendingBatch(Binding binding, int maxRows, long maxBytes, int likelyRows) {
    writer = binding.writer();
    runWriter = writer.ofRuns();
    this.maxRows = maxRows;
    width = binding.schema().fields().size();
    this.maxBytes = maxBytes;
    builder = RecordBatch.builder(binding.schema()).reserve(likelyRows);
  }

  public static RecordBatch ofAll(Binding binding, Iterable<?> records) {
    int likelyRows = records instanceof Collection<?> all ? all.size() : 0;
    var batch = new PendingBatch(binding, Integer.MAX_VALUE, Long.MAX_VALUE, likelyRows);
    var run = new Object[batch.runWriter == null ? 1 : RunWriter.USUAL_RUN];
    int count = 0;
    for (Object record : records) {
      run[count++] = Objects.requireNonNull(record, "a record is null");
      count -= count == run.length ? batch.add(run, 0, count) : 0;
    }
    batch.add(run, 0, count);
    return batch.finish();
  }

  @Override
  public int add(Object[] records, int from, int count) {
    int before = rows;
    int most = Math.min(count, maxRows - rows);
    if (runWriter != null && most >= SHORTEST_RUN) {
      tryAtOnce(runWriter, Arrays.copyOfRange(records, from, from + most));
    }
    try {
      for (; rows - before < most && bytes < maxBytes; rows++) {
        bytes += writer.append(builder, records[from + rows - before]);
      }
    } catch (RuntimeException | Error e) {
      takeBackUncounted();
      throw e;
    }
    return rows - before;
  }

  /**
   * How many records to append as one run: no more than are likely to fit, and no more than the
   * batch already has, since a few rows say little about the size of later ones.
   */
  @Override
  public int runLength() {
    if (rows >= maxRows || bytes >= maxBytes) {
      return 0;
    }
    return runWriter == null
        ? 1
        : (int)
            Math.min(
                Math.min(rows, maxRows - rows), 1 + (maxBytes - bytes - 1) / (1 + bytes / rows));
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public RecordBatch finish() {
    return builder.build();
  }

  private void tryAtOnce(RunWriter with, Object[] run) {
    try {
      long size = with.append(builder, run, maxBytes - bytes);
      if (size < maxBytes - bytes) {
        rows += run.length;
        bytes += size;
        return;
      }
    } catch (RuntimeException | Error e) {
      // The run is added again one by one, which raises the same failure at its row, after the rows
      // before it.
    }
    takeBackUncounted();
  }

  private void takeBackUncounted() {
    for (int i = 0; i < width; i++) {
      Layouts.of(builder.column(i)).truncate(rows);
    }
  }
}
