package io.arrowflux.transport.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.Position;
import io.arrowflux.column.RecordBatch;
import io.arrowflux.transport.ResumableSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Mono;

/** Keeps the rows of uploads, and fails a store that is out of turn. */
public class MemorySink implements ResumableSink {
  public final Map<String, List<Object>> uploads = new ConcurrentHashMap<>();
  public final List<Position> finished = new CopyOnWriteArrayList<>();

  @Override
  public Mono<Long> storedRows(String upload) {
    return Mono.fromSupplier(
        () -> uploads.containsKey(upload) ? (Long) (long) uploads.get(upload).size() : null);
  }

  @Override
  public Publisher<?> store(RecordBatch batch, Position next) {
    return Mono.fromRunnable(
        () -> {
          List<Object> rows = uploads.computeIfAbsent(next.stream(), name -> new ArrayList<>());
          rows.addAll(rowsOf(batch));
          assertThat(rows).hasSize((int) next.row());
        });
  }

  @Override
  public Publisher<?> finish(Position end) {
    return Mono.fromRunnable(() -> finished.add(end));
  }

  public static List<Object> rowsOf(RecordBatch batch) {
    return IntStream.range(0, batch.rowCount())
        .<Object>mapToObj(row -> batch.columns().stream().map(column -> column.get(row)).toList())
        .toList();
  }
}
