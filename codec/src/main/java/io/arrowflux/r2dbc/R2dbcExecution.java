package io.arrowflux.r2dbc;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.schema.Schema;
import io.arrowflux.sql.internal.Dialect;
import io.arrowflux.sql.internal.Execution;
import io.arrowflux.sql.internal.Query;
import io.arrowflux.sql.internal.ResultBatcher;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import io.r2dbc.spi.Statement;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;

/** One run of a query, and its connection. */
final class R2dbcExecution implements Execution {
  private final Query query;
  private final String sql;
  private final List<@Nullable Object> parameters;
  private final Mono<Connection> connect;
  private final Function<Connection, Publisher<Void>> release;

  // Guarded by this.
  private @Nullable Connection connection;
  private boolean closed;

  private @Nullable ResultBatcher<Row> batcher;

  R2dbcExecution(
      Query query,
      String sql,
      List<@Nullable Object> parameters,
      Mono<Connection> connect,
      Function<Connection, Publisher<Void>> release) {
    this.query = query;
    this.sql = sql;
    this.parameters = parameters;
    this.connect = connect;
    this.release = release;
  }

  @Override
  public Flux<RecordBatch> run() {
    return connect
        .flatMap(
            made ->
                keep(made) ? Mono.just(made) : Mono.from(release.apply(made)).then(Mono.never()))
        .flatMapMany(this::read)
        .concatWith(Mono.fromSupplier(this::rest))
        .onErrorResume(failure -> Mono.justOrEmpty(rest()).concatWith(Mono.error(failure)))
        .defaultIfEmpty(RecordBatch.of(Schema.of()));
  }

  @Override
  public synchronized Mono<Void> close(SignalType outcome) {
    closed = true;
    Connection used = connection;
    return used == null ? Mono.empty() : Mono.defer(() -> Mono.from(release.apply(used)));
  }

  private synchronized boolean keep(Connection made) {
    connection = closed ? null : made;
    return !closed;
  }

  /** With a fetch size, a cancelled query stops instead of being read to its end. */
  private Flux<RecordBatch> read(Connection on) {
    var database = new R2dbcDatabase(on);
    Statement statement =
        database.bind(on.createStatement(sql), parameters).fetchSize(query.maxRows());
    return Flux.from(statement.execute())
        .concatMap(result -> result.map((row, columns) -> add(database.dialect(), row, columns)), 0)
        .filter(due -> !due.isEmpty())
        .concatMap(Flux::fromIterable, 0);
  }

  /** A row lives only during this call. Returns the batches that it makes due. */
  private List<RecordBatch> add(Dialect dialect, Row row, RowMetadata columns) {
    if (batcher == null) {
      batcher = R2dbcColumns.batcher(query, dialect, columns);
      return Stream.concat(Stream.of(batcher.header()), add(dialect, row, columns).stream())
          .toList();
    }
    try {
      return batcher.add(row) ? List.of(Objects.requireNonNull(batcher.take())) : List.of();
    } catch (Exception e) {
      throw Exceptions.propagate(e);
    }
  }

  private @Nullable RecordBatch rest() {
    return batcher == null ? null : batcher.take();
  }
}
